"""Get an input's bytes, within the limits on size, and turn bytes into text."""

import codecs
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from samehand.errors import SamehandError
from samehand.files.escaping import printable, quoted

PathLike = str | os.PathLike[str]

MEGABYTE = 1_000_000
# War and Peace is about 3 MB of text, and a million contest pairs are about 1,200 MB.
DOCUMENT_LIMIT = 200 * MEGABYTE
TEXT_LIMIT = 50 * MEGABYTE
TABLE_LIMIT = 4_000 * MEGABYTE

_HELD = 50 * MEGABYTE  # of a pipe, in memory; more goes to a nameless temporary file
_SAMPLED_BLOCKS = 16
_VALID_FOR_EACH_STRAY = 4  # characters beyond ASCII; a code page's bytes seldom make one by chance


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


@contextmanager
def opened(path: PathLike, limit: int) -> Iterator[IO[bytes]]:
    """A file that can be read more than once, even if it is a pipe, or standard input for "-"."""
    name = display_name(path)
    if os.path.isdir(path) and not is_standard_stream(path):  # noqa: PTH112 - Path.is_dir may raise
        raise SamehandError(f"{name}: this is a folder, where a file is needed.\nName a file inside it.")
    try:
        with ExitStack() as files:
            stream = sys.stdin.buffer
            if not is_standard_stream(path):
                stream = files.enter_context(Path(path).open("rb"))
                if size := os.fstat(stream.fileno()).st_size:  # a pipe has none
                    check_size(size, limit, name)
                    yield stream
                    return
            copy = files.enter_context(tempfile.SpooledTemporaryFile(_HELD))
            while chunk := stream.read(MEGABYTE):
                check_size(copy.tell() + len(chunk), limit, name)
                copy.write(chunk)
            copy.seek(0)
            yield copy
    except FileNotFoundError:
        raise SamehandError(f"{name}: no such file.\nCheck the name and the folder.") from None
    except OSError as error:
        raise SamehandError(
            f"{name}: cannot be read ({error.strerror}).\n"
            "Check its name and permissions, and close any program that has it open."
        ) from error


def read_bytes(path: PathLike, limit: int) -> bytes:
    """The whole of a file, or of standard input for "-"."""
    with opened(path, limit) as file:
        return file.read()


def size_of(file: IO[bytes]) -> int:
    """Leaves the file at its start."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return size


def encoding_of_file(file: IO[bytes], name: str) -> str:
    """Detected from the start and the blocks that are not plain ASCII, as the whole may not fit in memory."""
    file.seek(0)
    blocks = iter(partial(file.read, MEGABYTE), b"")
    informative = (block for at, block in enumerate(blocks) if not at or not block.isascii())
    sample = b"".join(islice(informative, _SAMPLED_BLOCKS))
    encoding = encoding_of(sample, name)
    if not encoding.lower().startswith("utf"):
        _reject_misread_utf8(sample, sample.decode(encoding, "replace"), name)
    return encoding


@contextmanager
def as_text(file: IO[bytes], encoding: str, name: str) -> Iterator[io.TextIOWrapper]:
    """The file from its start, with line ends as they are."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        yield text
    except UnicodeError as error:
        raise undecodable(name, error) from error
    finally:
        if not file.closed:
            text.detach()


def encoding_of(data: bytes, name: str, charset: str = "") -> str:
    """chardet follows what HTML and XML declare. `charset` is a label from outside, as in a mail's header."""
    import chardet

    # chardet may take English with one Windows-1252 accent for these two, whose letters cp850 also has.
    options: dict[str, Any] = {"exclude_encodings": ["cp437", "cp865"]}
    if declared := _codec_of(charset):
        # Valid UTF-8 outranks a label, as it does for chardet in HTML.
        options = {"include_encodings": [declared, "utf-8"], "no_match_encoding": declared}
    encoding = chardet.detect(data, prefer_superset=True, max_bytes=len(data) + 1, **options)["encoding"]
    if encoding is None:
        raise SamehandError(
            f"{name}: this is binary data, not text or a format that samehand reads.\n"
            "Save it again as UTF-8 text."
        )
    return encoding


def _codec_of(charset: str) -> str | None:
    """The codec that browsers use for a label, such as Windows-1252 for "iso-8859-1"."""
    # Programs write "us-ascii" when they don't know, and "utf-16" does not give the byte order.
    if charset in ("", "us-ascii", "utf-16"):
        return None
    import webencodings
    from chardet.registry import lookup_encoding

    found = webencodings.lookup(charset)
    return lookup_encoding(found.codec_info.name if found else charset)


def decode(data: bytes, name: str, charset: str = "") -> str:
    """A byte that a byte order mark or a `charset` rules out becomes U+FFFD."""
    encoding = encoding_of(data, name, "utf-8" if data.startswith(codecs.BOM_UTF8) else charset)
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    import ftfy

    # One stray byte makes chardet take UTF-8 for a code page. ftfy undoes that in the clauses around it.
    text = "".join(map(ftfy.fix_encoding, re.split(r"(?<=[\n.,])", text)))
    _reject_misread_utf8(data, text, name)
    return text


def _reject_misread_utf8(data: bytes, text: str, name: str) -> None:
    """Refuse bytes that are nearly all valid UTF-8, if their `text` does not have those valid parts."""
    parts = data.decode("utf-8", "replace").split("\ufffd")
    stray, valid = len(parts) - 1, sum(len(part) - len(part.encode("ascii", "ignore")) for part in parts)
    if stray and valid > _VALID_FOR_EACH_STRAY * stray and not _contains_in_order(text, parts):
        place = f"after {quoted(parts[0][-30:])}" if parts[0] else "at the start"
        raise SamehandError(
            f"{name}: this is UTF-8 with {stray:,} stray byte{'s' * (stray > 1)} of another encoding, "
            f"first {place}.\nOpen it as UTF-8, type that character again, and save it as UTF-8."
        )


def _contains_in_order(text: str, parts: list[str]) -> bool:
    at = 0
    return all((at := text.find(part, at)) >= 0 for part in parts)


def undecodable(name: str, error: UnicodeError) -> SamehandError:
    return SamehandError(f"{name}: the text is damaged or cut short ({error}).\nSave it again as UTF-8.")
