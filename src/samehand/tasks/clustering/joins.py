"""At each join of a tree, the evidence that both of its branches have one author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.progress import Progress
from samehand.tasks.clustering.tree import Tree
from samehand.tasks.ratios import ratios
from samehand.tasks.texts import evenly, sample
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model

FEATURES = ("ratio", "standing", "tightness", "isolation", "branch size", "texts", "offset")
_WORDS = 3000
_LARGE = 12  # texts; the weights were fitted to no larger groups, and are not stretched past them
_RELUCTANCE = 0.5  # in log10: with no collection to go by, a slight leaning is too little to group two texts


@dataclass(frozen=True)
class Joins:
    """One row a join."""

    alone: Doubles  # the verifier's own natural log odds
    features: Doubles
    trust: Doubles

    @classmethod
    def of(
        cls, tree: Tree, distances: Doubles, texts: Sequence[str], model: Model, progress: Progress
    ) -> Joins:
        """The verifier compares single texts: branches of mixed authors would agree, by averaging out."""
        crossing = [
            (join, *pair)
            for join, (left, right) in enumerate(tree.children)
            for pair in _typical_pairs(tree.members[left], tree.members[right], distances)
        ]
        sides, joins = [sample([text], _WORDS) for text in texts], [join for join, *_ in crossing]
        found = ratios([(sides[first], sides[second]) for _, first, second in crossing], model, progress)
        cautious, plain, trust = (
            np.bincount(joins, values) / np.bincount(joins)
            for values in (found.cautious, found.plain * found.trust, found.trust)
        )
        # A few texts are no cohort: two of them are bound to be nearest.
        many = max(tree.size - 3, 0) / (tree.size + 1)
        features = many * np.column_stack([plain, shape_features(tree, distances)])
        return cls(np.log(10) * (1 - many) * (cautious - _RELUCTANCE), features, trust)

    def gains(self, weights: Doubles) -> Doubles:
        """The natural log odds of one author."""
        return self.alone + self.features @ weights


def shape_features(tree: Tree, distances: Doubles) -> Doubles:
    """What the rest of the collection says of each join: the `FEATURES` after the ratio."""
    size = tree.size
    others = distances[~np.eye(size, dtype=bool)].reshape(size, -1)
    middle = np.median(others, 1)
    spread = np.median(np.abs(others - middle[:, None])) * 1.48 + 1e-6
    nearness = ((middle + middle[:, None]) / 2 - distances) / spread
    np.fill_diagonal(nearness, 0)

    rows, inner = [], np.full(2 * size - 1, np.nan)
    for node, (left, right) in enumerate(tree.children, size):
        here, there = tree.members[left], tree.members[right]
        inner[node] = across = nearness[np.ix_(here, there)].mean()
        within = inner[[left, right]]
        outside = np.delete(nearness[here + there].mean(0), here + there)
        rows.append(
            [
                np.arcsinh(across / 2),
                0.0 if np.isnan(within).all() else np.arcsinh(across - np.nanmin(within)),
                np.arcsinh(across - np.sort(outside)[-2:].mean()) if len(outside) else 0.0,
                np.log(min(len(here + there), _LARGE)),
                np.log(min(size, 4 * _LARGE)),
                1.0,
            ]
        )
    return np.array(rows)


def _typical_pairs(here: list[int], there: list[int], distances: Doubles) -> list[tuple[int, int]]:
    """A near pair across a join and a far one: the quartiles, which the texts' order cannot change."""
    order = np.argsort(distances[np.ix_(here, there)], axis=None, kind="stable")
    return [(here[order[at] // len(there)], there[order[at] % len(there)]) for at in evenly(len(order), 2)]
