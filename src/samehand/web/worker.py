"""One job in a process of its own, so that it cannot slow the server, and can be stopped at any moment."""

import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from samehand.progress import Progress
from samehand.web.faults import fault_of
from samehand.web.outcome import Outcome

# Runs in the folder that holds the job's uploads, one subfolder a field. It must be picklable.
Work = Callable[[Progress], Outcome]

_QUIET = 0.1  # seconds between reports of progress


def run(work: Work, folder: Path, pipe: Any) -> None:
    """Sends `(task, done, total)` now and then, and at last an `Outcome` or a `Fault`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops its jobs
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the job can stop its own workers
    if sys.platform != "win32":
        os.nice(10)
    os.chdir(folder)  # messages then name files as their sender knows them
    tempfile.tempdir = str(folder)
    last = 0.0, ""

    def progress(task: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last[0] > _QUIET or task != last[1]:
            last = time.monotonic(), task
            pipe.send((task, int(done), int(total)))

    try:
        pipe.send(work(progress))
    except Exception as error:
        pipe.send(fault_of(error))
