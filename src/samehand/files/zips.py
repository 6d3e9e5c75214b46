"""Zip archives, as folders or as formats such as .docx. They are read in memory, within size limits."""

import io
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from samehand.errors import Remedy, SamehandError
from samehand.files.folders import is_hidden_name
from samehand.files.inputs import (
    DOCUMENT_LIMIT,
    MEGABYTE,
    TABLE_LIMIT,
    PathLike,
    check_size,
    display_name,
    opened,
    size_of,
)

# The XML of a long novel in Word is 10 to 30 MB. Pictures are never unpacked, so they don't count.
UNPACKED_DOCUMENT_LIMIT = 100 * MEGABYTE
_MOST_INFLATION = 100  # prose packs to about a third, and columns of numbers to about a tenth

DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError)


def unpacked_limit(packed: int, most: int) -> int:
    """How much an archive of this size may unpack to."""
    return min(most, max(UNPACKED_DOCUMENT_LIMIT, _MOST_INFLATION * packed))


def damaged(name: str, kind: str, cause: object) -> SamehandError:
    return SamehandError(
        f"{name}: not a readable {kind} file; it may be damaged or have a password ({cause}).\n"
        "Open it in the program that made it, and save a copy with no password."
    )


class Archive:
    """An archive that counts what it unpacks."""

    def __init__(self, data: bytes, name: str, kind: str, limit: int = UNPACKED_DOCUMENT_LIMIT) -> None:
        self._name, self._kind, self._limit = name, kind, limit
        self._unpacked = 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except DAMAGE as error:
            raise damaged(name, kind, error) from error

    def __contains__(self, part: str) -> bool:
        return part in self._zip.NameToInfo

    def has_folder(self, folder: str) -> bool:
        return any(part.startswith(f"{folder}/") for part in self._zip.NameToInfo)

    def check_parts(self, parts: list[str] | None = None) -> None:
        """Refuse at once if these parts, or all, would pass the limit."""
        sizes = {info.filename: info.file_size for info in self._zip.infolist()}
        size = sum(sizes.get(part, 0) for part in (sizes if parts is None else parts))
        check_size(size, self._limit, self._name, " when unpacked")

    def read(self, part: str) -> bytes:
        size = self._zip.getinfo(part).file_size if part in self else 0
        self._unpacked += size
        check_size(self._unpacked, self._limit, self._name, " when unpacked")
        try:
            with self._zip.open(part) as stream:
                # A bare read() would inflate everything, whatever size the archive declares.
                return stream.read(size)
        except DAMAGE as error:
            raise damaged(self._name, self._kind, error) from error


MOST_FILES = 200_000


@dataclass(frozen=True)
class Member:
    """A file in a zip."""

    archive: Path
    path: PurePosixPath
    info: zipfile.ZipInfo

    @property
    def name(self) -> str:
        """As messages show it."""
        return display_name(f"{self.archive}/{self.path}")

    def read(self, archive: zipfile.ZipFile) -> bytes:
        check_size(self.info.file_size, DOCUMENT_LIMIT, self.name)
        with self._opened(archive) as stream:
            # A bare read() would inflate everything, whatever size the archive declares.
            return stream.read(self.info.file_size)

    @contextmanager
    def copied(self) -> Iterator[IO[bytes]]:
        """In a nameless temporary file, since a table is read more than once."""
        with opened_zip(self.archive) as archive, tempfile.SpooledTemporaryFile(MEGABYTE) as copy:
            with self._opened(archive) as stream:
                shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy

    @contextmanager
    def _opened(self, archive: zipfile.ZipFile) -> Iterator[IO[bytes]]:
        if self.info.flag_bits & 1:
            raise SamehandError(f"{self.name}: it has a password.\n{Remedy.UNPACK}")
        # zipfile puts no bound on what the other methods unpack at once.
        if self.info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SamehandError(f"{self.name}: it is packed by another method than Deflate.\n{Remedy.UNPACK}")
        try:
            with archive.open(self.info) as stream:
                yield stream
        except DAMAGE as error:
            raise damaged(self.name, "zip", error) from error


def is_zip(source: object) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return is_path and str(source).lower().endswith(".zip") and os.path.isfile(str(source))  # noqa: PTH113


@contextmanager
def opened_zip(path: PathLike) -> Iterator[zipfile.ZipFile]:
    with opened(path, TABLE_LIMIT) as file:
        limit, name = unpacked_limit(size_of(file), TABLE_LIMIT), display_name(path)
        try:
            try:
                # macOS and Linux write names in UTF-8 without marking them so.
                archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
            except UnicodeDecodeError:
                archive = zipfile.ZipFile(file)
        except DAMAGE as error:
            raise damaged(name, "zip", error) from error
        if len(archive.filelist) > MOST_FILES:
            raise SamehandError(f"{name}: it has over {MOST_FILES:,} files.\nUnpack it, and name its folder.")
        check_size(sum(info.file_size for info in archive.filelist), limit, name, " when unpacked")
        with archive:
            yield archive


def members(path: PathLike) -> list[Member]:
    """Its files in a folder's order, but for hidden and system files.

    A zip of a folder has that folder's name at the start of every path, which is left off.
    """
    with opened_zip(path) as archive:
        listed = [(info.filename.replace("\\", "/"), info) for info in archive.filelist]
    files = [
        (parts, info)
        for name, info in listed
        if not name.endswith("/")
        and (parts := [part for part in name.split("/") if part not in ("", ".", "..")])
        and not any(map(is_hidden_name, parts))
    ]
    wrapped = all(len(parts) > 1 and parts[0] == Path(path).stem for parts, _ in files)
    files.sort(key=lambda file: file[0])
    return [Member(Path(path), PurePosixPath(*parts[wrapped:]), info) for parts, info in files]
