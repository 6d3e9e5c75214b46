"""Get an input's bytes, within the limits on size, and turn bytes into text."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

from samehand.errors import SamehandError
from samehand.files.terminal import printable

PathLike = str | os.PathLike[str]

MEGABYTE = 1_000_000
# War and Peace is about 3 MB of text, and a million contest pairs are about 1,200 MB.
DOCUMENT_LIMIT = 200 * MEGABYTE
TEXT_LIMIT = 50 * MEGABYTE
TABLE_LIMIT = 4_000 * MEGABYTE


def is_standard_stream(path: PathLike) -> bool:
    return os.fspath(path) == "-"


def display_name(path: PathLike) -> str:
    return "standard input" if is_standard_stream(path) else printable(os.fspath(path))


def check_size(size: int, limit: int, name: str, state: str = "") -> None:
    if size > limit:
        raise SamehandError(
            f"{name}: too large{state}, over the limit of {limit // MEGABYTE:,} MB.\n"
            "Split it into smaller files."
        )


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The whole of a file, or of standard input for "-"."""
    name = display_name(path)
    if is_standard_stream(path):
        return _read_stream(sys.stdin.buffer, limit, name)
    file = Path(path)
    if os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises when the name is too long
        raise SamehandError(f"{name}: this is a folder, where a file is needed.\nName a file inside it.")
    try:
        with file.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            check_size(size, limit, name)
            # A pipe has no size to check beforehand.
            return stream.read() if size else _read_stream(stream, limit, name)
    except FileNotFoundError:
        raise SamehandError(f"{name}: no such file.\nCheck the name and the folder.") from None
    except OSError as error:
        raise SamehandError(
            f"{name}: cannot be read ({error.strerror}).\n"
            "Check its name and permissions, and close any program that has it open."
        ) from error


def _read_stream(stream: BinaryIO, limit: int, name: str) -> bytes:
    data = bytearray()
    while chunk := stream.read(MEGABYTE):
        data += chunk
        check_size(len(data), limit, name)
    return bytes(data)


def encoding_of(data: bytes, name: str) -> str:
    import chardet

    # These arguments read the most short Windows-1252 passages right; docs/files.md has the figures.
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) + 1
    )["encoding"]
    if encoding is None:
        raise SamehandError(
            f"{name}: this is binary data, not text or a format that samehand reads.\n"
            "Save it again as UTF-8 text."
        )
    return encoding


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode(encoding_of(data, name))
    except UnicodeError as error:
        raise undecodable(name, error) from error


def undecodable(name: str, error: UnicodeError) -> SamehandError:
    return SamehandError(f"{name}: the text is damaged or cut short ({error}).\nSave it again as UTF-8.")
