"""Parquet."""

import io
from collections.abc import Mapping
from typing import BinaryIO

import polars as pl

from samehand.errors import SamehandError
from samehand.files.columns import Columns
from samehand.files.inputs import TABLE_LIMIT, check_size
from samehand.files.tables.frames import from_frame
from samehand.files.tables.table import Table

# About what Python spends on an empty cell. A few kilobytes of Parquet can declare a billion rows.
_BYTES_PER_CELL = 16


def read(data: bytes, name: str, columns: Columns) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        size = scan.select(pl.len()).collect().item() * len(scan.collect_schema()) * _BYTES_PER_CELL
        check_size(size, TABLE_LIMIT, name, " when unpacked")
        frame = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise SamehandError(
            f"{name}: not a readable Parquet file ({cause}).\nExport or copy it again."
        ) from error
    lengths = (column.str.len_bytes().cast(pl.Int64).sum() for column in frame if column.dtype == pl.String)
    check_size(int(sum(lengths)), TABLE_LIMIT, name, " when unpacked")
    return from_frame(frame, name)


def write(stream: BinaryIO, columns: Mapping[str, list[object]], name: str) -> None:
    # Through memory, so that a full disk is Python's OSError and not an error of polars' own.
    packed = io.BytesIO()
    pl.DataFrame(dict(columns), strict=False).write_parquet(packed)
    stream.write(packed.getbuffer())
