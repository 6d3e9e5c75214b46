"""Private temporary folders for uploads. Each is locked while in use, so a killed server's can be told."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK, _FILES = "samehand-uploads-", "lock", "files"


class Scratch:
    def __init__(self) -> None:
        self._root = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = FileLock(self._root / _LOCK, thread_local=False)
        self._lock.acquire()
        self.folder = self._root / _FILES
        self.folder.mkdir()

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.release()
        shutil.rmtree(self._root, ignore_errors=True)


def delete_abandoned(wait: float = 0) -> None:
    """Delete this user's folders that no server holds. One with no files yet may be about to be locked."""
    for root in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):  # which the lock's Timeout is
            is_own = sys.platform == "win32" or root.lstat().st_uid == os.getuid()
            if is_own and not root.is_symlink() and (root / _FILES).is_dir():
                with FileLock(root / _LOCK, timeout=wait):
                    shutil.rmtree(root / _FILES)
                shutil.rmtree(root)
