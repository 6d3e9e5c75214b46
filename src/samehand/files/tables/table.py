"""A table of text cells, whatever format it came in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from samehand.errors import SamehandError
from samehand.files.columns import Columns, find_column, header_score

Cell = str | tuple[str, ...]
Row = tuple[int, list[str]]

# A title and notes above the header take a few rows; a header further down is not looked for.
HEADER_SEARCH_ROWS = 50

OVERFULL = "the row has more cells than the header."
OVERFULL_REMEDY = (
    "Put quotation marks round each text that holds the separator, or give every column a header."
)

_PANDAS_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")


@dataclass
class Table:
    """Cells by column. `rows` numbers them as a spreadsheet or an editor shows them."""

    name: str
    headers: list[str]
    cells: list[list[Cell]]
    rows: Sequence[int]
    overfull: set[int] = field(default_factory=set)  # positions of rows with more cells than headers

    def find(self, role: str, columns: Columns) -> int | None:
        return find_column(role, self.headers, columns, self.name)

    def strings(self, column: int) -> list[str]:
        return [(cell if isinstance(cell, str) else ", ".join(cell)).strip() for cell in self.cells[column]]

    def extra(self, used: Iterable[int | None]) -> dict[str, list[str]]:
        """The columns that were not used, but for a pandas index."""
        skipped = set(used)
        return {
            header: self.strings(column)
            for column, header in enumerate(self.headers)
            if column not in skipped and not _PANDAS_INDEX.fullmatch(header)
        }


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


def best_header(rows: Sequence[Row], columns: Columns) -> tuple[int, int]:
    """The score and the position of the row that looks most like the header."""
    scores = [header_score(cells, columns) for _, cells in rows] or [0]
    return max(scores), scores.index(max(scores))


def from_grid(name: str, grid: Iterable[Row], columns: Columns) -> Table:
    """A table from numbered rows, among which the header has still to be found."""
    filled = (row for row in grid if is_filled(row[1]))
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        raise SamehandError(f"{name}: the table is empty.\nIt needs a header and at least one row.")
    _, start = best_header(top, columns)
    header_row = top[start][1]
    headers = [header.strip() for header in header_row]
    while not headers[-1]:
        headers.pop()
    width = len(headers)
    numbers: list[int] = []
    table = Table(name, headers, [[] for _ in headers], numbers)
    for number, cells in chain(top[start + 1 :], filled):
        if cells == header_row:  # files that were joined end to end
            continue
        if is_filled(cells[len(header_row) :]):
            table.overfull.add(len(numbers))
        numbers.append(number)
        cells += [""] * (width - len(cells))
        for column, cell in zip(table.cells, cells, strict=False):
            column.append(cell)
    return table
