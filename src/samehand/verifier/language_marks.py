"""Marks for the language-independent path, found by taking each stretch out in turn."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.text import Shape
from samehand.verifier.calibration import Doubles
from samehand.verifier.pairs import PairFeatures

MOST_TOKENS = 8_000  # in a pair; each stretch costs a whole comparison
_STRETCHES = 16  # on a side, at most
_SHORTEST = 6  # tokens
_MARKED = 2  # on each side, each way


def stretch_effects(
    reading: TokenizedBatch, pair: PairFeatures, extractor: FeatureExtractor, weights: Doubles
) -> Doubles:
    """What the weighted scores lose without each of the strongest stretches, spread over its tokens."""
    effects, whole = np.zeros(len(reading.owners)), pair.scores[0]

    def loss(stretch: NDArray[np.intp]) -> float:
        ignored = reading.ignored.copy()
        ignored[stretch] = True
        rest = pair[np.zeros(1, np.intp)]
        rest.score_without_lexicon(replace(reading, ignored=ignored), extractor)
        return float(weights @ (whole - rest.scores[0]))

    for side in 0, 1:
        stretches = _stretches(np.flatnonzero(reading.kept & (reading.owners == side)), reading)
        losses = np.array([loss(stretch) for stretch in stretches])
        for sign in 1, -1:
            for at in np.argsort(-sign * losses)[: min(_MARKED, len(stretches) // 4)]:
                if sign * losses[at] > 0:
                    effects[stretches[at]] = losses[at] / len(stretches[at])
    return effects


def _stretches(places: NDArray[np.intp], reading: TokenizedBatch) -> list[NDArray[np.intp]]:
    """Of about equal length, each ending at a punctuation mark if one is near."""
    count = min(_STRETCHES, len(places) // _SHORTEST)
    cuts = np.linspace(0, len(places), count + 1).astype(np.intp)
    pauses = np.flatnonzero(reading.tokens.shapes[places] == Shape.MARK) + 1
    for at in range(1, count * bool(len(pauses))):
        nearest = pauses[np.abs(pauses - cuts[at]).argmin()]
        if abs(nearest - cuts[at]) < 0.4 * len(places) / count:
            cuts[at] = nearest
    return [places[first:stop] for first, stop in pairwise(cuts) if stop > first]
