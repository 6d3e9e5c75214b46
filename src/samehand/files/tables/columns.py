"""Find a table's columns by their headers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

from samehand.errors import SamehandError, column_remedy
from samehand.files.escaping import quoted


@dataclass(frozen=True)
class Columns:
    """The names of a table's columns, where they are not the usual ones."""

    id: str | None = None
    text: str | None = None
    text1: str | None = None
    text2: str | None = None
    label: str | None = None
    author: str | None = None
    document: str | None = None


DEFAULT_COLUMNS = Columns()

# For each role, the headers that are looked for, in this order. "pair" is PAN's list of two texts.
_DEFAULT_HEADERS = {
    "id": ("id", "pairid"),
    "text": ("text",),
    "text1": ("text1", "questioned", "unknown"),
    "text2": ("text2", "known"),
    "pair": ("pair",),
    "label": ("label", "same", "sameauthor"),
    "author": ("author",),
    "document": ("document", "filename", "file"),
}
# These also start the lines above a table, and the first lines of an essay, so they mark no header row.
_WEAK_HEADERS = {"title": ("title",)}
_NOT_SPELLING = re.compile(r"[\W_]+")


def header_key(header: str) -> str:
    """What is left of a header without case, spaces and punctuation: `Text 1` is `TEXT1`."""
    return _NOT_SPELLING.sub("", header).casefold() or header.strip()


def header_score(row: Sequence[str], columns: Columns) -> int:
    """How many of a row's cells are headers that we look for."""
    named = {header_key(header) for field in fields(columns) if (header := getattr(columns, field.name))}
    wanted = named.union(*_DEFAULT_HEADERS.values())
    return len(wanted & {header_key(cell) for cell in row if len(cell) < 500})


def find_column(role: str, headers: Sequence[str], columns: Columns, name: str) -> int | None:
    """The position of the column with this role, if there is one. A column named by an option must exist."""
    named = getattr(columns, role, None)
    keys = [header_key(header) for header in headers]
    if named:
        found = [at for at, header in enumerate(headers) if header == named]
        found = found or [at for at, key in enumerate(keys) if key == header_key(named)]
        if not found:
            raise missing_column(name, quoted(named), headers, column_remedy(role))
    else:
        taken = {header_key(header) for field in fields(columns) if (header := getattr(columns, field.name))}
        wanted = (_DEFAULT_HEADERS | _WEAK_HEADERS)[role]
        usual = next((key for key in wanted if key in keys and key not in taken), None)
        found = [at for at, key in enumerate(keys) if key == usual]
    if len(found) > 1:
        raise SamehandError(
            f"{name}: several columns are headed {quoted(headers[found[0]])}.\nKeep only one."
        )
    return found[0] if found else None


def missing_column(name: str, wanted: str, headers: Sequence[str], remedy: str) -> SamehandError:
    present = ", ".join(quoted(header) for header in headers[:20]) or "none"
    return SamehandError(f"{name}: no {wanted} column. Its columns are: {present}.\n{remedy}")
