"""The measures of PAN's verification task, 2020 to 2023. A probability of exactly 0.5 is no answer."""

from samehand.array_types import Array
from samehand.metrics.measures import auc, f1


def c_at_1(labels: Array, probabilities: Array) -> float:
    """Accuracy, where no answer earns the accuracy of the rest (Peñas and Rodrigo 2011)."""
    answered = probabilities != 0.5
    right = (answered & ((probabilities > 0.5) == labels)).mean()
    return float(right * (2 - answered.mean()))


def f05u(labels: Array, probabilities: Array) -> float:
    """F0.5, where no answer counts as a miss (Bevendorff et al. 2019)."""
    predicted, same = probabilities > 0.5, labels == 1
    hits, misses = (predicted & same).sum(), ((probabilities == 0.5) | (same & ~predicted)).sum()
    return float(1.25 * hits / max(1.25 * hits + 0.25 * misses + (predicted & ~same).sum(), 1e-12))


def brier(labels: Array, probabilities: Array) -> float:
    """One minus the mean squared error, so that higher is better, as PAN reports it."""
    return 1 - float(((probabilities - labels) ** 2).mean())


def pan_measures(labels: Array, probabilities: Array) -> dict[str, float]:
    """The five measures, and `overall`, their mean."""
    answered = probabilities != 0.5
    found = {
        "auc": auc(labels, probabilities),
        "c_at_1": c_at_1(labels, probabilities),
        "f05u": f05u(labels, probabilities),
        "f1": f1(labels[answered], probabilities[answered] > 0.5),
        "brier": brier(labels, probabilities),
    }
    return found | {"overall": sum(found.values()) / len(found)}
