"""The routes for tasks that take a while: start a job, watch it, and take its outcome or cancel it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, HTTPException, UploadFile

from samehand.web.faults import Fault, errors_in_field
from samehand.web.jobs import tasks
from samehand.web.jobs.queue import MAX_JOBS, Jobs, QueueFull, Status
from samehand.web.outcome import Outcome
from samehand.web.routes.compare import CaseForm, ReferenceFiles
from samehand.web.routes.schemas import ChoicesForm, parse_choices
from samehand.web.uploads.reading import Choices
from samehand.web.uploads.storage import save_uploads

_Texts = Annotated[
    list[UploadFile],
    File(description="One table, or documents. A name may hold folders, as in Ann/letter.txt."),
]
_STARTS: dict[str, Any] = {
    "status_code": 202,
    "responses": {429: {"model": Fault, "description": "The queue is full."}},
}
_UNKNOWN: dict[int | str, dict[str, Any]] = {404: {"model": Fault, "description": "There is no such job."}}
_UNFINISHED = _UNKNOWN | {409: {"model": Fault, "description": "Not done."}}
_NO_JOB = "samehand has lost this job: it expired or was cancelled, or the server restarted.\nRun it again."


def job_routes(jobs: Jobs, model: Path | None) -> APIRouter:
    router = APIRouter()

    def start(task: Callable[..., Outcome], choices: str, **fields: Sequence[UploadFile]) -> Status:
        chosen = parse_choices(choices)

        def fill(folder: Path) -> None:
            for field, uploads in fields.items():
                with errors_in_field(field):
                    save_uploads(uploads, chosen.get(field, Choices()).groups, folder / field)

        try:
            return jobs.submit(partial(task, tasks.JobInputs(model, chosen)), fill)
        except QueueFull:
            detail = f"The server already holds {MAX_JOBS} jobs.\nTry again when one has finished."
            raise HTTPException(429, detail, {"Retry-After": "10"}) from None

    @router.post("/compare/job", **_STARTS)
    def compare(case: CaseForm, reference: ReferenceFiles = None, choices: ChoicesForm = "{}") -> Status:
        """`/compare/report` as a job, since fitting reference texts takes a while."""
        return start(partial(tasks.compare, case=case()), choices, reference=reference or [])

    @router.post("/attribute", **_STARTS)
    def attribute(
        questioned: _Texts,
        known: _Texts,
        closed: Annotated[bool, Form()] = False,
        choices: ChoicesForm = "{}",
    ) -> Status:
        """Which of the known authors wrote each questioned text? `closed` rules out "none of these"."""
        return start(partial(tasks.attribute, closed=closed), choices, questioned=questioned, known=known)

    @router.post("/screen", **_STARTS)
    def screen(
        new: _Texts,
        known: _Texts,
        ignore: Annotated[list[UploadFile] | None, File(description="A set question or a template.")] = None,
        machine: Annotated[
            list[UploadFile] | None, File(description="A machine's answers to the task.")
        ] = None,
        choices: ChoicesForm = "{}",
    ) -> Status:
        """Which `new` texts do not read like their claimed author's `known` ones?"""
        return start(tasks.screen, choices, new=new, known=known, ignore=ignore or [], machine=machine or [])

    @router.post("/cluster", **_STARTS)
    def cluster(texts: _Texts, mfw: Annotated[str, Form()] = "", choices: ChoicesForm = "{}") -> Status:
        """Group texts by author. `mfw` asks for Delta: "500", or "100-1000" for a consensus tree."""
        return start(partial(tasks.cluster, mfw=mfw), choices, texts=texts)

    @router.post("/segment", **_STARTS)
    def segment(text: Annotated[list[UploadFile], File(description="One document.")]) -> Status:
        """Find where the author changes."""
        return start(tasks.segment, "{}", text=text)

    @router.post("/predict", **_STARTS)
    def predict(
        train: Annotated[list[UploadFile], File(description="A table of labelled pairs.")],
        test: Annotated[list[UploadFile], File(description="A table of pairs to label.")],
        choices: ChoicesForm = "{}",
    ) -> Status:
        """The report on `train`, and a submission for `test`."""
        return start(tasks.predict, choices, train=train, test=test)

    @router.get("/jobs/{job}", responses=_UNKNOWN)
    def watch(job: str) -> Status:
        """How far a job has come. Asking also puts off its expiry."""
        jobs.renew(job)
        if (status := jobs.status(job)) is None:
            raise HTTPException(404, _NO_JOB)
        return status

    @router.get("/outcomes/{job}", responses=_UNFINISHED)
    def read(job: str) -> Outcome:
        """A job's outcome, which the server keeps until it expires or is cancelled."""
        if (state := watch(job).state) != "done":
            raise HTTPException(409, f"The job has no outcome: its state is {state}.\nAsk for its status.")
        if (outcome := jobs.outcome(job)) is None:
            raise HTTPException(404, _NO_JOB)
        return replace(outcome, job=job)

    @router.post("/jobs/{job}/outcome", responses=_UNFINISHED)
    def take(job: str) -> Outcome:
        """A job's outcome, once: the server then keeps nothing of it."""
        outcome = read(job)
        jobs.forget(job)
        return replace(outcome, job=None)

    @router.post("/jobs/{job}/leave", status_code=204, responses=_UNKNOWN)
    def leave(job: str) -> None:
        """Let even an unfinished job expire, unless it is polled again."""
        jobs.leave(watch(job).id)

    @router.post("/jobs/{job}/cancel", status_code=204, responses=_UNKNOWN)
    def cancel(job: str) -> None:
        """Stop a job, and delete all that the server has of it."""
        jobs.forget(watch(job).id)

    return router
