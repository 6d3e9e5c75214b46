"""Cross-validation splits. `authors` has a row a pair, and a column for each side."""

from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, StratifiedShuffleSplit

from samehand.array_types import Array

Split = tuple[Array, Array]  # rows to train on, and rows to score


def folds(labels: Array, count: int, seed: int = 0, authors: Array | None = None) -> list[Split]:
    """Every pair is scored exactly once; with `authors`, by a model that saw neither of its authors."""
    if authors is None:
        return list(StratifiedKFold(count, shuffle=True, random_state=seed).split(labels, labels))
    author_ids = _numbered(authors)
    size = author_ids.max() + 1
    components = connected_components(coo_array((np.ones(len(author_ids)), author_ids.T), (size, size)))[1][
        author_ids[:, 0]
    ]
    if np.bincount(components).max() <= len(labels) / count:
        return list(
            StratifiedGroupKFold(count, shuffle=True, random_state=seed).split(labels, labels, components)
        )

    # Pairs link nearly every author to every other. So authors are split into groups, and for each two,
    # their pairs are scored by a model of the other groups.
    rng, count = np.random.default_rng(seed), max(count, 3)
    groups = (rng.permutation(size) % count)[author_ids]
    within = groups[:, 0] == groups[:, 1]
    groups_scored = groups.copy()
    groups_scored[within, 1] = (groups[within, 0] + rng.integers(1, count, within.sum())) % count
    splits = [
        (np.flatnonzero(~np.isin(groups, two).any(1)), np.flatnonzero(np.isin(groups_scored, two).all(1)))
        for two in combinations(range(count), 2)
    ]
    return [(_balanced(train, labels, rng), test) for train, test in splits if len(test)]


def holdout(labels: Array, share: float, seed: int = 0, authors: Array | None = None) -> list[Split]:
    """About that share is scored. With `authors`, pairs that straddle the two sets are in neither."""
    if authors is None:
        count = int(np.clip(round(share * len(labels)), 2, len(labels) - 2))
        return list(StratifiedShuffleSplit(1, test_size=count, random_state=seed).split(labels, labels))
    author_ids, rng = _numbered(authors), np.random.default_rng(seed)
    # Both of two strangers must be held out, hence the root.
    held = (rng.permutation(author_ids.max() + 1) < (author_ids.max() + 1) * share**0.5)[author_ids]
    train, test = np.flatnonzero(~held.any(1)), np.flatnonzero(held.all(1))
    return [(_balanced(train, labels, rng), _balanced(test, labels, rng))]


def _numbered(authors: Array) -> Array:
    return np.unique(authors, return_inverse=True)[1].reshape(-1, 2)


def _balanced(rows: Array, labels: Array, rng: np.random.Generator) -> Array:
    """Subsample to the whole set's class balance, since leaving authors out drops more negative pairs."""
    classes, whole = [rows[labels[rows] == label] for label in (0, 1)], np.bincount(labels)
    share = min(len(members) / total for members, total in zip(classes, whole, strict=True))
    kept = [
        rng.permutation(members)[: round(share * total)]
        for members, total in zip(classes, whole, strict=True)
    ]
    return np.sort(np.concatenate(kept))
