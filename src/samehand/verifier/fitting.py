"""Fit a calibration: a first one on drawn pairs, or an existing one adapted to a user's labels."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.metrics import macro_f1
from samehand.verifier.calibration import (
    LENGTHS,
    OVERLAP,
    Calibration,
    Doubles,
    Regression,
    by_length,
    novelty_rows,
)
from samehand.verifier.pairs import PairFeatures

Labels = NDArray[np.int64]

_LN10 = np.log(10)
# A tenth of the plain ratio always stays, so that pairs whose claim does not survive still keep their order.
_CAUTION = 0.9
_BEND = 0.1  # about the sampling error of one length's coefficient, in log odds for each standard deviation
_FREEDOMS = (0.02, 0.05, 0.1, 0.2, 0.4)  # log10 for each standard deviation of a score
_COVERING = 20  # pairs near a length, before a user's labels rule there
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


def calibrate(pairs: PairFeatures, kinds: Labels, genres: Labels, authors: int) -> Calibration:
    """Weigh the style channels alone, at each length. `authors` is how many gave same-author pairs.

    `kinds` is 1 for one author, 0 for ordinary strangers and 2 for close ones.
    """
    usual, labels = pairs[kinds < 2], kinds[kinds < 2]
    ordinary = _regression(usual, labels)
    close = _rescaled(ordinary, pairs[kinds > 0], 2 - kinds[kinds > 0])
    shown = _supported(ordinary.parts(usual).sum(1), labels, by_length(usual.length))
    # Pairs reuse their authors, so the authors, and not the pairs, limit what can be shown.
    bounds = np.minimum(shown, np.log10(authors))
    margins = _between_genres(
        ordinary.parts(usual).sum(1), by_length(usual.length), labels, genres[kinds < 2]
    )
    caution = np.full(len(LENGTHS), _CAUTION)
    return Calibration(ordinary, close, margins, caution, bounds, *_usual_range(usual, 0.99), np.zeros(1))


def adapt(
    start: Calibration, pairs: PairFeatures, labels: Labels, *, topic: bool, worth: float
) -> Calibration:
    """Move a calibration towards labelled pairs, at the lengths that they have, as far as they justify.

    Each pair counts as `worth` independent ones.
    """
    rows = by_length(pairs.length)
    counts = rows.sum(0)
    covered = np.minimum(counts / min(_COVERING, counts.max()), 1)[:, None]
    # What is usual among these pairs is no longer a cause for doubt, but the old weights say less about it.
    familiar = float(start.trust(pairs)[..., 1:].min((1, 2)).mean())
    edges, ramps = _usual_range(pairs, 0.95)
    wider = covered * (edges > start.edges)
    widened = replace(
        start,
        edges=start.edges + wider * (edges - start.edges),
        ramps=start.ramps + wider * np.maximum(ramps - start.ramps, 0),
    )
    trust = widened.trust(pairs).min((1, 2))
    overlap = _overlap_ratio(pairs, labels) if topic else 0.0
    copied = overlap * (pairs.copied >= OVERLAP)

    # To learn: a change to each free score's weight, to the scale of the old ratio, and to the offset.
    old, free = start.ordinary, _STYLE | topic
    centred = pairs.scores - rows @ old.centres
    means, spread, own = centred.mean(0), np.maximum(centred.std(0), 1e-2), old.parts(pairs).sum(1)
    steps = np.array([*(free / spread), 0.8, 1.3])  # each one's unit, in log10
    design = np.column_stack([centred - means, own, np.ones(len(own))]) * steps * (rows @ covered)
    design *= trust[:, None]
    known, expected = own * trust + copied, np.zeros(len(steps))
    expected[-2] = (familiar - 1) / steps[-2]
    offsets = known * _LN10 + np.log(labels.mean() / (1 - labels.mean()))
    fitted = _best_supported_fit(design * _LN10, labels, offsets, expected, worth)

    changes, (scale, offset) = (fitted * steps)[:-2], (fitted * steps)[-2:]
    unused = ~old.weights.any(0)  # these scores are centred afresh, so that their parts read truly
    regression = Regression(
        weights=old.weights * (1 + covered * scale) + covered * changes,
        centres=old.centres + covered * means * unused,
        offsets=old.offsets + covered[:, 0] * (old.offsets * scale + offset - (changes * means) @ ~unused),
    )
    weight = min(worth, 1)
    shown = _supported(known + design @ fitted, labels, np.full_like(rows, weight))
    return replace(
        widened,
        ordinary=regression,
        # These labels say who the strangers are.
        caution=start.caution * (1 - covered[:, 0] / (1 + _COVERING / (weight * len(labels)))),
        bounds=np.maximum(start.bounds * (1 + covered * (familiar - 1)), shown * covered),
        overlap=np.array([overlap]),
        trials=None,
    )


def best_threshold(probabilities: Doubles, labels: Labels) -> float:
    """The probability at which to cut for the best macro F1.

    The best cut on a few hundred rows is mostly luck, so each label is averaged with its probability.
    """
    hedged, cuts = (labels + probabilities) / 2, np.linspace(0.05, 0.95, 91)
    # Of equally good cuts, the one nearest a half.
    cuts = cuts[np.argsort(np.abs(cuts - 0.5), kind="stable")]
    return round(float(max(cuts, key=lambda cut: macro_f1(hedged, expit((probabilities - cut) / 0.03)))), 2)


def _regression(pairs: PairFeatures, labels: Labels) -> Regression:
    """For equal classes. No style score may count against its own sense."""
    rows = by_length(pairs.length)
    centres = (rows.T @ pairs.scores + 1e-6 * pairs.scores.mean(0)) / (rows.sum(0)[:, None] + 1e-6)
    scores = (pairs.scores - rows @ centres)[:, _STYLE]
    spread = scores.std(0) + 1e-9
    columns = np.column_stack([scores / spread, np.ones(len(rows))])
    design = (rows[:, :, None] * columns[:, None]).reshape(len(rows), -1)
    lowest = np.tile([*np.zeros(_STYLE.sum()), -np.inf], len(LENGTHS))
    fitted = _logistic(
        design, labels, np.zeros(len(rows)), np.zeros(len(lowest)), _smooth(columns.shape[1]), lowest
    )
    fitted = fitted.reshape(len(LENGTHS), -1) / _LN10
    weights = np.zeros(centres.shape)
    weights[:, _STYLE] = fitted[:, :-1] / spread
    return Regression(weights, centres, fitted[:, -1])


def _rescaled(ordinary: Regression, pairs: PairFeatures, labels: Labels) -> Regression:
    """The same weights on another scale, so that caution never changes the order of pairs of one length."""
    rows, count = by_length(pairs.length), 2 * len(LENGTHS)
    columns = np.column_stack([ordinary.parts(pairs).sum(1), np.ones(len(rows))]) * _LN10
    design = (rows[:, :, None] * columns[:, None]).reshape(len(rows), -1)
    lowest = np.tile([0, -np.inf], len(LENGTHS))
    scales, shifts = (
        _logistic(design, labels, np.zeros(len(rows)), np.zeros(count), _smooth(2), lowest).reshape(-1, 2).T
    )
    return Regression(
        ordinary.weights * scales[:, None], ordinary.centres, ordinary.offsets * scales + shifts
    )


def _smooth(columns: int) -> Doubles:
    """A prior's precision: it keeps each column's coefficients small, and near a line over the lengths."""
    bends = np.diff(np.eye(len(LENGTHS)), 2, axis=0) / _BEND
    return np.kron(np.eye(len(LENGTHS)) + bends.T @ bends, np.eye(columns)).astype(float)


def _between_genres(scores: Doubles, rows: Doubles, labels: Labels, genres: Labels) -> Doubles:
    """The standard deviation of the genres' midpoints between their two classes, at every length alike.

    Few genres have long texts, so one length's own figure would be mostly noise.
    """
    midpoints, sizes = [], []
    for genre in np.unique(genres):
        classes = [(genres == genre) & (labels == label) for label in (0, 1)]
        midpoints.append(sum(scores[own] @ rows[own] / (rows[own].sum(0) + 1e-9) for own in classes) / 2)
        # No genre outweighs another once its midpoint is well measured.
        sizes.append(np.minimum(np.min([rows[own].sum(0) for own in classes], 0), 50) + 1e-9)
    return np.full(
        len(LENGTHS), np.sqrt(np.average(np.square(midpoints), 0, weights=np.square(sizes)).mean())
    )


def _logistic(
    design: Doubles,
    labels: Labels,
    offsets: Doubles,
    expected: Doubles,
    precision: Doubles,
    lowest: Doubles | None = None,
) -> Doubles:
    """Logistic regression with an offset, bounds and a prior mean, none of which scikit-learn's has."""

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        logits, moved = design @ coefficients + offsets, coefficients - expected
        value = (np.logaddexp(0, logits) - labels * logits).sum() + moved @ precision @ moved / 2
        return float(value), design.T @ (expit(logits) - labels) + precision @ moved

    bounds = None if lowest is None else [(low, np.inf) for low in lowest]
    return minimize(loss, expected, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x


def _best_supported_fit(
    design: Doubles, labels: Labels, offsets: Doubles, expected: Doubles, worth: float
) -> Doubles:
    """Let all but the last two coefficients move as freely as makes the labels likeliest.

    This is the evidence of MacKay (1992), by Laplace's method: labels that are mostly noise move little.
    """
    fits = []
    for freedom in _FREEDOMS:
        spreads = np.array([*[freedom] * (len(expected) - 2), 1, 1])
        scaled = design * spreads
        fitted = _logistic(scaled, labels, offsets, expected, np.eye(len(expected)) / worth)
        logits, moved = scaled @ fitted + offsets, fitted - expected
        curvature = worth * (scaled.T * expit(logits) * expit(-logits)) @ scaled + np.eye(len(moved))
        cost = worth * (np.logaddexp(0, logits) - labels * logits).sum()
        fits.append((cost + (moved @ moved + np.linalg.slogdet(curvature)[1]) / 2, fitted * spreads))
    return min(fits, key=lambda fit: fit[0])[1]


def _overlap_ratio(pairs: PairFeatures, labels: Labels) -> float:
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


def _usual_range(pairs: PairFeatures, share: float) -> tuple[Doubles, Doubles]:
    """For each length and gauge, the value that `share` of the texts stay under, and the ramp beyond it."""
    rows = novelty_rows(pairs)
    middles, edges = np.zeros((2, len(LENGTHS), len(NOVELTY_FEATURES)))
    for length, gauge in np.ndindex(edges.shape):
        values, weights = pairs.novelty[..., gauge].ravel(), rows[..., gauge, length].ravel() + 1e-9
        middles[length, gauge], edges[length, gauge] = np.quantile(
            values, [0.5, share], weights=weights, method="inverted_cdf"
        )
    return edges, np.maximum((edges - middles) / 2, [_LEAST_RAMPS[gauge] for gauge in NOVELTY_FEATURES])
