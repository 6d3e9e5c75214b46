"""Temporary files and folders beside an output. Each has a lock, so one that was abandoned can be told."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

DRAFT = re.compile(r"\.samehand-[0-9a-f]{12}\.tmp")

_WAITS = 0.05, 0.1, 0.2, 0.4, 0.8  # seconds; a virus scanner or an indexer soon lets go of a file
_NO_LOCK = OSError, NotImplementedError  # it is held, or the file system has no locks


class NotRenamed(OSError):
    """A finished draft could not take its place, and is kept. `filename` is the draft's."""


@contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """Yield a free name. What has it afterwards is deleted, as are the drafts of killed runs."""
    _sweep(target.parent)
    draft = target.with_name(f".samehand-{os.urandom(6).hex()}.tmp")
    lock, kept = _lock(draft), False
    try:
        with suppress(*_NO_LOCK):
            lock.acquire()
        yield draft
    except NotRenamed:
        kept = True
        raise
    finally:
        _discard(None if kept else draft, lock)


def rename(source: Path, target: Path, *, draft: Path) -> None:
    """Tries for a while, since Windows renames nothing that another program has open."""
    move = source.rename if source.is_dir() else source.replace
    for wait in _WAITS:
        with suppress(OSError):
            move(target)
            return
        time.sleep(wait)
    try:
        move(target)
    except OSError as error:
        raise NotRenamed(error.errno, error.strerror or str(error), os.fspath(draft)) from error


def _sweep(folder: Path) -> None:
    for draft in folder.glob(".samehand-*.tmp"):
        if DRAFT.fullmatch(draft.name):
            with suppress(*_NO_LOCK):
                lock = _lock(draft)
                lock.acquire()
                _discard(draft, lock)


def _lock(draft: Path) -> Any:
    from filelock import FileLock

    return FileLock(draft.with_suffix(".lock"), blocking=False)


def _discard(draft: Path | None, lock: Any) -> None:
    with suppress(OSError):
        if draft is not None:
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
