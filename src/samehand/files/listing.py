"""A folder's documents with their names and authors, before any of them is read."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

from samehand.errors import SamehandError
from samehand.files.authors import authors_by_layout, composed, from_metadata
from samehand.files.columns import Columns, header_key
from samehand.files.folders import walk
from samehand.files.inputs import display_name
from samehand.files.tables import is_table, read_table, table_sources


class File(NamedTuple):
    path: Path
    name: str  # its path inside the folder
    author: str
    may_declare: bool  # whether an author that the document declares outranks that one


@dataclass(frozen=True)
class Listing:
    files: list[File]
    extra: dict[str, list[str]]  # the metadata's other columns
    sources: tuple[Path, ...]

    @classmethod
    def of(cls, folder: Path, columns: Columns, metadata: Any, passed_over: Path | None = None) -> Self:
        """`passed_over` is a folder that may lie inside this one, and holds none of its documents."""
        name = display_name(folder)
        paths = list(walk(folder, frozenset([passed_over.resolve()] if passed_over else [])))
        if metadata is None:
            tables = (path for path in paths if header_key(path.stem) == "metadata" and is_table(path))
            metadata = next((path for path in tables if path.parent == folder), None)
        described = () if metadata is None else table_sources(metadata)
        if skipped := {path.resolve() for path in described}:
            paths = [path for path in paths if path.resolve() not in skipped]
        if not paths:
            raise SamehandError(
                f"{name}: this folder holds no documents.\nName the folder that has the texts."
            )
        relative = [PurePosixPath(composed(path.relative_to(folder).as_posix())) for path in paths]

        authors: list[str] = []
        extra: dict[str, list[str]] = {}
        if metadata is not None:
            authors, extra = from_metadata(read_table(metadata, columns), columns, relative, name)
        authors, may_declare = (authors, False) if authors else authors_by_layout(relative)
        rows = zip(paths, map(str, relative), authors, strict=True)
        return cls([File(*row, may_declare) for row in rows], extra, (*paths, *described))
