"""Parts on processes of this machine. Unlike the standard library's, loky's don't run the caller's script."""

import os
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Any

import loky

from samehand.batches.workers import WorkStopped, work
from samehand.threads import cores, in_order

_MOST_PROCESSES = 16  # about as many as one reader can feed
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
# Or glibc gives each batch's arrays back to the system, and takes them again a page at a time.
_KEPT_MEMORY = dict.fromkeys(["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"], str(2**25))

_pickled = b""


def processes() -> int:
    return min(cores(), loky.cpu_count(), _MOST_PROCESSES)


def on_processes[Part](pickled: bytes, parts: Iterable[Part]) -> Iterator[tuple[Part, Any]]:
    count = processes()
    pool = loky.ProcessPoolExecutor(
        count, initializer=_begin, initargs=(pickled, os.getpid()), env=_ONE_THREAD | _KEPT_MEMORY
    )
    try:
        yield from in_order(lambda part: pool.submit(_work, part).result, parts, lambda: 2 * count)
    except loky.BrokenProcessPool as error:
        raise WorkStopped(
            "A worker process was stopped, perhaps for want of memory.\n"
            "Run the command again; LOKY_MAX_CPU_COUNT=1 in the environment makes it use less."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _begin(pickled: bytes, parent: int) -> None:
    global _pickled
    _pickled = pickled
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops its workers
    if os.getppid() == parent:  # on Windows a launcher may stand between
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _work(part: Any) -> Any:
    return work(_pickled, part)
