"""CSV and TSV."""

import codecs
import csv
import re
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from samehand.errors import SamehandError
from samehand.files.inputs import MEGABYTE, as_text, encoding_of, encoding_of_file, size_of
from samehand.files.outputs import STANDARD_OUTPUT
from samehand.files.tables.columns import Columns, header_score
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

# A spreadsheet runs a cell that starts with = + - or @, unless it is a number or a handle such as @ann.
_FORMULA = re.compile(r"(?![-+]([0-9]*(\.[0-9]*)?|[0-9.]+[eE][-+]?[0-9]+)\Z|@[\w.]*\Z)[-+=@]")
_REFERENCE = re.compile(r"[-+@]([\w.-]*[.-])?[A-Za-z]{1,3}\d{1,7}(?!\w)")  # to a cell, as in -A1
# Other programs match rows by ID, so one such as -x7Kq stays as it is. It can compute nothing.
_BARE_ID = re.compile(r"[-+@][\w.-]*\Z")
_SUBMISSION = ("ID", "LABEL")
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
    except OSError, SamehandError:
        return False  # reading it as a document will say what is wrong
    rows = (line.split(separator) for line in lines[:5] for separator in _SEPARATORS)
    return any(header_score(row, columns) >= 2 and not _PROSE.search(",".join(row)) for row in rows)


def write(stream: IO[bytes], parts: Iterable[Part], name: str) -> None:
    separator = "\t" if name.lower().endswith(".tsv") else ","
    with tempfile.SpooledTemporaryFile(MEGABYTE) as body:
        headers, is_ascii = tuple[str, ...](), True
        for at, part in enumerate(parts):
            headers = tuple(part)
            columns = (
                [_as_cell(value, header == "ID") for value in column] for header, column in part.items()
            )
            rows = chain([] if at else [map(_as_cell, headers)], zip(*columns, strict=True))
            text = "".join((separator.join(row) or '""') + "\n" for row in rows)
            is_ascii &= text.isascii()
            body.write(text.encode("utf-8", "backslashreplace"))
        # Excel reads UTF-8 only after a byte order mark. A submission and a pipe are read by programs.
        if not (is_ascii or headers == _SUBMISSION or name == STANDARD_OUTPUT):
            stream.write(codecs.BOM_UTF8)
        body.seek(0)
        shutil.copyfileobj(body, stream)


def _as_cell(value: object, is_id: bool = False) -> str:
    text = "" if value is None else str(value)
    if isinstance(value, str) and text.lstrip()[:1] in ("=", "+", "-", "@"):
        runs = _FORMULA.match(text.lstrip()) and not (is_id and _BARE_ID.match(text))
        text = "'" + text if runs or _REFERENCE.match(text.lstrip()) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
