"""JSON Lines, and a JSON list of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple, TextIO

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.inputs import as_text, encoding_of_file, size_of
from samehand.files.parts import in_parts
from samehand.files.tables.columns import Columns, header_key, header_score
from samehand.files.tables.table import Cell, Part, Table, cell_of, from_columns

_BLOCK = 100_000  # characters
_NEXT_VALUE = re.compile(r"[^\s\ufeff]")
_REMEDY = 'Each line must be one object, such as {"id": "1", "text": "…"}.'


def read(file: IO[bytes], name: str, columns: Columns) -> Iterator[Table]:
    headers: dict[str, str] = {}
    size = size_of(file)
    with as_text(file, encoding_of_file(file, name), name) as text:
        for part in in_parts(_records(text, name), lambda record: record.size):
            cells: dict[str, list[Cell]] = {header: [""] * len(part) for header in headers.values()}
            for at, (row, record, _) in enumerate(part):
                if not isinstance(record, dict):
                    raise SamehandError(f"{name}, row {row}: this is not a JSON object.\n{_REMEDY}")
                for header, value in record.items():
                    if isinstance(value, dict) and header_score([header], columns):
                        raise SamehandError(
                            f"{name}, row {row}: {quoted(header)} holds an object.\n{_REMEDY}"
                        )
                    if header not in headers:
                        # Lines may spell one key in several ways.
                        same = (o for o in cells if o not in record and header_key(o) == header_key(header))
                        headers[header] = next(same, header)
                        cells.setdefault(headers[header], [""] * len(part))
                    cells[headers[header]][at] = (
                        json.dumps(value) if isinstance(value, dict) else cell_of(value)
                    )
            table = from_columns(name, list(cells), list(cells.values()), [record.row for record in part])
            table.share = file.tell() / size
            yield table


class _Record(NamedTuple):
    row: int
    value: Any
    size: int


def _records(file: TextIO, name: str) -> Iterator[_Record]:
    # Numbers stay as they were spelt, so that an ID of 1.10 is not 1.1.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    text, line, counted, end = "", 1, 0, 0

    def read_on() -> bool:
        """Read twice as much each time, since a value that spans lines is decoded again from its start."""
        nonlocal text, counted, end
        if more := file.read(max(len(text) - counted, _BLOCK)) + file.readline():
            text, counted, end = text[counted:] + more, 0, max(end - counted, 0)
        return bool(more)

    def next_start() -> int | None:
        while not (start := _NEXT_VALUE.search(text, end)):
            if not read_on():
                return None
        return start.start()

    while (start := next_start()) is not None:
        line += text.count("\n", counted, start) or text.count("\r", counted, start)
        counted = start
        try:
            value, end = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            # A fault in the middle of what has been read is not for want of the rest.
            cut_short = "Unterminated" in str(error) or getattr(error, "pos", 0) >= len(text.rstrip())
            if cut_short and read_on():
                continue
            cause = getattr(error, "msg", error)
            raise SamehandError(f"{name}, row {line}: not valid JSON ({cause}).\n{_REMEDY}") from error
        size = end - start
        if isinstance(value, list) and next_start() is None:
            yield from (_Record(row, item, size // len(value)) for row, item in enumerate(value, line))
        else:
            yield _Record(line, value, size)


def write(stream: IO[bytes], parts: Iterable[Part], name: str) -> None:
    for part in parts:
        for row in zip(*part.values(), strict=True):
            line = json.dumps(dict(zip(part, row, strict=True)), default=lambda vector: vector.tolist())
            stream.write(line.encode() + b"\n")
