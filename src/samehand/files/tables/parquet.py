"""Parquet."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile, ParquetWriter

from samehand.errors import SamehandError
from samehand.files.inputs import MEGABYTE, TABLE_LIMIT, check_size
from samehand.files.parts import ITEM, in_parts
from samehand.files.tables.columns import Columns
from samehand.files.tables.table import Part, Table, cell_of, from_columns

# About what Python spends on an empty cell. A few kilobytes of Parquet can declare a billion rows.
_BYTES_PER_CELL = 16
_MOST_ROWS = 512  # unpacked at once


def read(file: IO[bytes], name: str, columns: Columns) -> Iterator[Table]:
    try:
        parquet = ParquetFile(file, buffer_size=MEGABYTE, pre_buffer=False)
        about, headers = parquet.metadata, parquet.schema_arrow.names
        check_size(about.num_rows * len(headers) * _BYTES_PER_CELL, TABLE_LIMIT, name, " when unpacked")
        declared = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        rows = min(about.num_rows * MEGABYTE // 4 // max(declared, 1) + 1, _MOST_ROWS)
        done = unpacked = 0
        batches = parquet.iter_batches(rows, use_threads=False)
        for part in in_parts(batches, lambda batch: batch.nbytes + ITEM * len(batch)):
            table = pa.Table.from_batches(part)
            unpacked += table.nbytes
            check_size(unpacked, TABLE_LIMIT, name, " when unpacked")
            cells = [list(map(cell_of, _values(column))) for column in table.columns]
            read = from_columns(name, headers, cells, range(done + 1, done + len(table) + 1))
            done += len(table)
            read.share = done / about.num_rows
            yield read
    except SamehandError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SamehandError(
            f"{name}: not a readable Parquet file ({cause}).\nExport or copy it again."
        ) from error


def _values(column: Any) -> list[object]:
    # Python has no type for a time in nanoseconds.
    return (column.cast(pa.string()) if pa.types.is_temporal(column.type) else column).to_pylist()


def write(stream: IO[bytes], parts: Iterable[Part], name: str) -> None:
    with ExitStack() as writing:
        writer = None
        for part in parts:
            table = pa.table(
                {header: _column(values) for header, values in part.items()}, schema=writer and writer.schema
            )
            writer = writer or writing.enter_context(
                ParquetWriter(stream, table.schema, use_dictionary=False)
            )
            writer.write_table(table)


def _column(values: Any) -> Any:
    return (
        values
        if isinstance(values, list)
        else pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
    )
