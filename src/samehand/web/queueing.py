"""The routes for tasks that take a while: start a job, watch it, and take its outcome or cancel it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, HTTPException, UploadFile

from samehand.web import work
from samehand.web.faults import Fault, blaming
from samehand.web.jobs import MOST_JOBS, Jobs, QueueFull, Status
from samehand.web.outcome import Outcome
from samehand.web.uploads import save_uploads
from samehand.web.worker import Work

_Texts = Annotated[
    list[UploadFile],
    File(description="One table, or documents. A name may hold folders, as in Ann/letter.txt."),
]
_STARTS: dict[str, Any] = {
    "status_code": 202,
    "responses": {429: {"model": Fault, "description": "The queue is full."}},
}
_UNKNOWN: dict[int | str, dict[str, Any]] = {404: {"model": Fault, "description": "There is no such job."}}
_NO_JOB = "There is no such job: it was cancelled, or its outcome was taken or has expired.\nStart it again."


def queueing_routes(jobs: Jobs, model: Path | None) -> APIRouter:
    router = APIRouter()

    def start(task: Work, **fields: Sequence[UploadFile]) -> Status:
        def fill(folder: Path) -> None:
            for field, uploads in fields.items():
                with blaming(field):
                    save_uploads(uploads, folder / field)

        try:
            return jobs.submit(task, fill)
        except QueueFull:
            detail = f"The server already holds {MOST_JOBS} jobs.\nTry again when one has been collected."
            raise HTTPException(429, detail, {"Retry-After": "10"}) from None

    @router.post("/attribute", **_STARTS)
    def attribute(questioned: _Texts, known: _Texts, closed: Annotated[bool, Form()] = False) -> Status:
        """Which of the known authors wrote each questioned text? `closed` rules out "none of these"."""
        return start(partial(work.attribute, model, closed), questioned=questioned, known=known)

    @router.post("/cluster", **_STARTS)
    def cluster(texts: _Texts) -> Status:
        """Group texts by author."""
        return start(partial(work.cluster, model), texts=texts)

    @router.post("/segment", **_STARTS)
    def segment(text: Annotated[list[UploadFile], File(description="One document.")]) -> Status:
        """Find where the author changes."""
        return start(partial(work.segment, model), text=text)

    @router.post("/predict", **_STARTS)
    def predict(
        train: Annotated[list[UploadFile], File(description="A table of labelled pairs.")],
        test: Annotated[list[UploadFile], File(description="A table of pairs to label.")],
    ) -> Status:
        """The report on `train`, and a submission for `test`."""
        return start(partial(work.predict, model), train=train, test=test)

    @router.get("/jobs/{job}", responses=_UNKNOWN)
    def watch(job: str) -> Status:
        """How far a job has come."""
        if (status := jobs.status(job)) is None:
            raise HTTPException(404, _NO_JOB)
        return status

    @router.post(
        "/jobs/{job}/outcome", responses=_UNKNOWN | {409: {"model": Fault, "description": "Not done."}}
    )
    def take(job: str) -> Outcome:
        """A job's outcome, once: the server then keeps nothing of it."""
        if (state := watch(job).state) != "done":
            raise HTTPException(409, f"The job has no outcome: its state is {state}.\nAsk for its status.")
        if (outcome := jobs.forget(job)) is None:
            raise HTTPException(404, _NO_JOB)
        return outcome

    @router.post("/jobs/{job}/cancel", status_code=204, responses=_UNKNOWN)
    def cancel(job: str) -> None:
        """Stop a job, and delete all that the server has of it."""
        jobs.forget(watch(job).id)

    return router
