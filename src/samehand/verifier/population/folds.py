"""Backgrounds that some of a population's authors had no part in.

Features, their means and their scales all fit the authors whom they were taken from, so two outsiders look
more alike than two of those authors do. With a dozen authors that calls up to a tenth of strangers the same.
So an author's own texts are only ever scored against a background that was fitted without them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Indices
from samehand.features.chunk_features import ChunkFeatures
from samehand.verifier.population.background import Background

_FOLDS = 5
_PAIRS = 30  # of authors who share a fold; a few authors are dealt again until there are so many
_MOST_FOLDS = 12


@dataclass(frozen=True)
class Folds:
    held: NDArray[np.bool_]  # (folds, authors): who is left out of each

    @classmethod
    def deal(cls, tried: NDArray[np.bool_], rng: np.random.Generator) -> Folds:
        """Every author is in a fold. Those who are to be `tried` are with at least one other such."""
        first, rest = np.flatnonzero(tried), np.flatnonzero(~tried)
        size = max(round(len(tried) / _FOLDS), 2)
        count = min(max(len(first) // size, 2), len(first) // 2)
        groups: list[Indices] = []
        while (
            sum(len(group) * (len(group) - 1) for group in groups) < 2 * _PAIRS and len(groups) < _MOST_FOLDS
        ):
            groups += np.array_split(rng.permutation(first), count)
        groups += np.array_split(rest, -(-len(rest) // size)) if len(rest) else []
        return cls(np.unique([np.isin(np.arange(len(tried)), group) for group in groups], axis=0))

    def covering(self, left_out: NDArray[np.bool_], first: NDArray[np.bool_]) -> Indices:
        """For each row, the fold that holds most of the `first` and then of the others; -1 if it has none."""
        counts = (left_out + left_out.shape[1] * first) @ self.held.T
        return np.where(counts.any(1), counts.argmax(1), -1)

    def background(self, fold: int, whole: Background, chunks: ChunkFeatures) -> Background:
        """From the whole population's, which is fold -1. It is fitted when first asked for."""
        if fold >= 0 and fold not in self._backgrounds:
            self._backgrounds[fold] = whole.without(self.held[fold], chunks, np.random.default_rng(fold))
        return self._backgrounds.get(fold, whole)

    @cached_property
    def _backgrounds(self) -> dict[int, Background]:
        return {}
