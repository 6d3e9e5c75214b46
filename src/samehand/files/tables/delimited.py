"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from samehand.errors import SamehandError
from samehand.files.columns import Columns, header_score
from samehand.files.inputs import encoding_of, undecodable
from samehand.files.tables.table import HEADER_SEARCH_ROWS, Row, Table, best_header, from_grid, is_filled

_SEPARATORS = ",;\t|"
_PROSE = re.compile(r", [a-z]+ [a-z]|[.?!]$")  # as in "Of author, text, and reader"
_LONGEST_CELL = 2**31 - 1

# A spreadsheet runs a cell that starts with = + - or @. A bare number or name (-5, @ann) can do no harm.
_FORMULA = re.compile(r"\s*(=|[-+@](?![\w.-]*\Z|[\d.]+[eE]\+\d+\Z))")


def read(data: bytes, name: str, columns: Columns) -> Table:
    csv.field_size_limit(_LONGEST_CELL)
    encoding = encoding_of(data, name)

    def rows(separator: str, *, quotes: bool = True, strict: bool = True) -> Iterator[Row]:
        lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        reader = csv.reader(
            lines,
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error as error:
            raise SamehandError(
                f"{name}, row {number + 1}: a quotation mark is left open, or is alone in a quoted cell.\n"
                'Put the cell in quotation marks and double each one inside it (""), or save the table again.'
            ) from error
        except UnicodeError as error:
            raise undecodable(name, error) from error

    def score(separator: str) -> int:
        filled = (row for row in rows(separator, strict=False) if is_filled(row[1]))
        return best_header(list(islice(filled, HEADER_SEARCH_ROWS)), columns)[0]

    def parse(separator: str) -> Table:
        if separator != "\t":
            return from_grid(name, rows(separator), columns)
        # Many programs write TSV with no quoting, and then a cell may well start with a line of dialogue.
        with suppress(SamehandError):
            return from_grid(name, rows(separator), columns)
        return from_grid(name, rows(separator, quotes=False), columns)

    # The separator is the one that reveals our headers; prose has too many commas to go by counts.
    scores = {separator: score(separator) for separator in _SEPARATORS}
    tied = [separator for separator in _SEPARATORS if scores[separator] == max(scores.values())]
    if name.lower().endswith(".tsv") and "\t" in tied:
        return parse("\t")
    table = parse(tied[0])
    if len(table.headers) == 1 and table.overfull:
        # A lone column shows no separator in its header, so it is one that its rows don't use.
        for separator in tied[1:]:
            if not (other := parse(separator)).overfull:
                return other
    return table


def starts_with_header(path: Path, columns: Columns) -> bool:
    """Whether a file that is not named as a table is one, like the .txt that Excel saves."""
    try:
        with path.open("rb") as stream:
            start = stream.read(4096)
        lines = start.decode(encoding_of(start, path.name), "ignore").splitlines()
    except (OSError, SamehandError):
        return False  # reading it as a document will say what is wrong
    rows = (line.split(separator) for line in lines[:5] for separator in _SEPARATORS)
    return any(header_score(row, columns) >= 2 and not _PROSE.search(",".join(row)) for row in rows)


def as_csv(columns: Mapping[str, list[object]], separator: str = ",") -> str:
    def spelt(value: object) -> str:
        text = "" if value is None else str(value)
        if _FORMULA.match(text):
            text = "'" + text
        # Unlike the csv module, quote every separator that a spreadsheet might split at, and a lone CR.
        needs_quotes = any(mark in text for mark in ',;\t"\r\n') or (not text and len(columns) == 1)
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    rows = [tuple(columns), *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(spelt, row)) + "\n" for row in rows)


def write(stream: BinaryIO, columns: Mapping[str, list[object]], name: str) -> None:
    separator = "\t" if name.lower().endswith(".tsv") else ","
    stream.write(as_csv(columns, separator).encode("utf-8", "backslashreplace"))
