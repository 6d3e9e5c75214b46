"""JSON Lines, and a JSON list of objects."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

from samehand.errors import SamehandError
from samehand.files.columns import Columns, header_key, header_score
from samehand.files.inputs import decode
from samehand.files.tables.table import Cell, Table, cell_of, from_columns
from samehand.files.terminal import quoted

_NEXT_VALUE = re.compile(r"[^\s\ufeff]")
_REMEDY = 'Each line must be one object, such as {"id": "1", "text": "…"}.'


def read(data: bytes, name: str, columns: Columns) -> Table:
    headers: dict[str, str] = {}
    cells: dict[str, list[Cell]] = {}
    rows: list[int] = []
    for row, record in _records(decode(data, name), name):
        if not isinstance(record, dict):
            raise SamehandError(f"{name}, row {row}: this is not a JSON object.\n{_REMEDY}")
        for header, value in record.items():
            if isinstance(value, dict) and header_score([header], columns):
                raise SamehandError(f"{name}, row {row}: {quoted(header)} holds an object.\n{_REMEDY}")
            if header not in headers:
                # Lines may spell one key in several ways.
                same = (other for other in cells if other not in record)
                headers[header] = next((o for o in same if header_key(o) == header_key(header)), header)
            column = cells.setdefault(headers[header], [])
            column += [""] * (len(rows) - len(column))
            column[len(rows) :] = [json.dumps(value) if isinstance(value, dict) else cell_of(value)]
        rows.append(row)
    for column in cells.values():
        column += [""] * (len(rows) - len(column))
    return from_columns(name, list(cells), list(cells.values()), rows)


def _records(text: str, name: str) -> Iterator[tuple[int, Any]]:
    # Numbers stay as they were spelt, so that an ID of 1.10 is not 1.1.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    line, counted, end = 1, 0, 0
    while start := _NEXT_VALUE.search(text, end):
        line += text.count("\n", counted, start.start()) or text.count("\r", counted, start.start())
        counted = start.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except (json.JSONDecodeError, RecursionError) as error:
            raise SamehandError(f"{name}, row {line}: not valid JSON ({error}).\n{_REMEDY}") from error
        if isinstance(value, list) and not _NEXT_VALUE.search(text, end):
            yield from enumerate(value, line)
        else:
            yield line, value


def write(stream: BinaryIO, columns: Mapping[str, list[object]], name: str) -> None:
    for row in zip(*columns.values(), strict=True):
        line = json.dumps(dict(zip(columns, row, strict=True)))
        stream.write(line.encode() + b"\n")
