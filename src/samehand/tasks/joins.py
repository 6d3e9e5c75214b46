"""At each join of a tree, the evidence that both of its branches have one author."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from samehand.progress import Progress
from samehand.tasks.ratios import ratios
from samehand.tasks.texts import sample
from samehand.tasks.tree import Tree
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model

FEATURES = ("ratio", "ratio among many", "standing", "tightness", "isolation", "size", "many", "offset")
_WORDS = 4000


def join_features(
    tree: Tree, distances: Doubles, texts: Sequence[str], model: Model, progress: Progress
) -> tuple[Doubles, NDArray[np.float64]]:
    """One row a join: the `FEATURES`, and how far the verifier can be trusted there."""
    sides = [sample([texts[text] for text in members], _WORDS) for members in tree.members[:-1]]
    found = ratios([(sides[left], sides[right]) for left, right in tree.children], model, progress)
    ratio = found.plain * found.trust
    return np.column_stack([ratio, shape_features(tree, distances, ratio)]), found.trust


def shape_features(tree: Tree, distances: Doubles, ratio: Doubles) -> Doubles:
    """What the rest of the collection says. A few texts say nothing: two of them are bound to be nearest."""
    size = tree.size
    many = max(size - 3, 0) / (size + 5)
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
                np.log(len(here + there) / size),
                1.0,
            ]
        )
    return np.column_stack([many * np.column_stack([ratio, rows]), np.ones(size - 1)])
