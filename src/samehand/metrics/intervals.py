"""Confidence intervals and paired tests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.array_types import Array


@dataclass(frozen=True)
class Interval:
    """A measure and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


@dataclass(frozen=True)
class PairedDifference(Interval):
    """One system's measure minus another's, with its two-sided p-value."""

    p: float

    def __str__(self) -> str:
        return f"{self.value:+.3f} ({self.low:+.3f} to {self.high:+.3f}), p = {self.p:.3f}"


def bootstrap(measure: Callable[..., float], labels: Array, *columns: Array, seed: int = 0) -> Interval:
    """The percentile interval of `measure(labels, *columns)`, resampling pairs within each class."""
    return bootstrap_all(lambda *arrays: {"": measure(*arrays)}, labels, *columns, seed=seed)[""]


def bootstrap_all(
    measures: Callable[..., Mapping[str, float]],
    labels: Array,
    *columns: Array,
    pairs: Array | None = None,
    seed: int = 0,
) -> dict[str, Interval]:
    """Several measures at once. Where a pair was scored more than once, `pairs` says which each row is."""
    drawn = [
        measures(labels[rows], *(column[rows] for column in columns))
        for rows in _resamples(labels, pairs, seed)
    ]
    return {
        name: Interval(value, *_percentile_interval([one[name] for one in drawn]))
        for name, value in measures(labels, *columns).items()
    }


def paired_test(
    measure: Callable[[Array, Array], float],
    labels: Array,
    first: Array,
    second: Array,
    *,
    pairs: Array | None = None,
    seed: int = 0,
) -> PairedDifference:
    """The paired bootstrap: both systems are measured on each resample of the same pairs."""

    def gap(rows: Array | slice) -> float:
        return measure(labels[rows], first[rows]) - measure(labels[rows], second[rows])

    gaps = np.array([gap(rows) for rows in _resamples(labels, pairs, seed)])
    tail = (min((gaps <= 0).sum(), (gaps >= 0).sum()) + 1) / (len(gaps) + 1)
    return PairedDifference(gap(slice(None)), *_percentile_interval(gaps), min(2 * float(tail), 1.0))


def proportion(hits: Array) -> Interval:
    """A share, with Wilson's interval."""
    from scipy.stats import binomtest

    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return Interval(float(hits.mean()), float(low), float(high))


def prediction_interval(values: Sequence[float]) -> Interval:
    """The mean of repeated runs of a measure from 0 to 1, and Student's prediction interval.

    Runs on one data set are not independent, so an interval for the mean itself would be too narrow.
    """
    from scipy.stats import t

    mean, count = float(np.mean(values)), len(values)
    half_width = float(t.ppf(0.975, count - 1) * np.std(values, ddof=1) * np.sqrt(1 + 1 / count))
    return Interval(mean, max(mean - half_width, 0), min(mean + half_width, 1))


def _resamples(labels: Array, pairs: Array | None, seed: int) -> Iterator[Array]:
    rng, rows = np.random.default_rng(seed), np.arange(len(labels))
    _, firsts, owners = np.unique(rows if pairs is None else pairs, return_index=True, return_inverse=True)
    classes = [np.flatnonzero(labels[firsts] == label) for label in (0, 1)]
    for _ in range(int(np.clip(2e6 / len(labels), 200, 1000))):
        drawn = np.concatenate([rng.choice(members, len(members)) for members in classes])
        yield np.repeat(rows, np.bincount(drawn, minlength=len(firsts))[owners])


def _percentile_interval(values: Sequence[float] | Array) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
