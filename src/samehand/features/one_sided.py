"""Find what only one side of a pair has kept or gained, so that only what survives in both is compared.

No kind of edition or tool is named here. A mark, figures or letter case is one-sided when one side uses it
throughout and the other all but never.
"""

import numpy as np
from numpy.typing import NDArray

from samehand.features.lexicon import Lexicon
from samehand.text import Shape, Tokens

# Chosen on the calibration authors, so that unchanged pairs lose least.
_LEAST_USES = 12  # that one side has, and that the other would have at the same rate
_LEAST_RATE = 0.01  # of a side's tokens
_TRACE = 0.03  # of the expected uses, which still counts as none


def caseless_sides(tokens: Tokens, sides: NDArray[np.intp], size: int, *, paired: bool) -> NDArray[np.bool_]:
    """Sides all in capitals, and both sides of a pair in which one has a single letter case."""
    cells = (sides * len(Shape) + tokens.shapes)[tokens.is_word]  # what follows an apostrophe shows no case
    counts = np.bincount(cells, minlength=size * len(Shape)).reshape(size, -1)
    small, large = counts[:, Shape.LOWER], counts[:, Shape.TITLE] + counts[:, Shape.CAPITALS]
    caseless = (large >= _LEAST_USES) & (small <= _TRACE * large)
    if not paired:
        return caseless
    return np.repeat(caseless.reshape(-1, 2).any(1) | _one_sided(large[:, None], small + large)[:, 0], 2)


def one_sided_marks(
    symbols: NDArray[np.int32], sides: NDArray[np.intp], size: int, lexicon: Lexicon
) -> NDArray[np.bool_]:
    """The marks and numbers of every kind that one side of their pair lacks. Gaps do not count."""
    kinds = lexicon.surface_kinds.take(symbols)
    width = int(lexicon.surface_kinds.max()) + 1
    cells = sides * width + kinds
    counts = np.bincount(cells, minlength=size * width).reshape(size, width)
    totals, words, counts = counts[:, 1:].sum(1), counts[:, 1], counts[:, 2:]
    # A side with no marks at all lacks the seldom used ones too.
    is_mark = np.arange(width - 2) > 0
    bare = _one_sided(counts[:, is_mark].sum(1, keepdims=True), totals)
    lacking = _one_sided(counts, totals) | bare & is_mark
    # With more of these than words, a side is code or a table, and must not be made to pass for prose.
    lost = (counts * np.repeat(lacking, 2, axis=0)).sum(1)
    lacking[(lost > words).reshape(-1, 2).any(1)] = False
    if not lacking.any():
        return np.zeros(len(symbols), bool)
    return np.repeat(np.pad(lacking, ((0, 0), (2, 0))), 2, axis=0).take(cells)


def _one_sided(counts: NDArray[np.int64], totals: NDArray[np.int64]) -> NDArray[np.bool_]:
    """(pairs, kinds), from counts of each kind on each side."""
    counts, totals = counts.reshape(len(counts) // 2, 2, -1), np.maximum(totals, 1).reshape(-1, 2, 1)
    rates = counts / totals
    expected = rates * totals[:, ::-1]
    plenty = (np.minimum(counts, expected) >= _LEAST_USES) & (rates >= _LEAST_RATE)
    return np.asarray((plenty & (counts[:, ::-1] <= _TRACE * expected)).any(1))
