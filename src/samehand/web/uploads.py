"""Uploaded files, laid out in a private folder as they were on the sender's disk."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from starlette.datastructures import UploadFile

from samehand.errors import SamehandError
from samehand.files.terminal import quoted

_DEEPEST = 16


def save_uploads(uploads: Sequence[UploadFile], folder: Path) -> None:
    """A file's name may hold folders, as in `Ann/letter.txt`. One that holds all of them is left off."""
    names = [_parts(upload.filename or "") for upload in uploads]
    wrapped = all(len(parts) > 1 and parts[0] == names[0][0] for parts in names)
    folder.mkdir()
    for upload, parts in zip(uploads, names, strict=True):
        path, shown = folder.joinpath(*parts[wrapped:]), quoted("/".join(parts))
        try:
            # On Windows a plain name can still be a drive or a device.
            if not path.resolve().is_relative_to(folder.resolve()):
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
