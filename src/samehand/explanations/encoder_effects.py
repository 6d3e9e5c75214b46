"""What each token of a pair does to its style scores: to first order, what they would lose without it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import SCORES, FeatureExtractor
from samehand.features.habits import Habits, HabitVectors, cut, patterns
from samehand.features.passages import Passages

Effects = NDArray[np.float64]

_STEP = 0.01  # of an encoding's length: small beside the head's bends, large beside float32's rounding
_CONTEXT = np.array([0.25, 0.5, 0.25])  # a feature belongs to the symbols that it sees, mostly the nearest


def token_effects(
    batch: TokenizedBatch, extractor: FeatureExtractor, weights: Mapping[str, float]
) -> Effects:
    """For each token of one pair, its effect on the weighted sum of the style and habits `SCORES`."""
    passages = batch.passages
    effects = _encoder_effects(passages, extractor, weights) + _habit_effects(passages, extractor, weights)
    by_token = np.zeros(len(batch.owners))
    by_token[batch.kept] = effects[batch.places]
    return by_token


def _encoder_effects(
    passages: Passages, extractor: FeatureExtractor, weights: Mapping[str, float]
) -> Effects:
    """An encoding is a mean over symbols, so a symbol moves it by its distance from that mean."""
    encodings, symbols = extractor.encodings(passages), extractor.lexicon.styles[passages.symbols]
    effects = np.zeros(len(symbols))
    for side, (start, stop) in enumerate(pairwise(passages.bounds)):
        side_symbols = symbols[start:stop]
        if not (present := side_symbols > 0).any():
            continue
        for which, branch in enumerate(extractor.branches):
            slope = _slope(encodings, passages.sizes, which, side, extractor, weights)
            context, alone = (
                (part - part[present].mean()) * present / present.sum()
                for part in branch.encoder.shares(side_symbols, slope)
            )
            effects[start:stop] += np.convolve(context, _CONTEXT)[1:-1] + alone
    return effects


def _slope(
    encodings: list[Floats],
    sizes: NDArray[np.int64],
    which: int,
    side: int,
    extractor: FeatureExtractor,
    weights: Mapping[str, float],
) -> Floats:
    """The gradient at one encoding of one side, by central differences through the model's own scoring."""
    size = encodings[which].shape[1]
    step = _STEP * max(float(np.linalg.norm(encodings[which][side])), 1e-6)
    blank = extractor.extract(TokenizedBatch.of([["."]], extractor.lexicon))[np.zeros(2 * size, np.intp)]
    features = []
    for scored in side, 1 - side:
        rows = [np.tile(encoding[scored], (2 * size, 1)) for encoding in encodings]
        if scored == side:
            rows[which] += step * np.concatenate([np.eye(size), -np.eye(size)], dtype=np.float32)
        direction, style, bias = extractor.styled(rows, np.full(2 * size, sizes[scored]))
        features.append(replace(blank, direction=direction, style=style, bias=bias))
    totals = features[0].scores(features[1]) @ np.array([weights[name] for name in SCORES])
    return ((totals[:size] - totals[size:]) / (2 * step)).astype(np.float32)


def _habit_effects(passages: Passages, extractor: FeatureExtractor, weights: Mapping[str, float]) -> Effects:
    """Each use of a pattern is shared equally among its symbols."""
    habits = extractor.habits
    places, keys = patterns(passages, extractor.lexicon)
    # Patterns come shortest first, and the places start again with each length.
    lengths = np.cumsum(np.diff(places, prepend=len(passages.symbols)) <= 0)
    found, columns = habits.table.find(keys)
    order = np.argsort(places[found], kind="stable")
    places, lengths, columns = places[found][order], lengths[found][order], columns[order]

    piece, firsts = cut(passages)
    bounds = np.searchsorted(piece[places], np.arange(firsts[-1] + 1))
    means, uses = _residuals(habits.extract(passages, places, columns), habits), np.zeros(len(places))
    for side, (first, stop) in enumerate(pairwise(firsts)):
        pieces = stop - first
        steadiness = 2 * means[side] * pieces / (pieces - 1)
        slope = (weights["habits"] * means[1 - side] - weights["plain_habits"] * steadiness) / pieces
        for start, end in pairwise(bounds[first : stop + 1]):
            uses[start:end] = _piece_effects(columns[start:end], slope, habits)

    effects = np.zeros(len(passages.symbols))
    for step in range(lengths.max(initial=0)):
        covers = lengths > step
        effects += np.bincount(places[covers] + step, (uses / lengths)[covers], len(effects))
    return effects


def _residuals(features: HabitVectors, habits: Habits) -> Floats:
    return features.means.toarray() - features.usual @ habits.genres.T


def _piece_effects(uses: NDArray[np.intp], slope: Floats, habits: Habits) -> Effects:
    """A piece is a unit vector of root counts, so a use counts for less the more often its pattern comes."""
    columns, which, counts = np.unique(uses, return_inverse=True, return_counts=True)
    weights, genres, slope = habits.weights[columns], habits.genres[columns], slope[columns]
    values = np.sqrt(counts) * weights
    left = values - genres @ (values @ genres)
    square = max(float(values @ left), 1e-6)
    gradient = (slope - left * (values @ slope) / square) / np.sqrt(square)
    return (gradient * weights * (np.sqrt(counts) - np.sqrt(counts - 1)))[which]
