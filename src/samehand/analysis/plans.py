"""Evaluation plans, and the training and test splits that they give."""

from dataclasses import dataclass, field

import numpy as np

from samehand.array_types import Array
from samehand.errors import SamehandError
from samehand.files import Pairs
from samehand.files.tables.columns import header_key

DEFAULT_FOLDS, DEFAULT_HOLDOUT = 5, 0.2
_MIN_PAIRS = 5  # pairs of each class to fit to, below which authors are not kept apart


@dataclass(frozen=True)
class Plan:
    """With neither `folds` nor `holdout`, systems are scored as they are."""

    folds: int | None = None
    holdout: float | None = None
    repeats: int = 1
    authors_apart: bool = True  # where the columns AUTHOR1 and AUTHOR2 name them
    seed: int = 0

    def __post_init__(self) -> None:
        if self.folds is not None and self.holdout is not None:
            raise SamehandError("--folds and --holdout are two ways to divide the pairs.\nChoose one.")
        if self.holdout is not None and not 0 < self.holdout < 1:
            raise SamehandError(
                f"The hold-out is {self.holdout}.\nGive a share between 0 and 1, such as 0.2."
            )
        if self.repeats < 1 or not 0 <= self.seed < 2**31:
            raise SamehandError(
                "--repeats or --seed is out of range.\nGive repeats from 1, and a seed from 0."
            )


@dataclass(frozen=True)
class Splits:
    """For each repeat, its splits: the rows to fit to, if any, and the rows to score."""

    repeats: list[list[tuple[Array | None, Array]]] = field(repr=False)
    folds: int | None = None
    authors_apart: bool = False
    method: str = ""


def make_splits(pairs: Pairs, labels: Array, plan: Plan) -> Splits:
    """Rows count the good rows only."""
    share = plan.holdout or (DEFAULT_HOLDOUT if plan.repeats > 1 and plan.folds is None else None)
    if plan.folds is None and share is None:
        return Splits([[(None, np.arange(len(labels)))]])
    from samehand.metrics.folds import folds, holdout  # it loads scikit-learn

    smaller = np.bincount(labels).min()
    if plan.folds is not None and not 2 <= plan.folds <= smaller:
        raise SamehandError(
            f"{pairs.name}: {plan.folds} folds cannot be made when the smaller class has {smaller} pairs.\n"
            "Ask for at least 2 folds, and no more than that class has pairs."
        )
    if share and min(share, 1 - share) * smaller < 1:
        raise SamehandError(
            f"{pairs.name}: a hold-out of {share:g} leaves one side without the smaller class, which has "
            f"{smaller} pairs.\nChoose a share nearer to a half, or give more pairs."
        )

    def splits(authors: Array | None) -> list[list[tuple[Array, Array]]]:
        seeds = range(plan.seed, plan.seed + plan.repeats)
        if share:
            return [holdout(labels, share, seed, authors) for seed in seeds]
        return [folds(labels, plan.folds or DEFAULT_FOLDS, seed, authors) for seed in seeds]

    method = f"with {share:.0%} held out" if share else f"in {plan.folds} folds"
    method += f", {plan.repeats} shuffles" if plan.repeats > 1 else ""
    authors = _authors(pairs) if plan.authors_apart else None
    if authors is not None:
        apart = splits(authors)
        sizes = [len(train) for repeat in apart for train, _ in repeat]
        if all(_has_both_classes(repeat, labels) for repeat in apart):
            method += f", authors kept apart ({np.mean(sizes):,.0f} training pairs a fit)"
            return Splits([list(repeat) for repeat in apart], plan.folds, True, method)
        method += ", too few authors to keep them apart"
    return Splits([list(repeat) for repeat in splits(None)], plan.folds, False, method)


def _has_both_classes(splits: list[tuple[Array, Array]], labels: Array) -> bool:
    scored = labels[np.concatenate([test for _, test in splits])]
    fewest = min(int(np.bincount(labels[train], minlength=2).min()) for train, _ in splits)
    return fewest >= _MIN_PAIRS and len(set(scored)) == 2


def _authors(pairs: Pairs) -> Array | None:
    """An author who is not named is taken to be nobody else."""
    columns = {header_key(header): values for header, values in pairs.extra.items()}
    sides = [columns[key] for key in ("author1", "author2") if key in columns]
    if len(sides) < 2 or not any(map(any, sides)):
        return None
    return np.array([[side[row] or f"\n{row}" for side in sides] for row in pairs.good_rows])
