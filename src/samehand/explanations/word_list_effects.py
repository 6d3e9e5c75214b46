"""Marks in pairs that word lists score: by taking each stretch out in turn, or in long texts, by word."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.any_language import Outline
from samehand.features.multilingual.frequent_words import WordLists
from samehand.text import Shape
from samehand.text.tokens import run_hashes
from samehand.verifier.pairs import PairFeatures, score_columns

MOST_TOKENS = 8_000  # in a pair; each stretch costs a whole comparison
_STRETCHES = 16  # on a side, at most
_SHORTEST = 6  # tokens
_WORDS, _USES = 6, 3  # that are marked in a longer pair: each way, and of each word on a side
_MARKED = 2  # on each side, each way


def stretch_effects(
    batch: TokenizedBatch, pair: PairFeatures, extractor: FeatureExtractor, weights: Doubles
) -> Doubles:
    """What the weighted scores lose without each of the strongest stretches, spread over its tokens."""
    effects, whole = np.zeros(len(batch.owners)), pair.scores[0]

    def loss(stretch: NDArray[np.intp]) -> float:
        ignored = batch.ignored.copy()
        ignored[stretch] = True
        rest = pair[np.zeros(1, np.intp)]
        rest.score_by_lists(replace(batch, ignored=ignored), extractor)
        return float(weights @ (whole - rest.scores[0]))

    for side in 0, 1:
        stretches = _stretches(np.flatnonzero(batch.kept & (batch.owners == side)), batch)
        losses = np.array([loss(stretch) for stretch in stretches])
        for sign in 1, -1:
            for at in np.argsort(-sign * losses)[: min(_MARKED, len(stretches) // 4)]:
                if sign * losses[at] > 0:
                    effects[stretches[at]] = losses[at] / len(stretches[at])
    return effects


def word_effects(batch: TokenizedBatch, pair: PairFeatures, lists: WordLists, weights: Doubles) -> Doubles:
    """The first uses of the words that add most to the cosine either way, each with its share of that."""
    outline, effects = Outline.of(batch, elide=bool(pair.is_foreign[0])), np.zeros(len(batch.owners))
    for found in lists.deviations(outline, pair.languages[:, 0]):
        score = "general_words" if lists.is_general[found.number] else "frequent_words"
        vectors, hashes = lists.vectors(found)[0], lists.hashes[found.number]
        parts = weights[score_columns(score)] * vectors.prod(0)
        order, keys = np.argsort(parts), run_hashes(outline.tokens.hashes, 1)
        for column in *order[:_WORDS], *order[-_WORDS:]:
            for side in np.flatnonzero(vectors[:, column] > 0):
                uses = outline.kept & (outline.owners == side) & (keys == hashes[column])
                effects[np.flatnonzero(~batch.one_sided)[uses][:_USES]] = parts[column] / max(uses.sum(), 1)
    return effects


def _stretches(places: NDArray[np.intp], batch: TokenizedBatch) -> list[NDArray[np.intp]]:
    """Of about equal length, each ending at a punctuation mark if one is near."""
    count = min(_STRETCHES, len(places) // _SHORTEST)
    cuts = np.linspace(0, len(places), count + 1).astype(np.intp)
    pauses = np.flatnonzero(batch.tokens.shapes[places] == Shape.MARK) + 1
    for at in range(1, count * bool(len(pauses))):
        nearest = pauses[np.abs(pauses - cuts[at]).argmin()]
        if abs(nearest - cuts[at]) < 0.4 * len(places) / count:
            cuts[at] = nearest
    return [places[first:stop] for first, stop in pairwise(cuts) if stop > first]
