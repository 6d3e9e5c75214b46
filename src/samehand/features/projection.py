"""Directions for nuisance attribute projection (Solomonoff, Campbell and Boardman, 2005)."""

import numpy as np
from scipy.linalg import eigh

from samehand.features.encoder import Floats, unit

_ROWS_AN_AXIS = 10


def principal_axes(rows: Floats, most: int) -> Floats:
    """The first so many, of unit length; or zeros for those that so few rows or columns cannot spare."""
    axes, count = np.zeros((most, rows.shape[1]), np.float32), min(most, min(rows.shape) // _ROWS_AN_AXIS)
    if count:
        axes[:count] = unit(
            eigh(rows @ rows.T, subset_by_index=(len(rows) - count, len(rows) - 1))[1].T @ rows
        )
    return axes
