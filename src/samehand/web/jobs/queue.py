"""A short queue of long jobs. Uploads last as long as their job, and an outcome while it is polled."""

import multiprocessing
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from samehand.web.faults import Fault, fault_of
from samehand.web.jobs import worker
from samehand.web.outcome import Outcome
from samehand.web.uploads.storage import UploadFolder, delete_abandoned

MAX_JOBS = 5  # running or waiting
MAX_FINISHED = 50  # past which the least recently polled one is dropped
KEPT_SECONDS = 1800  # for a finished job that nobody polls
ABANDONED_SECONDS = 300  # for an unfinished job whose page has gone, as it holds up the queue
_POLL = 0.05
_DIED = "The job stopped without an answer, perhaps for lack of memory.\nTry fewer or shorter texts."


@dataclass(frozen=True)
class Status:
    """`done` and `total` count within the present `step`."""

    id: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    step: str = ""
    done: int = 0
    total: int = 0
    fault: Fault | None = None


@dataclass
class _Job:
    status: Status
    uploads_folder: UploadFolder | None = None  # until it is finished
    outcome: Outcome | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    future: Future[None] | None = None
    expiry: threading.Timer | None = None
    last_polled: float = field(default_factory=time.monotonic)


class QueueFull(Exception):
    pass


class Jobs:
    def __init__(self, kept_seconds: float = KEPT_SECONDS, left_seconds: float = ABANDONED_SECONDS) -> None:
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.Lock()
        self._runner = ThreadPoolExecutor(1, initializer=worker.block_terminal_signals)
        self._kept, self._left = kept_seconds, left_seconds
        delete_abandoned()

    def submit(self, work: worker.Work, fill: Callable[[Path], None]) -> Status:
        """`fill` puts the job's inputs in its folder."""
        with self._lock:
            if sum(job.uploads_folder is not None for job in self._jobs.values()) >= MAX_JOBS:
                raise QueueFull
            uploads_folder = UploadFolder()
            job = _Job(Status(secrets.token_hex(16)), uploads_folder)
            self._jobs[job.status.id] = job
        try:
            fill(uploads_folder.folder)
            job.future = self._runner.submit(self._run, job, work, uploads_folder)
        except BaseException:
            self.forget(job.status.id)
            raise
        return job.status

    def keep(self, outcome: Outcome) -> Outcome:
        """Hold an outcome that came at once, as if a job had made it."""
        job = _Job(Status(secrets.token_hex(16)))
        with self._lock:
            self._jobs[job.status.id] = job
        self._finish(job, outcome)
        return replace(outcome, job=job.status.id)

    def status(self, name: str) -> Status | None:
        job = self._jobs.get(name)
        return job.status if job else None

    def outcome(self, name: str) -> Outcome | None:
        job = self._jobs.get(name)
        return job.outcome if job else None

    def renew(self, name: str) -> None:
        """Put off the job's expiry."""
        with self._lock:
            if job := self._jobs.get(name):
                self._expire(job, None if job.uploads_folder else self._kept)

    def leave(self, name: str) -> None:
        """Start the job's expiry: its page was closed, or is being reloaded."""
        with self._lock:
            if job := self._jobs.get(name):
                self._expire(job, self._left if job.uploads_folder else self._kept)

    def forget(self, name: str) -> Outcome | None:
        """Stop a job if it has not finished, and keep nothing of it. Returns its outcome, if it has one."""
        with self._lock:
            job = self._jobs.pop(name, None)
            if job is None:
                return None
            job.cancelled.set()
            self._expire(job, None)
        if job.future and not job.future.cancel():
            job.future.result()
        if job.uploads_folder:
            job.uploads_folder.close()
        return job.outcome

    def close(self) -> None:
        for name in reversed(list(self._jobs)):
            self.forget(name)
        self._runner.shutdown()

    def _run(self, job: _Job, work: worker.Work, uploads_folder: UploadFolder) -> None:
        job.status = replace(job.status, state="running", step="Starting")
        try:
            result = _run_in_process(job, work, uploads_folder.folder)
        except Exception as error:
            result = fault_of(error)
        uploads_folder.close()
        self._finish(job, result)

    def _finish(self, job: _Job, result: Outcome | Fault) -> None:
        with self._lock:
            job.uploads_folder = None
            if isinstance(result, Outcome):
                job.outcome, job.status = result, Status(job.status.id, "done")
            else:
                job.status = Status(job.status.id, "failed", fault=result)
            if not job.cancelled.is_set():
                self._expire(job, self._kept)
            finished = sorted(
                (other for other in self._jobs.values() if not other.uploads_folder),
                key=lambda other: other.last_polled,
            )
        for oldest in finished[:-MAX_FINISHED]:
            self.forget(oldest.status.id)

    def _expire(self, job: _Job, seconds: float | None) -> None:
        """Schedule the job's removal, or with None cancel it."""
        if job.expiry:
            job.expiry.cancel()
        job.last_polled, job.expiry = time.monotonic(), None
        if seconds is not None:
            job.expiry = threading.Timer(seconds, self.forget, [job.status.id])
            job.expiry.daemon = True
            job.expiry.start()


def _run_in_process(job: _Job, work: worker.Work, folder: Path) -> Outcome | Fault:
    """Run the job in a spawned process: a fork would copy the server's locks, and other users' texts."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=worker.run, args=(work, folder, sender))
    with receiver:
        with sender:
            process.start()
        try:
            while not job.cancelled.is_set():
                if not receiver.poll(_POLL):
                    continue
                message = receiver.recv()
                if isinstance(message, Outcome | Fault):
                    return message
                job.status = Status(job.status.id, "running", *message)
        except EOFError, OSError:
            pass
        finally:
            process.terminate()
            process.join(2)
            process.kill()
            process.join()
            process.close()
    return Fault(_DIED)
