"""The route that says what was understood of some files."""

from contextlib import closing
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, File, Form, UploadFile

from samehand.web.faults import errors_in_field
from samehand.web.routes.schemas import ChoicesForm, parse_choices
from samehand.web.uploads.preview import Kind, Preview, preview
from samehand.web.uploads.reading import Choices
from samehand.web.uploads.storage import UploadFolder, save_uploads

_MAX_CONCURRENT = 2


def preview_routes() -> APIRouter:
    router, slots = APIRouter(), CapacityLimiter(_MAX_CONCURRENT)

    @router.post("/preview", summary="Preview files")
    async def preview_files(
        files: Annotated[list[UploadFile], File(description="Those of one field of a task.")],
        kind: Annotated[Kind, Form()],
        choices: ChoicesForm = "{}",
    ) -> Preview:
        """Their authors, texts, word counts, columns and faults, and what is left out. Nothing is kept."""
        chosen = parse_choices(choices).get("files", Choices())

        def answer() -> Preview:
            with closing(UploadFolder()) as uploads_folder, errors_in_field("files"):
                save_uploads(files, chosen.groups, uploads_folder.folder)
                return preview(uploads_folder.folder, kind, chosen)

        return await to_thread.run_sync(answer, limiter=slots)

    return router
