"""One file as its author's prose."""

import hashlib
import io
from dataclasses import dataclass, field

from samehand.errors import Remedy, SamehandError
from samehand.files.escaping import printable
from samehand.files.formats import HEAD, format_of, read_content
from samehand.files.inputs import DOCUMENT_LIMIT, TEXT_LIMIT, PathLike, check_size, display_name, read_bytes
from samehand.files.prose import LeftOut, LeftOutCounter, extract_prose
from samehand.files.tables import is_table


@dataclass(frozen=True)
class Document:
    """A file's prose. `sha256` is that of the file's bytes, and `author` is the one that it declares."""

    name: str
    text: str = field(repr=False)
    left_out: tuple[LeftOut, ...] = ()
    sha256: str = field(default="", repr=False)
    author: str | None = None


def read_document(path: PathLike) -> Document:
    """Read a file, or standard input for "-"."""
    return parse_document(read_bytes(path, DOCUMENT_LIMIT), display_name(path))


def parse_document(data: bytes, name: str) -> Document:
    """Read a file's bytes. The name's extension gives the format; with none, the bytes do."""
    name = printable(name)
    check_size(len(data), DOCUMENT_LIMIT, name)
    is_json = name.lower().endswith(".json")
    if is_table(name) and not (is_json and format_of(data[:HEAD], name, io.BytesIO(data)) == "chat"):
        raise SamehandError(f"{name}: this is a table, where one document is needed.\n{Remedy.TABLE_ALONE}")
    if not data:
        raise _empty(name, ())
    counter = LeftOutCounter()
    content = read_content(data, name, counter)
    check_size(len(content.text), TEXT_LIMIT, name)
    if lost := content.text.count("\ufffd"):
        counter.add_uncounted(f"{lost} undecodable character{'s' * (lost > 1)}")
    prose = extract_prose(content.text, counter)
    if not any(character.isprintable() and character != " " for character in prose.text):
        raise _empty(name, prose.left_out)
    return Document(name, prose.text, prose.left_out, hashlib.sha256(data).hexdigest(), content.author)


def _empty(name: str, left_out: tuple[LeftOut, ...]) -> SamehandError:
    if not left_out:
        return SamehandError(f"{name}: the text is empty.\nCheck that this is the right file, and was saved.")
    return SamehandError(
        f"{name}: the text is empty once this is left out: {', '.join(part.kind for part in left_out)}.\n"
        "If that is the author's own prose, copy it, unmarked, into a plain text file."
    )
