"""A short queue of long jobs. A job's uploads last as long as it does, and its outcome until it is taken."""

import multiprocessing
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from samehand.web import worker
from samehand.web.faults import Fault, fault_of
from samehand.web.outcome import Outcome

MOST_JOBS = 5  # running, waiting, or finished and not yet taken
KEPT_SECONDS = 300  # for an outcome that nobody takes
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
    folder: Path
    outcome: Outcome | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    future: Future[None] | None = None
    expiry: threading.Timer | None = None


class QueueFull(Exception):
    pass


class Jobs:
    def __init__(self, kept_seconds: float = KEPT_SECONDS) -> None:
        self._jobs: dict[str, _Job] = {}
        self._lock, self._runner, self._kept = threading.Lock(), ThreadPoolExecutor(1), kept_seconds

    def submit(self, work: worker.Work, fill: Callable[[Path], None]) -> Status:
        """`fill` puts the job's inputs in its folder."""
        with self._lock:
            if len(self._jobs) >= MOST_JOBS:
                raise QueueFull
            job = _Job(Status(secrets.token_hex(16)), Path(tempfile.mkdtemp(prefix="samehand-")))
            self._jobs[job.status.id] = job
        try:
            fill(job.folder)
            job.future = self._runner.submit(self._run, job, work)
        except BaseException:
            self.forget(job.status.id)
            raise
        return job.status

    def status(self, name: str) -> Status | None:
        job = self._jobs.get(name)
        return job.status if job else None

    def forget(self, name: str) -> Outcome | None:
        """Stop a job if it has not finished, and keep nothing of it. Returns its outcome, if it has one."""
        with self._lock:
            job = self._jobs.pop(name, None)
            if job is None:
                return None
            job.cancelled.set()
            if job.expiry:
                job.expiry.cancel()
        if job.future and not job.future.cancel():
            job.future.result()
        shutil.rmtree(job.folder, ignore_errors=True)
        return job.outcome

    def close(self) -> None:
        for name in reversed(list(self._jobs)):
            self.forget(name)
        self._runner.shutdown()

    def _run(self, job: _Job, work: worker.Work) -> None:
        job.status = replace(job.status, state="running", step="Starting")
        try:
            ending = _follow(job, work)
        except Exception as error:
            ending = fault_of(error)
        shutil.rmtree(job.folder, ignore_errors=True)
        with self._lock:
            if isinstance(ending, Outcome):
                job.outcome, job.status = ending, Status(job.status.id, "done")
            else:
                job.status = Status(job.status.id, "failed", fault=ending)
            if not job.cancelled.is_set():
                job.expiry = threading.Timer(self._kept, self.forget, [job.status.id])
                job.expiry.daemon = True
                job.expiry.start()


def _follow(job: _Job, work: worker.Work) -> Outcome | Fault:
    """Spawned, as a fork would copy the server's threads' locks, and other people's texts."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=worker.run, args=(work, job.folder, sender))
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
        except (EOFError, OSError):
            pass
        finally:
            process.terminate()
            process.join(2)
            process.kill()
            process.join()
            process.close()
    return Fault(_DIED)
