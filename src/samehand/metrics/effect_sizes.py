"""Effect sizes and tests of one variable, between same-author and different-author pairs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import stats

from samehand.array_types import Array
from samehand.metrics.measures import auc


@dataclass(frozen=True)
class Summary:
    count: int
    mean: float
    least: float
    lower_quartile: float
    median: float
    upper_quartile: float
    most: float

    @classmethod
    def of(cls, values: Array) -> Self:
        return cls(len(values), float(values.mean()), *np.quantile(values, np.linspace(0, 1, 5)).tolist())


@dataclass(frozen=True)
class EffectSize:
    """Effects are positive where same-author pairs have the larger values."""

    different: Summary
    same: Summary
    mann_whitney_u: float
    p: float
    rank_biserial: float
    point_biserial: float
    point_biserial_p: float

    @classmethod
    def of(cls, labels: Array, values: Array) -> Self:
        different, same = values[labels == 0], values[labels == 1]
        effect = 2 * auc(labels, values) - 1
        varied = np.ptp(values) > 1e-9
        p = stats.mannwhitneyu(same, different).pvalue if varied else 1
        correlation, its_p = stats.pointbiserialr(labels, values) if varied else (0, 1)
        u = (effect + 1) / 2 * len(same) * len(different)
        return cls(
            Summary.of(different), Summary.of(same), u, float(p), effect, float(correlation), float(its_p)
        )
