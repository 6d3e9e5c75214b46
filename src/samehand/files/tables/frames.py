"""DataFrames of pandas and polars, read without importing either."""

from collections.abc import Iterator
from typing import Any

from samehand.files.tables.table import Table, cell_of, from_columns

_ROWS = 4_000  # in a part


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and (hasattr(source, "iloc") or hasattr(source, "get_columns"))


def from_frame(frame: Any, name: str) -> Iterator[Table]:
    is_pandas = hasattr(frame, "iloc")
    if is_pandas and all(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()  # as after read_csv(..., index_col="ID")
    headers = [str(header) for header in frame.columns]
    for first in range(0, len(frame), _ROWS):
        if is_pandas:
            columns = (column for _, column in frame.iloc[first : first + _ROWS].items())
            values = [column.astype(object).where(column.notna(), None).tolist() for column in columns]
        else:
            values = [column.to_list() for column in frame.slice(first, _ROWS).get_columns()]
        stop = min(first + _ROWS, len(frame))
        part = from_columns(
            name, headers, [list(map(cell_of, column)) for column in values], range(first + 1, stop + 1)
        )
        part.share, part.is_frame = stop / len(frame), True
        yield part
