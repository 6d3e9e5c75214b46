"""Fit a calibration: a first one on drawn pairs, or an existing one adapted to a user's labels."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from samehand.evidence.profiles import GAUGES, SCORES
from samehand.metrics import macro_f1
from samehand.verifier.calibration import LENGTHS, OVERLAP, Calibration, Doubles, by_length, gauge_rows
from samehand.verifier.measurements import Measurements

Labels = NDArray[np.int64]

_LN10 = np.log(10)
_STYLE = np.array([channel in ("style", "habits") for channel in SCORES.values()])
# The narrowest ramp of each gauge, for those that hardly vary in ordinary prose.
_LEAST_RAMPS = {
    "language": 0.08,
    "symbols": 0.05,
    "verse": 0.008,
    "list": 0.05,
    "unfamiliar": 0.1,
    "registers": 0.2,
}


def calibrate(pairs: Measurements, labels: Labels, authors: int) -> Calibration:
    """Weigh the style channels alone, at each length. `authors` is how many gave same-author pairs."""
    rows = by_length(pairs.length)
    edges, ramps = _usual_range(pairs, 0.99)
    balance = np.where(labels == 1, 1 / labels.mean(), 1 / (1 - labels.mean())) / 2
    centres = _local_means(pairs.scores, rows * balance[:, None])
    scores = (pairs.scores - rows @ centres)[:, _STYLE]
    spread = scores.std(0) + 1e-9
    design = (rows[:, :, None] * np.column_stack([scores / spread, np.ones(len(rows))])[:, None]).reshape(
        len(rows), -1
    )
    lowest = np.tile([*np.zeros(_STYLE.sum()), -np.inf], len(LENGTHS))
    fitted = _logistic(design, labels, balance, np.zeros(len(rows)), np.zeros(len(lowest)), 1.0, lowest)
    fitted = fitted.reshape(len(LENGTHS), -1) / _LN10
    weights = np.zeros(centres.shape)
    weights[:, _STYLE] = fitted[:, :-1] / spread
    # Pairs reuse their authors, so the authors, and not the pairs, limit what can be shown.
    bounds = np.minimum(_supported(design @ fitted.ravel(), labels, rows), np.log10(authors))
    return Calibration(weights, centres, fitted[:, -1], bounds, edges, ramps, np.zeros(1))


def adapt(
    start: Calibration, pairs: Measurements, labels: Labels, *, topic: bool, worth: float
) -> Calibration:
    """Move a calibration towards labelled pairs, at the lengths that they have, as far as they justify.

    There is one number to learn for each score, drawn towards `start` by a normal prior. Each pair counts as
    `worth` independent ones.
    """
    rows = by_length(pairs.length)
    counts = rows.sum(0)
    covered = np.minimum(counts / min(20, counts.max()), 1)[:, None]
    # What is usual among these pairs is no longer a cause for doubt, but the old weights say less about it.
    familiar = float(start.trust(pairs)[..., 1:].min((1, 2)).mean())
    edges, ramps = _usual_range(pairs, 0.95)
    wider = covered * (edges > start.edges)
    start = replace(
        start,
        edges=start.edges + wider * (edges - start.edges),
        ramps=start.ramps + wider * np.maximum(ramps - start.ramps, 0),
    )
    overlap = _overlap_ratio(pairs, labels) if topic else 0.0
    trust, reach = start.trust(pairs).min((1, 2)), rows @ covered
    shifts = (pairs.scores - rows @ start.centres).mean(0) * ~start.weights.any(0)
    start = replace(start, centres=start.centres + covered * shifts)
    scores = pairs.scores - rows @ start.centres
    spread = np.maximum(scores.std(0), 1e-2)
    free = _STYLE | topic
    own = start.terms(pairs).sum(1)

    # Columns: a change to each free score's weight, a change to the scale of the old weights, and an offset.
    design = np.column_stack([0.5 * scores[:, free] / spread[free], 0.3 * own * _LN10, 3 * np.ones(len(own))])
    design *= reach * trust[:, None]
    known = (own + rows @ start.offsets) * trust + overlap * (pairs.copied >= OVERLAP)
    expected = np.zeros(design.shape[1])
    expected[-2] = (familiar - 1) / 0.3
    prior_odds = np.log(labels.mean() / (1 - labels.mean()))
    fitted = _logistic(design, labels, np.ones(len(own)), known * _LN10 + prior_odds, expected, worth)

    weights = start.weights * (1 + covered * 0.3 * fitted[-2])
    weights[:, free] += covered * 0.5 * fitted[:-2] / spread[free] / _LN10
    shown = _supported(known + design @ fitted / _LN10, labels, np.full_like(rows, min(worth, 1)))
    bounds = np.maximum(start.bounds * (1 + covered * (familiar - 1)), shown * covered)
    offsets = start.offsets + covered[:, 0] * 3 * fitted[-1] / _LN10
    return replace(start, weights=weights, offsets=offsets, bounds=bounds, overlap=np.array([overlap]))


def best_threshold(probabilities: Doubles, labels: Labels) -> float:
    """The probability at which to cut for the best macro F1.

    The best cut on a few hundred rows is mostly luck, so each label is averaged with its probability.
    """
    hedged, cuts = (labels + probabilities) / 2, np.linspace(0.05, 0.95, 91)
    # Of equally good cuts, the one nearest a half.
    cuts = cuts[np.argsort(np.abs(cuts - 0.5), kind="stable")]
    return round(float(max(cuts, key=lambda cut: macro_f1(hedged, expit((probabilities - cut) / 0.03)))), 2)


def _logistic(
    design: Doubles,
    labels: Labels,
    weights: Doubles,
    offsets: Doubles,
    expected: Doubles,
    variance: float,
    lowest: Doubles | None = None,
) -> Doubles:
    """Logistic regression with an offset, bounds and a prior mean, none of which scikit-learn's has."""

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        logits, moved = design @ coefficients + offsets, coefficients - expected
        value = weights @ (np.logaddexp(0, logits) - labels * logits) + moved @ moved / (2 * variance)
        return value, design.T @ (weights * (expit(logits) - labels)) + moved / variance

    bounds = None if lowest is None else [(low, np.inf) for low in lowest]
    return minimize(loss, expected, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x


def _overlap_ratio(pairs: Measurements, labels: Labels) -> float:
    """Counted apart from the regression, where shared names would take the credit for these few pairs."""
    overlapping, share = pairs.copied >= OVERLAP, labels.mean()
    same, different = labels[overlapping].sum(), (1 - labels[overlapping]).sum()
    return float(np.log10((same / share + 1) / (different / (1 - share) + 1)))


def _supported(scores: Doubles, labels: Labels, rows: Doubles) -> Doubles:
    """At each length, the best ratio that either tail of the scores shows, with one misleading pair added.

    After the empirical bounds of Vergeer et al. (2016).
    """
    bounds = np.zeros((rows.shape[1], 2))
    for label, order in enumerate([np.argsort(scores), np.argsort(-scores)]):
        right, wrong = (
            np.cumsum(rows[order] * side[:, None], 0)
            for side in (labels[order] == label, labels[order] != label)
        )
        ratios = right / (right[-1] + 1) / ((wrong + 1) / (wrong[-1] + 1))
        bounds[:, label] = np.log10(np.maximum(ratios.max(0), 1))
    return bounds


def _local_means(values: NDArray[np.float32], rows: Doubles) -> Doubles:
    return (rows.T @ values + 1e-6 * values.mean(0)) / (rows.sum(0)[:, None] + 1e-6)


def _usual_range(pairs: Measurements, share: float) -> tuple[Doubles, Doubles]:
    """For each length and gauge, the value that `share` of the texts stay under, and the ramp beyond it."""
    rows = gauge_rows(pairs)
    middles, edges = np.zeros((2, len(LENGTHS), len(GAUGES)))
    for length, gauge in np.ndindex(edges.shape):
        values, weights = pairs.gauges[..., gauge].ravel(), rows[..., gauge, length].ravel() + 1e-9
        middles[length, gauge], edges[length, gauge] = np.quantile(
            values, [0.5, share], weights=weights, method="inverted_cdf"
        )
    return edges, np.maximum((edges - middles) / 2, [_LEAST_RAMPS[gauge] for gauge in GAUGES])
