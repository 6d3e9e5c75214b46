"""One job in a process of its own, so that it cannot slow the server, and can be stopped at any moment."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, NoReturn

from samehand.progress import Progress
from samehand.web.faults import Fault, fault_of
from samehand.web.outcome import Outcome
from samehand.web.uploads.storage import delete_abandoned

# Runs in the folder that holds the job's uploads, one subfolder a field. It must be picklable.
Work = Callable[[Progress], Outcome]

_QUIET = 0.1  # seconds between reports of progress


def block_terminal_signals() -> None:
    """Block SIGINT and SIGHUP in this thread, and so in each process that it starts.

    Ctrl-C and the closing of the terminal are for the server, which then stops its jobs.
    """
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # which, when it first starts, unblocks Ctrl-C
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})


def run(work: Work, folder: Path, pipe: Any) -> None:
    """Sends `(task, done, total)` now and then, and at last an `Outcome` or a `Fault`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # for Windows, which cannot `block_terminal_signals`
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_end_with_server, daemon=True).start()
    os.chdir(folder)
    tempfile.tempdir = str(folder)
    last = 0.0, ""

    def progress(task: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last[0] > _QUIET or task != last[1]:
            last = time.monotonic(), task
            pipe.send((task, int(done), int(total)))

    try:
        result: Outcome | Fault = work(progress)
    except BrokenPipeError:
        _end_with_server()
    except Exception as error:
        result = fault_of(error)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # it is ending anyway, and must be left to tidy up
    try:
        pipe.send(result)
    except BrokenPipeError:
        _end_with_server()


def _stop(*_: object) -> None:
    """Exit by an exception, so that the job can stop its workers. The hook silences it in a finaliser."""
    sys.unraisablehook = lambda _: None
    sys.exit(1)


def _end_with_server() -> NoReturn:
    """A server that is killed outright can neither stop its job nor delete the uploads."""
    if server := multiprocessing.parent_process():
        server.join()
        tempfile.tempdir = None  # the server's again
        delete_abandoned(wait=1)  # its locks may outlast its pipes by a moment
    os._exit(1)
