"""Calibrations of formats 1 and 2, as format 3 has them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.features.extractor import SCORES

Arrays = dict[str, NDArray[Any]]

_UNFITTED_CAUTION = 0.9  # `caution` where no user's labels had lowered it


def is_old(calibration: Arrays) -> bool:
    return "ordinary.weights" in calibration


def migrated(old: Arrays, shipped: Arrays) -> Arrays:
    """Its own weights, bounds and ranges, under the limits of the shipped calibration for its languages.

    The distance scores get no weight. The record of trials goes, as their ratios would now be other ones.
    """
    added = (0, 0), (0, len(SCORES) - old["ordinary.weights"].shape[1])
    return {
        **{name: value for name, value in shipped.items() if name.startswith("limits.")},
        **{name: value for name, value in old.items() if name.startswith("writers.")},
        **{name: old[name] for name in ("bounds", "edges", "ramps", "overlap")},
        "regression.weights": np.pad(old["ordinary.weights"], added),
        "regression.centres": np.pad(old["ordinary.centres"], added),
        "regression.offsets": old["ordinary.offsets"],
        "labelled": (1 - old["caution"] / _UNFITTED_CAUTION).clip(0, 1),
    }
