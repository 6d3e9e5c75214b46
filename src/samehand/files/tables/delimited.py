"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from samehand.errors import SamehandError
from samehand.files.columns import Columns, header_score
from samehand.files.inputs import as_text, encoding_of, encoding_of_file, size_of
from samehand.files.tables.table import (
    HEADER_SEARCH_ROWS,
    Part,
    Row,
    Table,
    best_header,
    from_grid,
    is_filled,
)

_SEPARATORS = ",;\t|"
_PROSE = re.compile(r", [a-z]+ [a-z]|[.?!]$")  # as in "Of author, text, and reader"
_LONGEST_CELL = 2**31 - 1

# A spreadsheet runs a cell that starts with = + - or @. A bare number or name (-5, @ann) can do no harm.
_FORMULA = re.compile(r"\s*(=|[-+@](?![\w.-]*\Z|[\d.]+[eE]\+\d+\Z))")
# Unlike the csv module, quote every separator that a spreadsheet might split at, and a lone CR.
_NEEDS_QUOTES = re.compile('[,;\t"\r\n]')


def read(file: IO[bytes], name: str, columns: Columns) -> Iterator[Table]:
    csv.field_size_limit(_LONGEST_CELL)
    size, encoding = size_of(file), encoding_of_file(file, name)

    def rows(separator: str, *, quotes: bool = True, strict: bool = True) -> Iterator[Row]:
        number = 0
        with as_text(file, encoding, name) as lines:
            reader = csv.reader(
                lines,
                delimiter=separator,
                quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=strict,
            )
            try:
                for number, cells in enumerate(reader, 1):
                    yield number, cells
            except csv.Error as error:
                raise SamehandError(
                    f"{name}, row {number + 1}: a quotation mark is left open, or is alone in a quoted "
                    'cell.\nPut the cell in quotation marks and double each one inside it (""), or save the '
                    "table again."
                ) from error

    def score(separator: str) -> int:
        filled = (row for row in rows(separator, strict=False) if is_filled(row[1]))
        return best_header(list(islice(filled, HEADER_SEARCH_ROWS)), columns)[0]

    def parse(separator: str) -> Iterator[Table]:
        quotes = True
        if separator == "\t":
            # Many programs write TSV with no quoting, and then a cell may well start with a line of dialogue.
            try:
                deque(rows(separator), maxlen=0)
            except SamehandError:
                quotes = False
        return from_grid(name, rows(separator, quotes=quotes), columns)

    # The separator is the one that reveals our headers; prose has too many commas to go by counts.
    scores = {separator: score(separator) for separator in _SEPARATORS}
    tied = [separator for separator in _SEPARATORS if scores[separator] == max(scores.values())]
    chosen = tied[0]
    if name.lower().endswith(".tsv") and "\t" in tied:
        chosen = "\t"
    elif tied[1:] and any(len(part.headers) == 1 and part.overfull for part in parse(chosen)):
        # A lone column shows no separator in its header, so it is one that its rows don't use.
        unused = (other for other in tied[1:] if not any(part.overfull for part in parse(other)))
        chosen = next(unused, chosen)
    for part in parse(chosen):
        part.share = file.tell() / size
        yield part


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


def write(stream: IO[bytes], parts: Iterable[Part], name: str) -> None:
    separator = "\t" if name.lower().endswith(".tsv") else ","

    def spelt(value: object) -> str:
        text = "" if value is None else str(value)
        if _FORMULA.match(text):
            text = "'" + text
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text

    for at, part in enumerate(parts):
        rows = chain([] if at else [tuple(part)], zip(*part.values(), strict=True))
        lines = ((separator.join(map(spelt, row)) or '""') + "\n" for row in rows)
        stream.write("".join(lines).encode("utf-8", "backslashreplace"))
