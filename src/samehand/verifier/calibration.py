"""From a pair's measurements to a likelihood ratio: weigh the scores, then hold back for every doubt."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.reference import Trials, Writers

Doubles = NDArray[np.float64]

# Every table below has a row for each of these lengths in words, and is interpolated between them.
LENGTHS = np.array([20, 50, 120, 300, 1000, 3000])
CHANNELS = ("style", "habits", "topic", "lengths", "copied")
NOVELTY_FLAGS = ("short", *NOVELTY_FEATURES)
OVERLAP = 0.05  # a pair overlaps if this share of one side is copied

_NO_WORDS, _ENOUGH_WORDS = 5, 25
_CHANNEL_OF_SCORE = np.array([[channel == own for channel in CHANNELS] for own in SCORES.values()], float)


def by_length(words: NDArray[np.int64] | Doubles) -> Doubles:
    """How much of each row of a table applies at each length."""
    place = np.interp(np.log(np.maximum(words, 1)), np.log(LENGTHS), np.arange(len(LENGTHS)))
    return np.maximum(1 - np.abs(place[..., None] - np.arange(len(LENGTHS))), 0)


@dataclass(frozen=True)
class Weighing:
    """One row a pair."""

    parts: Doubles  # what each of the `CHANNELS` adds to the log10 ratio
    trust: Doubles  # (pairs, 2 sides, `NOVELTY_FLAGS`), from 1 (no doubt) to 0
    raw_llr: Doubles  # the log10 ratio against ordinary strangers, before any bound or doubt
    bounded: NDArray[np.bool_]  # whether the ratio was held to what the validation supports

    @property
    def log10_lr(self) -> Doubles:
        return self.parts.sum(1)


@dataclass(frozen=True)
class Regression:
    """The log10 ratio against one population of strangers."""

    weights: Doubles  # (lengths, `SCORES`)
    centres: Doubles  # the value at which each score favours neither answer
    offsets: Doubles

    def parts(self, pairs: PairFeatures) -> Doubles:
        """What each of the `CHANNELS` adds."""
        rows = by_length(pairs.length)
        parts = ((rows @ self.weights) * (pairs.scores - rows @ self.centres)) @ _CHANNEL_OF_SCORE
        parts[:, CHANNELS.index("lengths")] += rows @ self.offsets
        return parts


@dataclass(frozen=True)
class Calibration:
    ordinary: Regression  # against strangers of one genre or thread
    close: Regression  # against those among them who write most like the author
    margins: Doubles  # for each length, how much the log10 ratio of strangers varies from genre to genre
    caution: Doubles  # how far a ratio moves towards the claim that survives both of those
    bounds: Doubles  # (lengths, 2): the largest log10 ratio for "different" and for "same"
    edges: Doubles  # (lengths, `NOVELTY_FEATURES`): where doubt begins
    ramps: Doubles  # how far past the edge no trust is left
    overlap: Doubles  # (1,): the log10 ratio of a pair's overlapping
    # For explanations only:
    writers: Writers | None = None
    trials: Trials | None = None  # untrue, and so dropped, once any table above is changed

    @property
    def weighs_topic(self) -> bool:
        weights = self.ordinary.weights, self.close.weights
        return bool((np.abs(weights) @ _CHANNEL_OF_SCORE[:, CHANNELS.index("topic")]).any())

    def weigh(self, pairs: PairFeatures) -> Weighing:
        rows, trust, parts = by_length(pairs.length), self.trust(pairs), self.ordinary.parts(pairs)
        total = parts.sum(1)
        claim = np.maximum(np.abs(total), 1e-12)
        # A pair cannot tell us its genre, nor whether its strangers would be ordinary ones or classmates.
        safest = np.where(total > 0, np.minimum(self.close.parts(pairs).sum(1), claim), claim)
        agreed = np.maximum(safest - rows @ self.margins, 0)
        size = claim + (rows @ self.caution) * (agreed - claim)

        # The last quarter bends towards the bound and never meets it, so that strong pairs keep their order.
        bound = (rows @ self.bounds)[np.arange(len(rows)), (total > 0).astype(int)]
        knee = 0.75 * bound
        over = np.maximum(size - knee, 0)
        held = np.minimum(size, knee) + over * (bound - knee) / (over + bound - knee + 1e-12)

        parts *= (held / claim * trust.min((1, 2)))[:, None]
        parts[:, CHANNELS.index("copied")] = self.overlap * (pairs.copied >= OVERLAP)
        return Weighing(parts + 0.0, trust, total, size > bound)

    def trust(self, pairs: PairFeatures) -> Doubles:
        rows = novelty_rows(pairs)
        edges, ramps = (np.einsum("psgl,lg->psg", rows, table) for table in (self.edges, self.ramps))
        enough = (pairs.words - _NO_WORDS) / (_ENOUGH_WORDS - _NO_WORDS)
        return np.dstack([enough, 1 - (pairs.novelty - edges) / ramps]).clip(0, 1)


def novelty_rows(pairs: PairFeatures) -> Doubles:
    """`by_length` for each gauge: at its own side's length, or at the pair's for the one between them."""
    words = np.repeat(pairs.words[..., None], len(NOVELTY_FEATURES), axis=2).astype(float)
    words[..., NOVELTY_FEATURES.index("registers")] = pairs.length[:, None]
    return by_length(words)
