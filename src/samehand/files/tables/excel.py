"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.inputs import MEGABYTE
from samehand.files.tables.columns import Columns
from samehand.files.tables.table import (
    HEADER_SEARCH_ROWS,
    Part,
    Row,
    Table,
    best_header,
    cell_of,
    from_grid,
    is_filled,
)
from samehand.files.zips import Archive, damaged, unpacked_limit

UNPACKED_LIMIT = 2_000 * MEGABYTE
_MOST_ROWS = 1_048_576
_LONGEST_CELL = 32_767

# What XML cannot hold is written as _x001B_ (ECMA-376 part 1, ST_Xstring).
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def read(file: IO[bytes], name: str, columns: Columns) -> Iterator[Table]:
    data = file.read()
    archive = Archive(data, name, "Excel", unpacked_limit(len(data), UNPACKED_LIMIT))
    if not archive.has_folder("xl"):
        raise SamehandError(
            f"{name}: this is a zip archive or a document, where a table is needed.\n"
            "Unpack it and name the table, or save that as .xlsx or .csv."
        )
    archive.check_parts()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no cells
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            parts = list(from_grid(name, _rows(_sheet_with_table(book, name, columns)), columns))
    except SamehandError:
        raise
    except Exception as error:  # openpyxl has no error class for a damaged file
        raise damaged(name, "Excel", error) from error
    for done, part in enumerate(parts, 1):
        part.share = done / len(parts)
        yield part


def _sheet_with_table(book: Any, name: str, columns: Columns) -> Any:
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"] or book.worksheets
    tops = [list(islice((row for row in _rows(s) if is_filled(row[1])), HEADER_SEARCH_ROWS)) for s in sheets]
    # Two of our headers make a table; a sheet of notes about the columns has one to a row.
    scores = [(min(best_header(top, columns)[0], 2), len(top) > 1) for top in tops]
    best = [sheet for sheet, score in zip(sheets, scores, strict=True) if score == max(scores)]
    if len(best) > 1 and max(scores)[0]:
        titles = ", ".join(quoted(sheet.title) for sheet in best)
        raise SamehandError(
            f"{name}: several sheets hold a table ({titles}).\n"
            "Save the one you mean as a file of its own, or hide the others."
        )
    return best[0]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows, and the rest would be lost
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # 7 shown as 007
        return str(value).zfill(len(cell.number_format))
    return str(cell_of(value))


def write(stream: IO[bytes], parts: Iterable[Part], name: str) -> None:
    rows: list[tuple[object, ...]] = []
    for part in parts:
        added = [*([] if rows else [tuple(part)]), *zip(*part.values(), strict=True)]
        rows += added
        if len(rows) > _MOST_ROWS or any(len(str(value)) > _LONGEST_CELL for row in added for value in row):
            raise SamehandError(
                f"{name}: Excel holds at most {_MOST_ROWS:,} rows and {_LONGEST_CELL:,} characters in a "
                "cell.\nWrite a .csv or .parquet file instead. Nothing was written."
            )
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("samehand")

    def stored(value: object) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
        cell.data_type = "s"  # never a formula
        return cell

    packed = io.BytesIO()
    try:
        for row in rows:
            sheet.append([stored(value) for value in row])
        book.save(packed)
    except SerialisationError as error:  # how a full disk shows in openpyxl's temporary file
        with suppress(SerialisationError, StopIteration):
            sheet.close()
        raise OSError(str(error)) from error
    stream.write(packed.getbuffer())
