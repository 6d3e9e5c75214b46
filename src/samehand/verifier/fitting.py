"""Adapt a model to a user's labels."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.metrics import macro_f1
from samehand.verifier.calibration import LENGTHS, OVERLAP, Calibration, Regression, by_length, novelty_rows
from samehand.verifier.model import Model, check_classes, probability
from samehand.verifier.pairs import PairFeatures

Labels = NDArray[np.int64]

_LN10 = np.log(10)
_ENOUGH_PAIRS = 20  # for the language of the fewer of a user's pairs to be fitted too
_FREEDOMS = (0.02, 0.05, 0.1, 0.2, 0.4)  # log10 for each standard deviation of a score
_COVERING = 20  # pairs near a length, before a user's labels rule there
_STYLE = np.array([channel in ("style", "habits", "distance") for channel in SCORES.values()])
# The narrowest ramp of each novelty feature, for those that hardly vary in ordinary prose.
_LEAST_RAMPS = {
    "language": 0.08,
    "symbols": 0.05,
    "verse": 0.008,
    "list": 0.05,
    "unfamiliar": 0.1,
    "registers": 0.2,
}


def adapt_model(
    model: Model, pairs: PairFeatures, labels: ArrayLike, *, topic: bool = True, sample_weight: float = 1.0
) -> Model:
    """The model with its weights, prior and threshold fitted to labelled pairs, each in its own language."""
    truth = check_classes(labels, "The labels")
    english, others = model.calibration, model.languages
    native, foreign = ~pairs.uses_lists, pairs.uses_lists & ~pairs.is_mixed

    def teaches(rows: NDArray[np.bool_]) -> bool:
        return bool(0 < truth[rows].sum() < rows.sum() >= min(_ENOUGH_PAIRS, len(rows) / 2))

    if not (teaches(foreign) or teaches(native)):
        raise SamehandError(
            "Too few of the labelled pairs have both texts in one language.\n"
            "Give pairs of both classes in one language; a pair in two languages teaches nothing."
        )
    if teaches(foreign):
        others = adapt(others, pairs[foreign], truth[foreign], topic=topic, sample_weight=sample_weight)
        # A wholly copied pair has no words left to show its language, and counts as English.
        english = replace(english, overlap=others.overlap)
    if teaches(native):
        english = adapt(english, pairs[native], truth[native], topic=topic, sample_weight=sample_weight)
    fitted, prior = replace(model, calibration=english, languages=others), float(truth.mean())
    threshold = best_threshold(probability(fitted.ratios(pairs).log10_lr, prior), truth)
    return replace(
        fitted, name=f"{model.name}, fitted to {len(truth):,} pairs", prior=prior, threshold=threshold
    )


def adapt(
    start: Calibration, pairs: PairFeatures, labels: Labels, *, topic: bool, sample_weight: float
) -> Calibration:
    """Move a calibration towards labelled pairs, at the lengths that they have, as far as they justify.

    Each pair counts as `sample_weight` independent ones.
    """
    rows = by_length(pairs.length)
    counts = rows.sum(0)
    covered = np.minimum(counts / min(_COVERING, counts.max()), 1)[:, None]
    # What is usual among these pairs is no longer a cause for doubt, but the old weights say less about it.
    familiar = float(start.trust(pairs)[..., 1:].min((1, 2)).mean())
    edges, ramps = usual_range(pairs, 0.95)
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
    old, free = start.regression, _STYLE | topic
    centred = pairs.scores - rows @ old.centres
    means, spread, raw_llr = centred.mean(0), np.maximum(centred.std(0), 1e-2), old.parts(pairs).sum(1)
    steps = np.array([*(free / spread), 0.8, 1.3])  # each one's unit, in log10
    design = np.column_stack([centred - means, raw_llr, np.ones(len(raw_llr))]) * steps * (rows @ covered)
    design *= trust[:, None]
    known, expected = raw_llr * trust + copied, np.zeros(len(steps))
    expected[-2] = (familiar - 1) / steps[-2]
    offsets = known * _LN10 + np.log(labels.mean() / (1 - labels.mean()))
    fitted = _best_supported_fit(design * _LN10, labels, offsets, expected, sample_weight)

    changes, (scale, offset) = (fitted * steps)[:-2], (fitted * steps)[-2:]
    unused = ~old.weights.any(0)  # these scores are centred afresh, so that their parts read truly
    regression = Regression(
        weights=old.weights * (1 + covered * scale) + covered * changes,
        centres=old.centres + covered * means * unused,
        offsets=old.offsets + covered[:, 0] * (old.offsets * scale + offset - (changes * means) @ ~unused),
    )
    weight = min(sample_weight, 1)
    shown = supported_bounds(known + design @ fitted, labels, np.full_like(rows, weight))
    return replace(
        widened,
        regression=regression,
        # These labels say who the strangers are.
        labelled=1 - (1 - start.labelled) * (1 - covered[:, 0] / (1 + _COVERING / (weight * len(labels)))),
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


def logistic(
    design: Doubles,
    labels: Labels,
    offsets: Doubles,
    expected: Doubles,
    precision: Doubles,
    lowest: Doubles | None = None,
    sample_weight: Doubles | float = 1.0,
) -> Doubles:
    """Logistic regression with an offset, bounds and a prior mean, none of which scikit-learn's has."""

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        logits, moved = design @ coefficients + offsets, coefficients - expected
        value = (
            sample_weight * (np.logaddexp(0, logits) - labels * logits)
        ).sum() + moved @ precision @ moved / 2
        return float(value), design.T @ (sample_weight * (expit(logits) - labels)) + precision @ moved

    bounds = None if lowest is None else [(low, np.inf) for low in lowest]
    return minimize(loss, expected, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x


def _best_supported_fit(
    design: Doubles, labels: Labels, offsets: Doubles, expected: Doubles, sample_weight: float
) -> Doubles:
    """Let all but the last two coefficients move as freely as makes the labels likeliest.

    This is the evidence of MacKay (1992), by Laplace's method: labels that are mostly noise move little.
    """
    fits = []
    for freedom in _FREEDOMS:
        spreads = np.array([*[freedom] * (len(expected) - 2), 1, 1])
        scaled = design * spreads
        fitted = logistic(scaled, labels, offsets, expected, np.eye(len(expected)) / sample_weight)
        logits, moved = scaled @ fitted + offsets, fitted - expected
        curvature = sample_weight * (scaled.T * expit(logits) * expit(-logits)) @ scaled + np.eye(len(moved))
        cost = sample_weight * (np.logaddexp(0, logits) - labels * logits).sum()
        fits.append((cost + (moved @ moved + np.linalg.slogdet(curvature)[1]) / 2, fitted * spreads))
    return min(fits, key=lambda fit: fit[0])[1]


def _overlap_ratio(pairs: PairFeatures, labels: Labels) -> float:
    """Counted apart from the regression, where shared names would take the credit for these few pairs."""
    overlapping, share = pairs.copied >= OVERLAP, labels.mean()
    same, different = labels[overlapping].sum(), (1 - labels[overlapping]).sum()
    return float(np.log10((same / share + 1) / (different / (1 - share) + 1)))


def supported_bounds(scores: Doubles, labels: Labels, rows: Doubles) -> Doubles:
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


def usual_range(pairs: PairFeatures, share: float) -> tuple[Doubles, Doubles]:
    """For each length and feature, the value that `share` of the texts stay under, and the ramp past it."""
    rows = novelty_rows(pairs)
    middles, edges = np.zeros((2, len(LENGTHS), len(NOVELTY_FEATURES)))
    for length, feature in np.ndindex(edges.shape):
        values, weights = pairs.novelty[..., feature].ravel(), rows[..., feature, length].ravel() + 1e-9
        middles[length, feature], edges[length, feature] = np.quantile(
            values, [0.5, share], weights=weights, method="inverted_cdf"
        )
    return edges, np.maximum((edges - middles) / 2, [_LEAST_RAMPS[feature] for feature in NOVELTY_FEATURES])
