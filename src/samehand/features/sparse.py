"""Sparse rows of counts, one a text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def count_rows(rows: NDArray[np.intp], columns: NDArray[np.intp], shape: tuple[int, int]) -> csr_array:
    """How often each row has each column. One sort of both together is quicker than SciPy's row by row."""
    bits = shape[1].bit_length()
    keys = rows << bits | columns
    cells, counts = np.unique(keys.astype(np.int32) if shape[0] << bits < 2**31 else keys, return_counts=True)
    bounds = np.searchsorted(cells, np.arange(shape[0] + 1) << bits)
    return csr_array((counts.astype(np.float32), cells & (2**bits - 1), bounds), shape=shape)


def over_rows(
    operation: np.ufunc, values: NDArray[np.float32], bounds: NDArray[np.intp]
) -> NDArray[np.float32]:
    """The sum or the maximum of each row's values; 0 for an empty row."""
    result = np.zeros(len(bounds) - 1, np.float32)
    filled = np.flatnonzero(np.diff(bounds))
    result[filled] = operation.reduceat(values, bounds[filled])
    return result


def run_starts(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where each run of equal values begins."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


@dataclass(frozen=True)
class Cells:
    """The counts of each part of each row, sorted by row, then column, then part."""

    parts: NDArray[np.intp]
    columns: NDArray[np.int32]
    counts: NDArray[np.float32]
    starts: NDArray[np.bool_]  # of each row's run of one column
    bounds: NDArray[np.intp]  # of the rows
    width: int

    def summed(self, values: NDArray[np.float32]) -> csr_array:
        """A value for each cell, added up over each row's parts."""
        firsts = np.flatnonzero(self.starts)
        sums = np.add.reduceat(values, firsts) if len(firsts) else values
        bounds = np.searchsorted(firsts, self.bounds).astype(np.int32)
        table = csr_array((sums, self.columns.take(firsts), bounds), (len(bounds) - 1, self.width))
        table.has_canonical_format = True
        return table


def count_cells(
    parts: NDArray[np.intp], columns: NDArray[np.intp], rows: NDArray[np.intp], width: int
) -> Cells:
    """Count uses by their part and column, in one sort. `rows` gives each part's row, in order."""
    firsts = np.searchsorted(rows, np.arange(rows[-1] + 1))
    steps = np.arange(len(rows)) - firsts[rows]
    low = int(steps.max()).bit_length()
    high = low + width.bit_length()
    kind: Any = np.int32 if len(firsts) << high < 2**31 else np.int64
    keys: NDArray[Any] = (rows << high | steps).astype(kind).take(parts)
    keys |= columns.astype(kind) << low
    keys.sort()
    at = np.flatnonzero(run_starts(keys))
    counts, keys = np.diff(at, append=len(keys)).astype(np.float32), keys.take(at)
    bounds = np.searchsorted(keys, (np.arange(len(firsts) + 1) << high).astype(kind))
    cells = keys >> low
    return Cells(
        parts=np.repeat(firsts, np.diff(bounds)) + (keys & (1 << low) - 1),
        columns=(cells & (1 << high - low) - 1).astype(np.int32, copy=False),
        counts=counts,
        starts=run_starts(cells),
        bounds=bounds,
        width=width,
    )
