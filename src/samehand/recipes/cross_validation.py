"""Out-of-fold and hold-out scores for training samples."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from samehand.array_types import Doubles, Integers
from samehand.progress import tracked
from samehand.recipes.base import scores_of


def fit_held_out(
    model: Any,
    samples: Sequence[Any],
    labels: Integers,
    split: float,
    seed: int | None,
    score: Callable[[Any, Any], Doubles] = scores_of,
) -> tuple[Any, Integers, Doubles]:
    """A fitted copy of the model, the rows that were held out, and their scores.

    A `split` of 2 or more is a number of folds, after which the model is fitted to every row. Below 1, it is
    the share held out from a model too slow to fit twice; without a seed, the last rows of each class.
    """

    def fitted(rows: Integers) -> Any:
        return clone(model).fit([samples[at] for at in rows], labels[rows])

    everything = np.arange(len(labels))
    if split < 1:
        held = held_out_rows(labels, split, seed)
        final = fitted(np.setdiff1d(everything, held))
        return final, held, score(final, [samples[at] for at in held])

    count = min(int(split), np.bincount(labels).min())
    folds = list(StratifiedKFold(count, shuffle=seed is not None, random_state=seed).split(labels, labels))
    parts = [
        score(fitted(train), [samples[at] for at in test]) for train, test in tracked("Calibrating", folds)
    ]
    order = np.argsort(np.concatenate([test for _, test in folds]))
    return fitted(everything), everything, np.concatenate(parts)[order]


def held_out_rows(labels: Integers, share: float, seed: int | None) -> Integers:
    """That share of each class: at least two rows where there are three, and never all."""
    order = np.arange(len(labels)) if seed is None else np.random.default_rng(seed).permutation(len(labels))
    classes = [order[labels[order] == label] for label in np.unique(labels)]
    counts = [min(max(round(share * len(rows)), 2), len(rows) - 1) for rows in classes]
    return np.sort(np.concatenate([rows[len(rows) - n :] for rows, n in zip(classes, counts, strict=True)]))
