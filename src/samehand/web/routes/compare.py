"""The routes that answer at once: one comparison, as data or as a case report."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, File, Form, Response, UploadFile

from samehand.comparison.compare import compare
from samehand.errors import SamehandError
from samehand.files import Collection, Document, as_document, parse_document
from samehand.files.inputs import MEGABYTE, check_size
from samehand.files.validation import combined_error
from samehand.verifier.model import Model
from samehand.web.comparison import UploadedCase, fit_population
from samehand.web.faults import FieldError, errors_in_field
from samehand.web.jobs.queue import Jobs
from samehand.web.outcome import Outcome
from samehand.web.routes.schemas import (
    ChoicesForm,
    CompareRequest,
    CompareResponse,
    parse_choices,
    parse_prior,
)
from samehand.web.uploads.reading import AuthorMode, Choices, only_file, read_documents, read_texts
from samehand.web.uploads.storage import UploadFolder, save_uploads

TEXT_LIMIT = 10 * MEGABYTE  # of all the texts of one comparison: three long novels
# Enough that a pair of novels doesn't hold up a pair of pages; each more costs a comparison's memory.
_MAX_CONCURRENT = 3


async def _case_form(
    questioned: Annotated[list[UploadFile], File(description="One document.")],
    known: Annotated[list[UploadFile], File(description="Documents by one author, or zips of them.")],
    ignore: Annotated[list[UploadFile] | None, File(description="A set question or a template.")] = None,
    prior: Annotated[str, Form(description="As 0.3, 0,3 or 30%.")] = "",
) -> Callable[[], UploadedCase]:
    """The files are parsed when the route calls for them, within its limit on concurrent work."""

    def parse() -> UploadedCase:
        first, *further = _parsed(questioned, "questioned")
        if further:
            raise FieldError(f"There are {len(further) + 1:,} questioned texts.\nKeep one.", "questioned")
        return UploadedCase(
            first, _parsed(known, "known"), _parsed(ignore or [], "ignore"), parse_prior(prior)
        )

    return parse


CaseForm = Annotated[Callable[[], UploadedCase], Depends(_case_form)]
ReferenceFiles = Annotated[
    list[UploadFile] | None, File(description="Comparable texts by other people: a table, or documents.")
]


def compare_routes(model: Model, jobs: Jobs) -> APIRouter:
    router, slots = APIRouter(), CapacityLimiter(_MAX_CONCURRENT)

    @router.post(
        "/compare", response_model=CompareResponse, max_body_size=TEXT_LIMIT, summary="Compare texts"
    )
    async def compare_texts(question: CompareRequest) -> Response:
        """Did the author of the known texts write the questioned one?"""

        def answer() -> str:
            known = [question.known] if isinstance(question.known, str) else question.known
            (first,), others = _given([question.questioned], "questioned"), _given(known, "known")
            ignored = _given(question.ignore, "ignore")
            population = fit_population(_given_reference(question.reference), model, ignored)
            result = compare(
                first, others, prior=question.prior, model=model, reference=population, ignore=ignored
            )
            return json.dumps(result.to_dict(explain=question.explain), allow_nan=False)

        return Response(await to_thread.run_sync(answer, limiter=slots), media_type="application/json")

    @router.post("/compare/report", summary="Compare files")
    async def compare_files(
        case: CaseForm,
        reference: ReferenceFiles = None,
        choices: ChoicesForm = "{}",
        keep: Annotated[bool, Form(description="Keep the outcome in memory, as a finished job.")] = False,
    ) -> Outcome:
        """The same for documents in any format, with the case report."""

        def answer() -> Outcome:
            parsed, chosen = case(), parse_choices(choices).get("reference", Choices())
            outcome = parsed.outcome(model, _read_reference(reference, chosen) if reference else None)
            return jobs.keep(outcome) if keep else outcome

        return await to_thread.run_sync(answer, limiter=slots)

    return router


def _given(texts: Sequence[str], field: str) -> list[Document]:
    kind = "text to ignore" if field == "ignore" else f"{field} text"
    names = (
        [f"The {kind}"] if len(texts) == 1 else [f"{kind.capitalize()} {n + 1}" for n in range(len(texts))]
    )
    try:
        return [as_document(text, name) for text, name in zip(texts, names, strict=True)]
    except SamehandError as error:
        # The library's remedy is for Python programs.
        raise FieldError(f"{str(error).splitlines()[0]}\nSend the text itself.", field) from None


def _given_reference(texts: Mapping[str, list[str] | str] | list[str] | None) -> object:
    if texts is None or isinstance(texts, list):
        return None if texts is None else _given(texts, "reference")
    return {
        author: _given([written] if isinstance(written, str) else written, "reference")
        for author, written in texts.items()
    }


def _read_reference(uploads: Sequence[UploadFile], choices: Choices) -> Collection:
    with closing(UploadFolder()) as uploads_folder, errors_in_field("reference"):
        save_uploads(uploads, choices.groups, uploads_folder.folder)
        return read_texts(uploads_folder.folder, choices, AuthorMode.OPTIONAL).collection(
            "The reference texts"
        )


def _parsed(uploads: Sequence[UploadFile], field: str) -> list[Document]:
    documents, faults, size = [], [], 0
    with errors_in_field(field):
        for upload in uploads:
            try:
                found = _documents(upload, field)
            except SamehandError as error:
                faults.append(str(error).replace("\n", " "))
                continue
            documents += found
            size += sum(len(document.text) for document in found)
            check_size(
                size, TEXT_LIMIT // 2, documents[-1].name, " with the texts before it" * bool(documents[1:])
            )
        if faults:
            raise combined_error(faults)
    return documents


def _documents(upload: UploadFile, field: str) -> list[Document]:
    name = upload.filename or field
    if not name.lower().endswith(".zip"):
        return [parse_document(upload.file.read(), name)]
    with closing(UploadFolder()) as uploads_folder:
        save_uploads([upload], [], uploads_folder.folder)
        return read_documents(*only_file(uploads_folder.folder))
