"""Counts of tokens, tags, marks, names and morphological features."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction import DictVectorizer

from samehand.array_types import Doubles
from samehand.recipes.base import TextPairs, passages
from samehand.recipes.blocks.block import Block, absolute_differences, cosines
from samehand.recipes.nlp.splitting import split_tokens
from samehand.recipes.nlp.tagging import tag

COUNTED: dict[str, Callable[[str], Iterable[str]]] = {
    "tokens": lambda text: split_tokens(text.lower()),
    "token-bigrams": lambda text: map(" ".join, pairwise(split_tokens(text.lower()))),
    "pos": lambda text: (token.pos for token in tag(text)),
    "pos-bigrams": lambda text: map(" ".join, pairwise(token.pos for token in tag(text))),
    "punctuation": lambda text: (token for token in split_tokens(text) if not token[-1].isalnum()),
    "names": lambda text: (token.word for token in tag(text) if token.pos == "PROPN"),
    "morphology": lambda text: (one for token in tag(text) for one in token.morphology.split("|") if one),
}


class Counts(Block):
    """The cosine of the counts of one kind, and the differences in their total and the commonest items."""

    kind: str = "tokens"
    per_word: bool = True
    size: int = 20

    def fit(self, X: TextPairs, y: object = None) -> Self:
        totals = Counter(item for text in passages(X) for item in COUNTED[self.kind](text))
        self.commonest_ = sorted(totals, key=lambda item: (-totals[item], item))[: self.size]
        return self

    def transform(self, X: TextPairs) -> Doubles:
        texts = passages(X)
        counts = [Counter(COUNTED[self.kind](text)) for text in texts]
        table = np.array(
            [[counter.total(), *(counter[item] for item in self.commonest_)] for counter in counts], float
        )
        if self.per_word:
            table /= [[max(len(text.split()), 1)] for text in texts]
        # A vocabulary of this batch's own, since the names that a pair shares are seldom in the training set.
        everything: Any = DictVectorizer().fit_transform([{"": 0, **counter} for counter in counts])
        return np.column_stack([cosines(everything), absolute_differences(table)])

    def names(self) -> list[str]:
        return [f"{self.kind} {item}" for item in ["cosine", "total", *map(repr, self.commonest_)]]
