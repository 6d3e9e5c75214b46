"""The route that says what was understood of some files."""

from contextlib import closing
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, File, Form, UploadFile

from samehand.web.faults import blaming
from samehand.web.routes.schemas import ChoicesForm, parse_choices
from samehand.web.uploads.preview import Kind, Preview, preview
from samehand.web.uploads.reading import Choices
from samehand.web.uploads.storage import Scratch, save_uploads

_AT_ONCE = 2


def previewing_routes() -> APIRouter:
    router, slots = APIRouter(), CapacityLimiter(_AT_ONCE)

    @router.post("/preview", summary="Preview files")
    async def preview_files(
        files: Annotated[list[UploadFile], File(description="Those of one field of a task.")],
        kind: Annotated[Kind, Form()],
        choices: ChoicesForm = "{}",
    ) -> Preview:
        """Their authors, texts, word counts, columns and faults, and what is left out. Nothing is kept."""
        chosen = parse_choices(choices).get("files", Choices())

        def answer() -> Preview:
            with closing(Scratch()) as scratch, blaming("files"):
                save_uploads(files, chosen.groups, scratch.folder)
                return preview(scratch.folder, kind, chosen)

        return await to_thread.run_sync(answer, limiter=slots)

    return router
