"""The first two principal components of a table of z-scores, which are those of its correlation matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from samehand.array_types import Doubles


@dataclass(frozen=True, eq=False)
class PrincipalComponents:
    features: tuple[str, ...] = field(repr=False)
    scores: Doubles = field(repr=False)  # one row a text, as `x` from R's prcomp
    loadings: Doubles = field(repr=False)  # one row a feature, as its `rotation`
    explained: tuple[float, ...]  # each component's share of the variance

    @classmethod
    def of(cls, z_scores: Doubles, features: Sequence[str]) -> PrincipalComponents:
        _, singular, axes = np.linalg.svd(z_scores, full_matrices=False)
        # Two texts, or one feature, have no second component. It is then all zeros.
        rank = np.count_nonzero(singular[:2] > 1e-9)
        loadings = np.zeros((len(features), 2))
        loadings[:, :rank] = axes[:rank].T
        # A component's sign is arbitrary. This makes it the same on every machine.
        loadings *= np.sign(loadings[np.abs(loadings).round(9).argmax(0), [0, 1]])
        scores = z_scores @ loadings
        explained = (scores**2).sum(0) / max((singular**2).sum(), 1e-12)
        return cls(tuple(features), scores, loadings, tuple(explained.tolist()))

    def extremes(self, component: int, count: int) -> list[int]:
        """The features with the `count` highest loadings on component 0 or 1, and then the lowest."""
        order = np.argsort(-self.loadings[:, component].round(9), kind="stable").tolist()
        return order if len(order) <= 2 * count else order[:count] + order[-count:]

    def table(self) -> dict[str, Sequence[Any]]:
        """The columns of `cluster --loadings`."""
        first, second = self.loadings.T.round(6).tolist()
        return {"feature": self.features, "PC1": first, "PC2": second}
