"""A recurrent network over tokens, or a small transformer over sentence vectors, beside feature blocks."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.preprocessing import normalize

from samehand.array_types import Doubles, Integers
from samehand.recipes.base import Estimator, TextPairs, passages
from samehand.recipes.blocks.block import Block, FeatureTable
from samehand.recipes.extras import require
from samehand.recipes.neural.embeddings import Embedder
from samehand.recipes.nlp.splitting import split_sentences, split_tokens

_VOCABULARY = 1000


class SequenceNetwork(Estimator):
    kind: Literal["recurrent", "transformer"]
    blocks: Sequence[Block]
    embedder: Embedder
    hidden: tuple[int, ...] = (16, 8)
    epochs: int = 40
    rate: float = 3e-3
    validation: float = 0.1
    steps: int = 200  # the tokens or sentences read of each passage
    device: str = ""
    seed: int = 0

    def fit(self, X: TextPairs, y: Integers) -> Self:
        require("torch")
        from samehand.recipes.neural.sequences import train_siamese

        if self.kind == "recurrent":
            counts = Counter(token for text in passages(X) for token in split_tokens(text.lower()))
            self.vocabulary_ = [token for token, _ in counts.most_common(_VOCABULARY)]
        else:
            self.embedder.fit()
        sequences, self.table_ = self._sequences(X), FeatureTable(self.blocks).fit(X)
        self.inputs_: int = _VOCABULARY + 1 if self.kind == "recurrent" else sequences[0].shape[1]
        self.weights_: dict[str, NDArray[Any]]
        self.weights_, self.losses_ = train_siamese(self, sequences, self._features(X), y)
        return self

    def decision_function(self, X: TextPairs) -> Doubles:
        require("torch")
        from samehand.recipes.neural.sequences import run_siamese

        return run_siamese(self, self._sequences(X), self._features(X))

    def _features(self, X: TextPairs) -> Doubles:
        features = self.table_.transform(X)
        return features.toarray() if issparse(features) else features

    def _sequences(self, X: TextPairs) -> list[NDArray[Any]]:
        if self.kind == "recurrent":
            numbers = {token: at for at, token in enumerate(self.vocabulary_, 1)}
            tokens = (split_tokens(text.lower())[: self.steps] for text in passages(X))
            return [
                np.array([numbers.get(token, 0) for token in text_tokens] or [0], np.int64)
                for text_tokens in tokens
            ]
        sentences = [split_sentences(text)[: self.steps] for text in passages(X)]
        vectors = normalize(
            self.embedder.transform([one for text_sentences in sentences for one in text_sentences])
        )
        return np.split(vectors * vectors.shape[1] ** 0.5, np.cumsum(list(map(len, sentences)))[:-1])
