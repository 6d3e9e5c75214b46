"""Uploaded files, laid out in a private folder as they were on the sender's disk."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

from samehand.errors import SamehandError
from samehand.files.inputs import display_name
from samehand.files.terminal import quoted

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

    def as_sent(self, message: str) -> str:
        """With the files' names as their sender knows them."""
        folder = display_name(self.folder)
        return message.replace(folder + os.sep, "").replace(folder, self.name)

    @contextmanager
    def naming_as_sent(self) -> Iterator[None]:
        try:
            yield
        except SamehandError as error:
            raise SamehandError(self.as_sent(str(error))) from None


def saved_groups(folder: Path) -> list[Group]:
    return [Group(int(own.name), own) for own in sorted(folder.iterdir(), key=lambda own: int(own.name))]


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
