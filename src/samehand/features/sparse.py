"""Sparse rows of counts, one a text."""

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
