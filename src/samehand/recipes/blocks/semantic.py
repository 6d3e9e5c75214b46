"""Features from two sentence vectors."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.preprocessing import normalize

from samehand.array_types import Doubles
from samehand.recipes.base import TextPairs, passages
from samehand.recipes.blocks.block import Block, absolute_differences, cosines
from samehand.recipes.neural.embeddings import Embedder
from samehand.recipes.neural.pretrained import MPNET


class _Embedded(Block):
    encoder: str = MPNET
    device: str = ""

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.embedder_ = Embedder(self.encoder, self.device).fit()
        self.size_ = self.embedder_.transform(X[0]).shape[1]
        return self

    def _vectors(self, X: TextPairs) -> Any:
        return self.embedder_.transform(passages(X)).astype(float)


class Cosine(_Embedded):
    def transform(self, X: TextPairs) -> Doubles:
        return cosines(self._vectors(X))[:, None]

    def names(self) -> list[str]:
        return ["embedding cosine"]


class Similarities(_Embedded):
    """On the vectors as pooled: at length 1, three of the four would be one number."""

    def transform(self, X: TextPairs) -> Doubles:
        vectors = self._vectors(X)
        apart, dot = absolute_differences(vectors), (vectors[::2] * vectors[1::2]).sum(1)
        return np.column_stack([cosines(vectors), dot, np.linalg.norm(apart, axis=1), apart.sum(1)])

    def names(self) -> list[str]:
        return [f"embedding {name}" for name in ("cosine", "dot product", "Euclidean", "Manhattan")]


class Difference(_Embedded):
    scaled: ClassVar[bool] = False

    def transform(self, X: TextPairs) -> Doubles:
        return absolute_differences(normalize(self._vectors(X)))

    def names(self) -> list[str]:
        return [f"embedding difference {at}" for at in range(self.size_)]


class Product(_Embedded):
    scaled: ClassVar[bool] = False

    def transform(self, X: TextPairs) -> Doubles:
        unit = normalize(self._vectors(X))
        return unit[::2] * unit[1::2]

    def names(self) -> list[str]:
        return [f"embedding product {at}" for at in range(self.size_)]
