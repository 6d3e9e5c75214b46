"""Tables in and out. A format is a module with `read` and `write`, and a line in `FORMATS`."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from samehand.errors import SamehandError
from samehand.files.columns import Columns
from samehand.files.inputs import TABLE_LIMIT, PathLike, display_name, is_standard_stream, read_bytes
from samehand.files.outputs import check_output, replacing_file, write_standard_output
from samehand.files.tables.delimited import as_csv
from samehand.files.tables.frames import from_frame, is_frame
from samehand.files.tables.table import Table
from samehand.files.terminal import printable

FORMATS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "excel",
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
    ".parquet": "parquet",
}
_READ_ONLY = {".json": "json_lines", ".xlsm": "excel", ".tab": "delimited"}
_OTHER_SPREADSHEETS = {".xls", ".xlsb", ".ods", ".numbers"}

# For standard input and unknown extensions. The NULs are those of UTF-16.
_SIGNATURES = {
    rb"PAR1": "parquet",
    rb"PK\x03\x04": "excel",
    rb"[\xef\xbb\xbf\xff\xfe\0\s\[]*\{": "json_lines",
}


def is_table(path: PathLike) -> bool:
    return Path(path).suffix.lower() in {*FORMATS, *_READ_ONLY, *_OTHER_SPREADSHEETS}


def table_sources(source: object) -> tuple[Path, ...]:
    """The file behind a source, if it has one."""
    return (Path(source),) if isinstance(source, str | os.PathLike) and not is_standard_stream(source) else ()


def read_table(source: Any, columns: Columns) -> Table:
    """The table at a path, on standard input ("-") or in a DataFrame. It has at least one row."""
    if is_frame(source):
        return _with_rows(from_frame(source, "the DataFrame"))
    if not isinstance(source, str | os.PathLike):
        raise SamehandError(
            f"Cannot read a table from a {type(source).__name__}.\nPass a path or a DataFrame."
        )
    name, suffix = display_name(source), Path(source).suffix.lower()
    data = read_bytes(source, TABLE_LIMIT)
    if suffix in _OTHER_SPREADSHEETS:
        raise SamehandError(f"{name}: samehand does not read {suffix} files.\nSave it as .xlsx or .csv.")
    by_content = next((kind for start, kind in _SIGNATURES.items() if re.match(start, data)), "delimited")
    kind = (FORMATS | _READ_ONLY).get(suffix, by_content)
    return _with_rows(import_module(f"{__name__}.{kind}").read(data, name, columns))


def _with_rows(table: Table) -> Table:
    if not table.rows:
        raise SamehandError(f"{table.name}: the table has no rows.\nIt needs a header and at least one row.")
    return table


def check_table_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse now, before long work, a path that `write_table` would refuse."""
    check_output(path, inputs)
    if not is_standard_stream(path) and Path(path).suffix.lower() not in FORMATS:
        raise SamehandError(
            f"{display_name(path)}: the name does not say which format to write.\n"
            f"End it with one of {', '.join(FORMATS)}. Nothing was written."
        )


def write_table(
    path: PathLike, columns: Mapping[str, Iterable[Any]], *, inputs: Iterable[PathLike] = ()
) -> None:
    """Write columns of equal length in the format that the extension names; "-" is CSV on standard output."""
    check_table_output(path, inputs)
    plain = {header: [_plain(value) for value in values] for header, values in columns.items()}
    if is_standard_stream(path):
        text = as_csv(plain)
        write_standard_output(printable(text) if sys.stdout.isatty() else text)
        return
    with replacing_file(path) as stream:
        kind = FORMATS[Path(path).suffix.lower()]
        import_module(f"{__name__}.{kind}").write(stream, plain, display_name(path))


def _plain(value: Any) -> object:
    """Python's own value for a NumPy one, and None for NaN."""
    value = value.item() if hasattr(value, "item") else value
    return None if value != value else value
