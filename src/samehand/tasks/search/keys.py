"""Vectors of bytes whose dot product is about the encoder's score of a pair, and the search among them."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.evidence.profiles import GAUGES, Profiles
from samehand.verifier.measurements import UNKNOWN_WORDS, Measurements
from samehand.verifier.model import Model

Keys = NDArray[np.int8]

# Indexes hold keys, so these belong to the format.
_SCALE = 64  # coordinates of style vectors seldom pass 2
_SPREAD = 12  # bytes that share a number too large for one
_LANGUAGE = 8  # bytes that keep English texts and others apart
_TOP = 127


def is_foreign(profiles: Profiles) -> NDArray[np.bool_]:
    return profiles.gauges[:, GAUGES.index("language")] > UNKNOWN_WORDS


def keys_of(profiles: Profiles, model: Model, *, queries: bool = False) -> Keys:
    """A query's key times a text's is their style score, times the trust in that text."""
    foreign, ones = is_foreign(profiles), np.ones(len(profiles))
    trust = np.where(
        foreign | queries, 1, model.calibration.trust(Measurements.between(profiles, profiles)).min((1, 2))
    )
    leaning = _spread(trust * profiles.leaning * _SCALE**2 / _TOP)
    present = np.outer(trust, np.full(_SPREAD, _TOP))
    columns = [
        trust[:, None] * profiles.style * _SCALE,
        *((present, leaning) if queries else (leaning, present)),
        np.outer(ones - 2 * foreign, np.full(_LANGUAGE, _TOP)),
    ]
    return np.rint(np.hstack(columns)).clip(-_TOP, _TOP).astype(np.int8)


def _spread(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """Whole numbers that add up to each total."""
    return np.floor((np.rint(totals)[:, None] + np.arange(_SPREAD)) / _SPREAD)


class Nearest:
    """Faiss's flat index. It is exact, and learns nothing from its keys that a removal would leave behind."""

    def __init__(self, parts: Iterable[Keys], count: int) -> None:
        import faiss

        parts = iter(parts)
        first = next(parts)
        width = first.shape[1]
        self._index: Any = faiss.IndexScalarQuantizer(
            width, faiss.ScalarQuantizer.QT_8bit_direct_signed, faiss.METRIC_INNER_PRODUCT
        )
        self._index.codes.resize(count * width)  # or it would grow by steps, to twice the size
        self._index.codes.resize(0)
        for keys in chain([first], parts):
            self._index.add_sa_codes(keys.view(np.uint8) ^ np.uint8(128))

    def rows(self, queries: Keys, count: int) -> NDArray[np.int64]:
        """For each query, the rows with the largest products, largest first."""
        return self._index.search(queries.astype(np.float32), min(count, self._index.ntotal))[1]
