"""A table of text cells, whatever format it came in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Self, cast

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.parts import in_parts
from samehand.files.tables.columns import Columns, find_column, header_score

Cell = str | tuple[str, ...]
Row = tuple[int, list[str]]
Part = Mapping[str, list[object]]  # some rows to write, by column

# A title and notes above the header take a few rows; a header further down is not looked for.
HEADER_SEARCH_ROWS = 50

OVERFULL = "the row has more cells than the header."
OVERFULL_REMEDY = (
    "Put quotation marks round each text that holds the separator, or give every column a header."
)

ERROR_REMEDY = "Put the value in place of each error, in the spreadsheet, and save it again."

PANDAS_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")
# What a failed formula leaves in Excel, Google Sheets and LibreOffice, in their commoner languages.
_ERROR = re.compile(
    r"#(N/[ABD]|NV|Н/Д|GETTING_DATA|ERROR!|[¡¿]?(NAME|NOM|NOMBRE|NOME|NAAM|ИМЯ)\?"
    r"|¡?(VALUE|REF|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|WERT|BEZUG|ZAHL|VALEUR|NOMBRE"
    r"|VALOR|VALORE|RIF|WAARDE|VERW|ЗНАЧ|ССЫЛКА)!)|Err:5\d\d"
)


@dataclass
class Table:
    """A table or a part of one, by column. `rows` numbers them as a spreadsheet or an editor shows them."""

    name: str
    headers: list[str]
    cells: list[list[Cell]]
    rows: Sequence[int]
    overfull: set[int] = field(default_factory=set)  # positions of rows with more cells than headers
    before: int = 0  # rows in the earlier parts
    share: float = 1.0  # of the input, that has been read
    is_frame: bool = False

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        """A later part may have further columns."""
        rows: list[int] = []
        whole = cls("", [], [], rows)
        for part in parts:
            whole.name, whole.headers, whole.is_frame = part.name, part.headers, part.is_frame
            whole.cells += [[""] * len(rows) for _ in part.cells[len(whole.cells) :]]
            for column, cells in zip(whole.cells, part.cells, strict=True):
                column += cells
            whole.overfull.update(len(rows) + at for at in part.overfull)
            rows += part.rows
        return whole

    def find(self, role: str, columns: Columns) -> int | None:
        return find_column(role, self.headers, columns, self.name)

    def strings(self, column: int) -> list[str]:
        return [(cell if isinstance(cell, str) else ", ".join(cell)).strip() for cell in self.cells[column]]

    def names(self, column: int | None) -> list[str]:
        """A column of IDs or of document names, or else the rows counted from 1."""
        if column is None:
            return list(map(str, range(self.before + 1, self.before + len(self.rows) + 1)))
        return self.strings(column)

    def extra(self, used: Iterable[int | None]) -> dict[str, list[str]]:
        """The columns that were not used, but for a pandas index."""
        skipped = set(used)
        return {
            header: self.strings(column)
            for column, header in enumerate(self.headers)
            if column not in skipped and not PANDAS_INDEX.fullmatch(header)
        }


def error_in(what: str, value: str) -> str:
    """The fault, if this value is a spreadsheet's error such as #N/A. Otherwise it is empty."""
    return f"the {what} is the spreadsheet error {quoted(value)}." if _ERROR.fullmatch(value) else ""


def cell_of(value: object) -> Cell:
    """A typed value as a CSV file would have held it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, Iterable):
        return tuple(str(cell_of(item)) for item in value)
    return str(value)


def from_columns(name: str, headers: list[str], cells: list[list[Cell]], rows: Sequence[int]) -> Table:
    """A table from a format that names its columns, without its empty rows."""
    filled = [at for at, row in enumerate(zip(*cells, strict=True)) if any(row)]
    if len(filled) < len(rows):
        cells = [[column[at] for at in filled] for column in cells]
        rows = [rows[at] for at in filled]
    return Table(name, [header.strip() for header in headers], cells, rows)


def is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _is_fence(cells: list[str]) -> bool:
    return cells[0] == "```" and not is_filled(cells[1:])


def best_header(rows: Sequence[Row], columns: Columns) -> tuple[int, int]:
    """The score and the position of the row that looks most like the header."""
    scores = [header_score(cells, columns) for _, cells in rows] or [0]
    return max(scores), scores.index(max(scores))


def from_grid(name: str, grid: Iterable[Row], columns: Columns) -> Iterator[Table]:
    """A table's parts from numbered rows, among which the header has still to be found."""
    filled = (row for row in grid if is_filled(row[1]))
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        raise SamehandError(f"{name}: the table is empty.\nIt needs a header and at least one row.")
    _, start = best_header(top, columns)
    header_row = top[start][1]
    headers = [header.strip() for header in header_row]
    while not headers[-1]:
        headers.pop()
    # A second header is that of another file, joined on. A code fence ends a table that was pasted.
    body = (row for row in chain(top[start + 1 :], filled) if row[1] != header_row and not _is_fence(row[1]))
    for part in in_parts(body, lambda row: sum(map(len, row[1]))):
        numbers, rows = zip(*part, strict=True)
        cells = [[row[column] if column < len(row) else "" for row in rows] for column in range(len(headers))]
        width = len(header_row)
        overfull = {at for at, row in enumerate(rows) if len(row) > width and is_filled(row[width:])}
        yield Table(name, headers, cast(list[list[Cell]], cells), numbers, overfull)
