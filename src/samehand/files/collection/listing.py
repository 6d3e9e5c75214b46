"""The documents of a folder or a zip, with their names and authors, before any of them is read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

from samehand.errors import SamehandError
from samehand.files.collection.authors import (
    Layout,
    authors_by_layout,
    composed,
    from_metadata,
    shared_folders,
)
from samehand.files.folders import walk
from samehand.files.inputs import display_name
from samehand.files.tables import is_table, read_table, table_sources
from samehand.files.tables.columns import Columns, header_key
from samehand.files.validation import combined_error
from samehand.files.zips import Member, is_zip, members, opened_zip


class File(NamedTuple):
    source: Path | Member
    name: str  # its path inside the folder
    author: str
    may_declare: bool  # whether an author that the document declares outranks that one
    data: bytes | SamehandError = b""  # of a zip's member, once it is `unpacked`

    @property
    def shown(self) -> str:
        """Its name in a message."""
        return self.source.name if isinstance(self.source, Member) else display_name(self.source)


@dataclass(frozen=True)
class Listing:
    files: list[File]
    extra: dict[str, list[str]]  # the metadata's other columns
    sources: tuple[Path, ...]
    author_rule: str

    @classmethod
    def of(cls, folder: Path, columns: Columns, metadata: Any, passed_over: Path | None = None) -> Self:
        """`passed_over` is a folder that may lie inside this one, and holds none of its documents."""
        name = display_name(folder)
        paths = [folder] if is_zip(folder) else _paths(folder, passed_over)
        described = () if metadata is None else table_sources(metadata)
        if skipped := {path.resolve() for path in described}:
            paths = [path for path in paths if path.resolve() not in skipped]
        found = [entry for path in paths for entry in _entries(path, folder)]
        top = 0
        if metadata is None and found:
            top, metadata = _metadata_among(found)
            found = [entry for entry in found if entry[1] is not metadata]
        if not found:
            raise SamehandError(
                f"{name}: this folder holds no documents.\nName the folder that has the texts."
            )
        relative = [path for path, _ in found]
        if twice := [path for path, count in Counter(relative).items() if count > 1]:
            faults = (f"{name}/{display_name(path)}: two files have this name." for path in twice)
            raise combined_error(
                faults, ["Keep one. If a zip lies beside its own unpacked folder, move the zip."]
            )

        layout, extra = Layout([], ""), dict[str, list[str]]()
        if metadata is not None:
            table, inside = read_table(metadata, columns), [PurePosixPath(*p.parts[top:]) for p in relative]
            authors, extra = from_metadata(table, columns, inside, name)
            layout = Layout(authors, f"the table {table.name}")
        layout = layout if layout.authors else authors_by_layout(relative, folder.resolve().stem)
        rows = zip(found, layout.authors, strict=True)
        files = [File(source, str(path), author, layout.may_declare) for (path, source), author in rows]
        return cls(files, extra, (*paths, *described), layout.rule)

    def unpacked(self) -> Iterator[File]:
        """The files in turn. Those in a zip come with their bytes, so that it is opened only once."""
        for archive, files in groupby(self.files, lambda file: getattr(file.source, "archive", None)):
            if archive is None:
                yield from files
                continue
            with opened_zip(archive) as opened:
                for file in files:
                    assert isinstance(file.source, Member)
                    try:
                        yield file._replace(data=file.source.read(opened))
                    except SamehandError as error:
                        yield file._replace(data=error)


def _paths(folder: Path, passed_over: Path | None) -> list[Path]:
    return list(walk(folder, frozenset([passed_over.resolve()] if passed_over else [])))


def _entries(path: Path, folder: Path) -> Iterator[tuple[PurePosixPath, Path | Member]]:
    """A zip inside the folder is a folder of its name."""
    inside = PurePosixPath(composed(path.relative_to(folder).as_posix()))
    if not is_zip(path):
        yield inside, path
        return
    start = inside if path == folder else inside.with_suffix("")
    yield from ((start / composed(str(member.path)), member) for member in members(path))


def _metadata_among(found: list[tuple[PurePosixPath, Path | Member]]) -> tuple[int, Path | Member | None]:
    """The table in the first folder that holds more than one other folder, and how deep that lies."""
    top = shared_folders([path for path, _ in found])
    tables = (source for path, source in found if len(path.parts) == top + 1 and _is_metadata(path))
    return top, next(tables, None)


def _is_metadata(path: PurePosixPath) -> bool:
    return header_key(path.stem) == "metadata" and is_table(path)
