"""Uploaded files, laid out in a private temporary folder as they were on the client's disk."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

from filelock import FileLock

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.inputs import display_name

_PREFIX, _LOCK, _FILES = "samehand-uploads-", "lock", "files"


class UploadFolder:
    """It is locked while in use, so that one left by a killed server can be recognised."""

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
            is_ours = sys.platform == "win32" or root.lstat().st_uid == os.getuid()
            if is_ours and not root.is_symlink() and (root / _FILES).is_dir():
                with FileLock(root / _LOCK, timeout=wait):
                    shutil.rmtree(root / _FILES)
                shutil.rmtree(root)


_DEEPEST = 16


class Upload(Protocol):
    filename: str | None

    @property
    def file(self) -> IO[bytes]: ...


@dataclass(frozen=True)
class Group:
    """Files that were added together."""

    number: int
    folder: Path

    @property
    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file())

    @property
    def name(self) -> str:
        first, *others = self.folder.iterdir()
        return "The files" if others else display_name(first.name)

    def with_client_names(self, message: str) -> str:
        """The message with the client's file names in place of the server's paths."""
        folder = display_name(self.folder)
        return message.replace(folder + os.sep, "").replace(folder, self.name)

    @contextmanager
    def errors_with_client_names(self) -> Iterator[None]:
        try:
            yield
        except SamehandError as error:
            raise SamehandError(self.with_client_names(str(error))) from None


def saved_groups(folder: Path) -> list[Group]:
    return [Group(int(path.name), path) for path in sorted(folder.iterdir(), key=lambda path: int(path.name))]


def save_uploads(uploads: Sequence[Upload], groups: Sequence[int], folder: Path) -> None:
    """A file's name may hold folders, as in `Ann/letter.txt`. With no `groups`, the files are one group."""
    if groups and (len(groups) != len(uploads) or not all(0 <= group < 1e9 for group in groups)):
        raise SamehandError("The groups do not match the files.\nGive each file one number, from 0.")
    for upload, group in zip(uploads, groups or [0] * len(uploads), strict=True):
        parts, root = _parts(upload.filename or ""), folder / str(group)
        path, shown = root.joinpath(*parts), quoted("/".join(parts))
        try:
            # On Windows a plain name can still be a drive or a device.
            if not path.resolve().is_relative_to(root.resolve()):
                raise _not_plain(shown)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                shutil.copyfileobj(upload.file, stream)
        except FileExistsError:
            raise SamehandError(f"{shown}: two files have this name.\nRename or remove one.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", "") or "its name is not allowed"
            raise SamehandError(
                f"{shown} cannot be stored ({cause}).\nRename it, or free some space."
            ) from None


def _parts(name: str) -> list[str]:
    parts = name.replace("\\", "/").split("/")
    if len(parts) > _DEEPEST or any(not part.strip(". ") for part in parts):
        raise _not_plain(quoted(name))
    return parts


def _not_plain(shown: str) -> SamehandError:
    return SamehandError(
        f"{shown} is not a plain file name.\nUse a name such as letter.txt or Ann/letter.txt."
    )
