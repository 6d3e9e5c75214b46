"""List a folder's files, without hidden and system files."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from samehand.errors import SamehandError
from samehand.files.inputs import PathLike, display_name

_SYSTEM_NAMES = {
    "$recycle.bin",
    "__macosx",
    "__pycache__",
    "desktop.ini",
    "ehthumbs.db",
    "icon\r",
    "lost+found",
    "system volume information",
    "thumbs.db",
}
# A folder with one of these is a model, an index or the like, which samehand wrote.
_MARKERS = [f"samehand-{kind}.json" for kind in ("figures", "index", "model", "recipe")]


def is_folder(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112 - never raises


def is_ignored(path: Path) -> bool:
    """Whether this is hidden, or is the system's or samehand's own, or an editor's lock file or backup."""
    about = path.lstat()
    attributes = getattr(about, "st_file_attributes", 0)  # Windows only
    return (
        is_hidden_name(path.name)
        or bool(attributes & (stat.FILE_ATTRIBUTE_HIDDEN | stat.FILE_ATTRIBUTE_SYSTEM))
        or (not stat.S_ISREG(about.st_mode) and any(os.path.lexists(path / marker) for marker in _MARKERS))
    )


def is_hidden_name(name: str) -> bool:
    name = name.lower()
    return name.startswith((".", "~$")) or name.endswith(("~", ":zone.identifier")) or name in _SYSTEM_NAMES


def entries(folder: Path) -> list[Path]:
    try:
        return sorted((path for path in folder.iterdir() if not is_ignored(path)), key=lambda p: p.name)
    except OSError as error:
        raise SamehandError(
            f"{display_name(folder)}: cannot be read as a folder ({error.strerror}).\n"
            "Check its name and permissions."
        ) from error


def document_paths(folder: PathLike) -> list[Path]:
    """Every file under a folder, in the same order on every system, but for hidden and system files."""
    return list(walk(folder))


def walk(folder: PathLike, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The same files as they are met. The folders `above` are not entered."""
    above |= {Path(folder).resolve()}
    for path in entries(Path(folder)):
        if not is_folder(path):
            yield path
        elif path.resolve() not in above:  # a link may lead back up
            yield from walk(path, above)
