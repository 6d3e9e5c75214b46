"""Tables in and out. A format is a module with `read` and `write`, and a line in `FORMATS`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from samehand.errors import SamehandError
from samehand.files.folders import is_folder, walk
from samehand.files.inputs import (
    MEGABYTE,
    TABLE_LIMIT,
    PathLike,
    check_size,
    display_name,
    is_standard_stream,
    opened,
)
from samehand.files.outputs import STANDARD_OUTPUT, check_output, replacing_file, standard_output
from samehand.files.tables.columns import Columns
from samehand.files.tables.frames import from_frame, is_frame
from samehand.files.tables.table import Table
from samehand.files.zips import Member, is_zip, members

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
_FRAME = "the DataFrame"

# For standard input and unknown extensions. The NULs are those of UTF-16.
_SIGNATURES = {
    rb"PAR1": "parquet",
    rb"PK\x03\x04": "excel",
    rb"[\xef\xbb\xbf\xff\xfe\0\s\[]*\{": "json_lines",
}


def is_table(path: PathLike) -> bool:
    return Path(path).suffix.lower() in {*FORMATS, *_READ_ONLY, *_OTHER_SPREADSHEETS}


def table_sources(source: object) -> tuple[Path, ...]:
    """The files behind a source, if it has any."""
    if not isinstance(source, str | os.PathLike) or is_standard_stream(source):
        return ()
    return tuple(shards(source)) or (Path(source),)


def shards(source: object) -> list[Path]:
    """The files of a folder that holds one table as Parquet shards, as Dask and Spark write it; or none."""
    found = []
    for path in walk(source) if isinstance(source, str | os.PathLike) and is_folder(source) else ():
        if path.suffix.lower() == ".parquet":
            found.append(path)
        elif not path.name.startswith("_"):  # such as _SUCCESS
            return []
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.as_posix()))


def zipped_table(source: Any) -> Member | None:
    """The one file of a zip such as test.csv.zip, if that is a table."""
    files = members(source) if is_zip(source) else []
    return files[0] if len(files) == 1 and is_table(files[0].path) else None


def read_table(source: Any, columns: Columns) -> Table:
    """The table at a path, on standard input ("-") or in a DataFrame. It has at least one row."""
    if files := shards(source):
        check_size(sum(file.stat().st_size for file in files), TABLE_LIMIT, display_name(source))
    return Table.join(table_parts(source, columns))


def table_parts(source: Any, columns: Columns) -> Iterator[Table]:
    """The same table a part at a time, or that of a folder of `shards`. No part is empty."""
    source = zipped_table(source) or source
    if isinstance(source, Member):
        name, parts = source.name, _file_parts(source, columns)
    elif is_frame(source):
        name, parts = _FRAME, from_frame(source, _FRAME)
    elif isinstance(source, str | os.PathLike):
        files = shards(source)
        name = display_name(source)
        parts = _shard_parts(files, name, columns) if files else _file_parts(source, columns)
    else:
        raise SamehandError(
            f"Cannot read a table from a {type(source).__name__}.\nPass a path or a DataFrame."
        )
    before = 0
    for part in parts:
        part.before, before = before, before + len(part.rows)
        if part.rows:
            yield part
    if not before:
        raise SamehandError(f"{name}: the table has no rows.\nIt needs a header and at least one row.")


def _file_parts(path: PathLike | Member, columns: Columns) -> Iterator[Table]:
    name = path.name if isinstance(path, Member) else display_name(path)
    suffix = Path(name).suffix.lower()
    with path.copied() if isinstance(path, Member) else opened(path, TABLE_LIMIT) as file:
        if suffix in _OTHER_SPREADSHEETS:
            raise SamehandError(f"{name}: samehand does not read {suffix} files.\nSave it as .xlsx or .csv.")
        start = file.read(MEGABYTE)
        file.seek(0)
        by_content = next((kind for mark, kind in _SIGNATURES.items() if re.match(mark, start)), "delimited")
        kind = (FORMATS | _READ_ONLY).get(suffix, by_content)
        yield from import_module(f"{__name__}.{kind}").read(file, name, columns)


def _shard_parts(files: list[Path], name: str, columns: Columns) -> Iterator[Table]:
    """Rows are numbered through the whole folder."""
    headers: list[str] = []
    last = 0
    for done, file in enumerate(files):
        earlier = last
        for part in _file_parts(file, columns):
            headers = headers or part.headers
            if part.headers != headers:
                raise SamehandError(
                    f"{part.name}: its columns are not those of the shards before it.\n"
                    "Give every shard the same columns, in the same order."
                )
            part.name, part.share = name, (done + part.share) / len(files)
            part.rows = [earlier + row for row in part.rows]
            last = max([last, *part.rows[-1:]])
            yield part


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
    write_parts(path, [columns], inputs=inputs)


def write_parts(
    path: PathLike, parts: Iterable[Mapping[str, Iterable[Any]]], *, inputs: Iterable[PathLike] = ()
) -> None:
    """`write_table`, some rows at a time. Nothing is written unless every part arrives."""
    check_table_output(path, inputs)
    plain = ({header: _plain(values) for header, values in part.items()} for part in parts)
    kind = FORMATS.get(Path(path).suffix.lower(), "delimited")
    name = STANDARD_OUTPUT if is_standard_stream(path) else display_name(path)
    with standard_output() if is_standard_stream(path) else replacing_file(path) as stream:
        import_module(f"{__name__}.{kind}").write(stream, plain, name)


def _plain(values: Iterable[Any]) -> Any:
    """Python's own values for NumPy's, and None for NaN. A column of vectors stays an array."""
    if getattr(values, "ndim", 1) == 2:
        return values
    plain = (
        values.tolist()
        if hasattr(values, "tolist")
        else (v.item() if hasattr(v, "item") else v for v in values)
    )
    return [None if value != value else value for value in plain]
