"""Measures of decisions, rankings and likelihood ratios."""

# Not sklearn.metrics: on 6,000 pairs its AUC takes 14 and its F1 80 times as long, in bootstraps of 1,000.

import numpy as np

from samehand.array_types import Array


def precision(labels: Array, decisions: Array, label: int) -> float:
    return float(((labels == label) & (decisions == label)).sum() / max(int((decisions == label).sum()), 1))


def recall(labels: Array, decisions: Array, label: int) -> float:
    return precision(decisions, labels, label)


def f1(labels: Array, decisions: Array, label: int = 1) -> float:
    truth, predicted = labels == label, decisions == label
    return float(2 * (truth & predicted).sum() / max(int(truth.sum() + predicted.sum()), 1))


def macro_f1(labels: Array, decisions: Array) -> float:
    """The mean F1 of the two classes. Labels and decisions may also be probabilities."""
    labels, decisions = np.asarray(labels, float), np.asarray(decisions, float)
    classes = (labels, decisions), (1 - labels, 1 - decisions)
    return float(
        sum(truth @ predicted / max(truth.sum() + predicted.sum(), 1e-12) for truth, predicted in classes)
    )


def auc(labels: Array, scores: Array) -> float:
    """The chance that a same-author pair outscores a pair of strangers. A tie counts half."""
    same, different = _counts(labels, scores)
    return float(same @ (np.cumsum(different) - different / 2) / (same.sum() * different.sum()))


def roc(labels: Array, scores: Array) -> tuple[Array, Array]:
    """The false-positive and true-positive rates as the threshold falls."""
    same, different = (
        np.append(0, counts[::-1].cumsum() / counts.sum()) for counts in _counts(labels, scores)
    )
    return different, same


def eer(labels: Array, scores: Array) -> float:
    """The equal error rate: where false alarms are as common as misses, along the ROC curve."""
    false_positives, hits = roc(labels, scores)
    return float(np.interp(1, false_positives + hits, false_positives))


def cllr(labels: Array, log10_lr: Array) -> float:
    """The cost of the ratios in bits (Brümmer and du Preez 2006). Always answering 1 costs 1."""
    bits = log10_lr * np.log2(10)
    return float(np.logaddexp2(0, -bits[labels == 1]).mean() + np.logaddexp2(0, bits[labels == 0]).mean()) / 2


def min_cllr(labels: Array, scores: Array) -> float:
    """Cllr after the best monotonic calibration (pool adjacent violators)."""
    from scipy.optimize import isotonic_regression
    from scipy.special import xlogy

    same, different = (counts / counts.sum() for counts in _counts(labels, scores))
    chance = isotonic_regression(same / (same + different), weights=same + different).x
    return float(-(xlogy(same, chance) + xlogy(different, 1 - chance)).sum() / (2 * np.log(2)))


def _counts(labels: Array, scores: Array) -> tuple[Array, Array]:
    """The pairs of each class at each distinct score, lowest first."""
    ranks = np.unique(scores, return_inverse=True)[1]
    return np.bincount(ranks, labels == 1), np.bincount(ranks, labels == 0)
