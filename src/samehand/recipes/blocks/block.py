"""A block of features, and several side by side."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin, clone
from sklearn.preprocessing import StandardScaler, normalize

from samehand.array_types import Doubles
from samehand.recipes.base import Estimator, TextPairs

_MOST_DEVIATIONS = 6  # a novel must not outvote every other feature by its length


class Block(TransformerMixin, Estimator):
    """Pairs to columns, which `names` names."""

    # Hundreds of columns that share a unit are left as they are: z-scores would raise their noise.
    scaled: ClassVar[bool] = True

    def fit(self, X: TextPairs, y: object = None) -> Self:
        return self

    def transform(self, X: TextPairs) -> Any:
        raise NotImplementedError

    def names(self) -> list[str]:
        raise NotImplementedError


class FeatureTable(Block):
    """Blocks side by side, the narrow ones as z-scores."""

    blocks: Sequence[Block]

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: TextPairs, y: object = None, **settings: object) -> Any:
        self.blocks_ = [clone(block).fit(X) for block in self.blocks]
        parts = [block.transform(X) for block in self.blocks_]
        self.scalers_ = [
            StandardScaler().fit(part) if block.scaled else None
            for block, part in zip(self.blocks_, parts, strict=True)
        ]
        return self._joined(parts)

    def transform(self, X: TextPairs) -> Any:
        return self._joined([block.transform(X) for block in self.blocks_])

    def names(self) -> list[str]:
        return [name for block in self.blocks_ for name in block.names()]

    def _joined(self, parts: list[Any]) -> Any:
        parts = [
            part if scaler is None else scaler.transform(part).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
            for scaler, part in zip(self.scalers_, parts, strict=True)
        ]
        if any(map(sparse.issparse, parts)):
            return sparse.hstack([sparse.csr_matrix(part) for part in parts], "csr", float)
        return np.hstack(parts, dtype=float)


def absolute_differences(values: Any) -> Doubles:
    """The absolute difference between the two sides, from rows in the order of `passages`."""
    values = np.asarray(values, float)
    return np.abs(values[::2] - values[1::2])


def cosines(vectors: Any) -> Doubles:
    """Between the two sides, from rows in the order of `passages`. It is 0 if a side is all zeros."""
    unit = normalize(vectors)
    products = unit[::2].multiply(unit[1::2]) if sparse.issparse(unit) else unit[::2] * unit[1::2]
    return np.asarray(products.sum(1), float).ravel()
