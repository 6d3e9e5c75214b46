"""Features that need no model: lengths, shared words and style measures."""

from typing import Self

import numpy as np
from sklearn.preprocessing import StandardScaler

from samehand.array_types import Doubles
from samehand.recipes.base import TextPairs, passages
from samehand.recipes.blocks.block import Block, absolute_differences
from samehand.recipes.nlp.splitting import split_words
from samehand.recipes.style_measures import MEASURES, StyleMeasures, word_and_sentence_lengths


class Overlap(Block):
    def transform(self, X: TextPairs) -> Doubles:
        texts = passages(X)
        words = [split_words(text) for text in texts]
        sizes = absolute_differences(
            [(len(text_words), len(text)) for text_words, text in zip(words, texts, strict=True)]
        )
        shared = [
            len(set(first) & set(second)) for first, second in zip(words[::2], words[1::2], strict=True)
        ]
        return np.column_stack([sizes, shared])

    def names(self) -> list[str]:
        return ["word count difference", "character count difference", "shared words"]


class Lengths(Block):
    def transform(self, X: TextPairs) -> Doubles:
        sizes = np.array([sorted(map(len, pair)) for pair in X], float)
        return np.column_stack([sizes[:, 1] - sizes[:, 0], sizes[:, 0] / sizes[:, 1].clip(1)])

    def names(self) -> list[str]:
        return ["length difference", "length ratio"]


class Averages(Block):
    def transform(self, X: TextPairs) -> Doubles:
        lengths = map(word_and_sentence_lengths, passages(X))
        return absolute_differences(
            [[average(lengths) for lengths in both for average in (np.mean, np.median)] for both in lengths]
        )

    def names(self) -> list[str]:
        return [
            f"{how} {what} length difference" for what in ("word", "sentence") for how in ("mean", "median")
        ]


class Style(Block):
    """Differences in the ten style measures, or in so many tanh `units` over them.

    That layer's weights are drawn from the seed, and not trained.
    """

    units: int = 0
    seed: int = 0

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.scaler_ = StandardScaler().fit(StyleMeasures().transform(passages(X)))
        self.layer_ = np.random.default_rng(self.seed).normal(
            0, len(MEASURES) ** -0.5, (len(MEASURES), self.units)
        )
        return self

    def transform(self, X: TextPairs) -> Doubles:
        scores = self.scaler_.transform(StyleMeasures().transform(passages(X)))
        return absolute_differences(np.tanh(scores @ self.layer_) if self.units else scores)

    def names(self) -> list[str]:
        return [f"style unit {at}" for at in range(self.units)] or [f"{name} difference" for name in MEASURES]
