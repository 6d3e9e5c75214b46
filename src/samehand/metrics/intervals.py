"""How far a measure might move on another sample of pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samehand.metrics.measures import Array


@dataclass(frozen=True)
class Interval:
    """A measure and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def bootstrap(measure: Callable[..., float], labels: Array, *columns: Array, seed: int = 0) -> Interval:
    """The percentile interval of `measure(labels, *columns)`, resampling pairs within each class."""
    rng = np.random.default_rng(seed)
    classes = [np.flatnonzero(labels == label) for label in (0, 1)]
    values = []
    for _ in range(int(np.clip(2e6 / len(labels), 200, 1000))):
        rows = np.concatenate([rng.choice(members, len(members)) for members in classes])
        values.append(measure(labels[rows], *(column[rows] for column in columns)))
    low, high = np.quantile(values, [0.025, 0.975])
    return Interval(measure(labels, *columns), float(low), float(high))
