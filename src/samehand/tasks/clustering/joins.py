"""At each join of a tree, the evidence that both of its branches have one author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.array_types import Doubles
from samehand.progress import Progress
from samehand.tasks.clustering.tree import Tree
from samehand.tasks.ratios import style_ratios
from samehand.tasks.texts import sample
from samehand.verifier.model import Model

FEATURES = ("ratio", "similarity", "isolation", "branch size", "texts", "offset")
_WORDS = 3000
_LARGEST = 12, 48  # texts in a branch and in a collection, to which the weights were fitted
_PRIOR = -0.5  # log10 odds: with no collection to go by, a slight leaning is too little to group two texts


@dataclass(frozen=True)
class Joins:
    """One row a join."""

    baseline: Doubles  # the natural log odds by the verifier alone, as far as the texts are few
    features: Doubles
    trust: Doubles

    @classmethod
    def of(
        cls, tree: Tree, distances: Doubles, texts: Sequence[str], model: Model, progress: Progress
    ) -> Joins:
        """The verifier compares single texts: branches of mixed authors would agree, by averaging out."""
        sides, pairs = [sample([text], _WORDS) for text in texts], []
        for here, there in tree.sides:
            median = np.argsort(distances[np.ix_(here, there)], axis=None)[len(here) * len(there) // 2]
            pairs.append((sides[here[median // len(there)]], sides[there[median % len(there)]]))
        ratios = style_ratios(pairs, model, progress)
        # A few texts are no cohort: two of them are bound to be nearest.
        share = max(tree.size - 3, 0) / (tree.size + 1)
        features = share * np.column_stack([ratios.log10_lr, _cohort_features(tree, distances)])
        return cls(np.log(10) * (1 - share) * (ratios.log10_lr + _PRIOR), features, ratios.trust)

    def log_odds(self, weights: Doubles) -> Doubles:
        """Of one author, for a text from each branch."""
        return self.baseline + self.features @ weights


def _cohort_features(tree: Tree, distances: Doubles) -> Doubles:
    """The `FEATURES` after the ratio, from similarities that are normalised on the collection (S-norm)."""
    others = distances[~np.eye(tree.size, dtype=bool)].reshape(tree.size, -1)
    spread = (others.std(1) + np.median(others.std(1))) / 2 + 1e-6
    scores = (np.median(others, 1) - distances) / spread
    scores, rows = (scores + scores.T) / 2, []
    for here, there in tree.sides:
        across = scores[np.ix_(here, there)].mean()
        nearest = np.sort(np.delete(scores[here + there].mean(0), here + there))[-2:]
        sizes = np.minimum([len(here + there), tree.size], _LARGEST)
        rows.append(
            [*np.arcsinh([across, across - nearest.mean() if len(nearest) else 0]), *np.log(sizes), 1]
        )
    return np.array(rows)
