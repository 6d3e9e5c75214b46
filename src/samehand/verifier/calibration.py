"""From a pair's features to a likelihood ratio against one population of strangers.

A logistic regression gives the raw ratio. Similarity scores can be raised by anything that two texts share,
so the distance scores, which cannot, limit how far from 1 the ratio may go.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles
from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.records import TrialRecord, WriterRates

# Every table below has a row for each of these lengths in words, and is interpolated between them.
LENGTHS = np.array([20, 50, 120, 300, 1000, 3000])
CHANNELS = ("style", "habits", "distance", "topic", "lengths", "copied")
NOVELTY_FLAGS = ("short", *NOVELTY_FEATURES)
OVERLAP = 0.05  # a pair overlaps if this share of one side is copied
DECISIVE = 1.0  # the log10 ratio that a verdict needs, either way
LEAST_LIMIT = 0.12  # so that pairs which the distance does not support still keep their order
LIMIT_SHARPNESS = 25.0  # of the softplus above that floor

_NO_WORDS, _ENOUGH_WORDS = 5, 25
_CHANNEL_OF_SCORE = np.array([[channel == name for channel in CHANNELS] for name in SCORES.values()], float)
_TOPIC = CHANNELS.index("topic")


def by_length(words: NDArray[np.int64] | Doubles) -> Doubles:
    """How much of each row of a table applies at each length."""
    place = np.interp(np.log(np.maximum(words, 1)), np.log(LENGTHS), np.arange(len(LENGTHS)))
    return np.maximum(1 - np.abs(place[..., None] - np.arange(len(LENGTHS))), 0)


@dataclass(frozen=True)
class Ratios:
    """One row a pair."""

    parts: Doubles  # what each of the `CHANNELS` adds to the log10 ratio
    trust: Doubles  # (pairs, 2 sides, `NOVELTY_FLAGS`), from 1 (ordinary) to 0
    raw_llr: Doubles  # the regression's log10 ratio, before any limit
    bounded: NDArray[np.bool_]  # whether the ratio was held to what the validation supports

    @property
    def log10_lr(self) -> Doubles:
        return self.parts.sum(1)


@dataclass(frozen=True)
class Regression:
    """A linear function of the `SCORES` at each length, in log10."""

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
class Limits:
    """The size of log10 ratio that the distance scores support. They hold for any encoder."""

    same: Regression
    different: Regression

    def of(self, pairs: PairFeatures, raw_llr: Doubles) -> Doubles:
        support = np.where(raw_llr > 0, self.same.parts(pairs).sum(1), self.different.parts(pairs).sum(1))
        return as_limit(support)


@dataclass(frozen=True)
class Calibration:
    regression: Regression
    limits: Limits
    labelled: Doubles  # for each length, from 0 to 1: how far a user's labels stand in for the limits
    bounds: Doubles  # (lengths, 2): the largest log10 ratio for "different" and for "same"
    edges: Doubles  # (lengths, `NOVELTY_FEATURES`): where trust begins to fall
    ramps: Doubles  # how far past the edge no trust is left
    overlap: Doubles  # (1,): the log10 ratio of a pair's overlapping
    # For explanations only:
    writers: WriterRates | None = None
    trials: TrialRecord | None = None  # untrue, and so dropped, once any table above is changed

    @property
    def weighs_topic(self) -> bool:
        return bool((np.abs(self.regression.weights) @ _CHANNEL_OF_SCORE[:, _TOPIC]).any())

    def style_only(self) -> Calibration:
        """With no weight for topic or copied runs, whatever labels taught."""
        weights = self.regression.weights * (1 - _CHANNEL_OF_SCORE[:, _TOPIC])
        return replace(self, regression=replace(self.regression, weights=weights), overlap=np.zeros(1))

    def ratios(self, pairs: PairFeatures) -> Ratios:
        rows, trust, parts = by_length(pairs.length), self.trust(pairs), self.regression.parts(pairs)
        raw_llr = parts.sum(1)
        claim, limit = np.maximum(np.abs(raw_llr), 1e-12), self.limits.of(pairs, raw_llr)
        # Labels vouch for a leaning and for the weight of topic. A verdict on style still needs the distance.
        vouched = np.maximum(limit + np.maximum(np.sign(raw_llr) * parts[:, _TOPIC], 0), DECISIVE)
        limit += (rows @ self.labelled) * (vouched - limit)
        limited = np.sign(raw_llr) * soft_minimum(claim, limit)
        held = bounded(limited, pairs, self.bounds)
        parts *= (np.abs(held) / claim * trust.min((1, 2)))[:, None]
        parts[:, CHANNELS.index("copied")] = self.overlap * (pairs.copied >= OVERLAP)
        return Ratios(parts + 0.0, trust, raw_llr, np.abs(held) < 0.875 * np.abs(limited))

    def trust(self, pairs: PairFeatures) -> Doubles:
        rows = novelty_rows(pairs)
        edges, ramps = (np.einsum("psgl,lg->psg", rows, table) for table in (self.edges, self.ramps))
        enough = (pairs.words - _NO_WORDS) / (_ENOUGH_WORDS - _NO_WORDS)
        return np.dstack([enough, 1 - (pairs.novelty - edges) / ramps]).clip(0, 1)


def as_limit(support: Doubles) -> Doubles:
    return LEAST_LIMIT + np.logaddexp(0, LIMIT_SHARPNESS * support) / LIMIT_SHARPNESS


def bounded(log10_lr: Doubles, pairs: PairFeatures, bounds: Doubles) -> Doubles:
    bound = (by_length(pairs.length) @ bounds)[np.arange(len(pairs)), (log10_lr > 0).astype(int)]
    return np.sign(log10_lr) * soft_minimum(np.abs(log10_lr), bound)


def soft_minimum(size: Any, limit: Any) -> Any:
    """The last quarter bends towards the limit and never meets it, so that strong pairs keep their order.

    It takes NumPy's arrays or PyTorch's tensors.
    """
    room = limit / 4
    over = (size - 3 * room).clip(0, None)
    return size - over + over * room / (over + room + 1e-12)


def novelty_rows(pairs: PairFeatures) -> Doubles:
    """`by_length` for each feature: at its own side's length, or at the pair's for the one between them."""
    words = np.repeat(pairs.words[..., None], len(NOVELTY_FEATURES), axis=2).astype(float)
    words[..., NOVELTY_FEATURES.index("registers")] = pairs.length[:, None]
    return by_length(words)
