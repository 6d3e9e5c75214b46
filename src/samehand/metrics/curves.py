"""The points of reliability and Tippett plots."""

from dataclasses import dataclass

import numpy as np

from samehand.array_types import Array
from samehand.metrics.intervals import Interval, proportion

_BINS, _POINTS = 10, 200


@dataclass(frozen=True)
class Bin:
    pairs: int
    stated: float  # their mean probability
    observed: Interval  # the share of them that have one author


def reliability(labels: Array, probabilities: Array) -> list[Bin]:
    """In bins of about equal size, so that no point rests on a handful of pairs."""
    count = int(np.clip(len(labels) // 20, 2, _BINS))
    bins = np.searchsorted(np.quantile(probabilities, np.arange(1, count) / count), probabilities)
    members = (bins == one for one in np.unique(bins))
    return [
        Bin(int(in_bin.sum()), float(probabilities[in_bin].mean()), proportion(labels[in_bin]))
        for in_bin in members
    ]


def tippett(labels: Array, log10_lr: Array) -> tuple[Array, Array, Array]:
    """Some log10 ratios, and the shares of different-author and of same-author pairs at or above each."""
    cuts = np.linspace(log10_lr.min() - 0.1, log10_lr.max() + 0.1, _POINTS)
    different, same = (np.sort(log10_lr[labels == label]) for label in (0, 1))
    return (
        cuts,
        1 - np.searchsorted(different, cuts) / len(different),
        1 - np.searchsorted(same, cuts) / len(same),
    )
