"""Ten classic measures of a text's style."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from samehand.array_types import Doubles
from samehand.recipes.base import Estimator
from samehand.recipes.nlp.splitting import split_sentences, split_tokens

MEASURES = (
    "punctuation ratio",
    "digit ratio",
    "upper-case ratio",
    "stop-word ratio",
    "commas to full stops",
    "mean word length",
    "mean sentence length",
    "sentence length variance",
    "lexical diversity",
    "verbosity",
)


def style_measures(texts: Sequence[str]) -> Doubles:
    """One row a text, one column for each of the `MEASURES`."""
    return np.array([_measures(text) for text in texts]).reshape(-1, len(MEASURES))


def word_and_sentence_lengths(text: str) -> tuple[list[int], list[int]]:
    """Each word's characters, and each sentence's words."""
    words = [len(word) for word in split_tokens(text, marks=False)] or [0]
    return words, [len(sentence.split()) for sentence in split_sentences(text)]


class StyleMeasures(TransformerMixin, Estimator):
    """`style_measures` as a step of a pipeline, in logarithms, since most have long tails."""

    def fit(self, X: object, y: object = None) -> Self:
        return self

    def transform(self, X: Sequence[str]) -> Doubles:
        return np.log1p(style_measures(X))


@lru_cache(50_000)
def _measures(text: str) -> tuple[float, ...]:
    words = [word.lower() for word in split_tokens(text, marks=False)]
    letters, sentences = word_and_sentence_lengths(text)
    characters, count = max(len(text), 1), max(len(words), 1)
    return (
        sum(not (character.isalnum() or character.isspace()) for character in text) / characters,
        sum(map(str.isdigit, text)) / characters,
        sum(map(str.isupper, text)) / characters,
        sum(word in ENGLISH_STOP_WORDS for word in words) / count,
        text.count(",") / max(text.count("."), 1),
        float(np.mean(letters)),
        float(np.mean(sentences)),
        float(np.var(sentences)),
        len(set(words)) / count,
        len(words),
    )
