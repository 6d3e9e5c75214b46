"""Operations on rows of dense vectors."""

import numpy as np

from samehand.array_types import Floats

_ROWS_AN_AXIS = 10


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def principal_axes(rows: Floats, most: int) -> Floats:
    """The first so many, of unit length; or zeros for those that so few rows or columns cannot spare."""
    from scipy.linalg import eigh  # slow to import, and only fitting needs it

    axes, count = np.zeros((most, rows.shape[1]), np.float32), min(most, min(rows.shape) // _ROWS_AN_AXIS)
    if count:
        axes[:count] = unit(
            eigh(rows @ rows.T, subset_by_index=(len(rows) - count, len(rows) - 1))[1].T @ rows
        )
    return axes
