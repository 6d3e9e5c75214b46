"""A zip archive as a folder. Its files are read in memory, and none is unpacked under its own name."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from samehand.errors import Remedy, SamehandError
from samehand.files.archives import DAMAGE, damaged, unpacked_limit
from samehand.files.folders import has_hidden_name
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
        and not any(map(has_hidden_name, parts))
    ]
    wrapped = all(len(parts) > 1 and parts[0] == Path(path).stem for parts, _ in files)
    files.sort(key=lambda file: file[0])
    return [Member(Path(path), PurePosixPath(*parts[wrapped:]), info) for parts, info in files]
