"""DataFrames of pandas and polars, read without importing either."""

from typing import Any

from samehand.files.tables.table import Table, cell_of, from_columns


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and (hasattr(source, "iloc") or hasattr(source, "get_columns"))


def from_frame(frame: Any, name: str) -> Table:
    if hasattr(frame, "iloc"):
        if all(level is not None and level not in frame.columns for level in frame.index.names):
            frame = frame.reset_index()  # as after read_csv(..., index_col="ID")
        values = [column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items()]
    else:
        values = [column.to_list() for column in frame.get_columns()]
    cells = [[cell_of(value) for value in column] for column in values]
    return from_columns(name, [str(header) for header in frame.columns], cells, range(1, len(frame) + 1))
