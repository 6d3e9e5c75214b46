"""Calibrate on authors that the feature extractor never saw, leaving out one population at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.array_types import Doubles
from samehand.features.extractor import FeatureExtractor
from samehand.progress import Progress
from samehand.training.calibrating.limits import fit_limits
from samehand.training.calibrating.score_sets import ENGLISH_SET, ScoreSet
from samehand.training.calibrating.trials import Kind, Sample
from samehand.training.settings import Settings, emphasis_on
from samehand.verifier.authors import Text
from samehand.verifier.calibration import LENGTHS, Calibration, Limits, Regression, bounded, by_length
from samehand.verifier.fitting import logistic, supported_bounds, usual_range
from samehand.verifier.pairs import score_columns
from samehand.verifier.records import TrialRecord, WriterRates

LEAST_POPULATIONS = 6  # to fit the limits to; with fewer, they cannot show how populations differ

_BEND = 0.1  # about the sampling error of one length's coefficient, in log odds for each standard deviation
_USUAL = 0.995  # of the texts, which raise no novelty flag


def calibrate(
    sample: Sample,
    settings: Settings,
    limits: Limits | None,
    progress: Progress,
    scores: ScoreSet = ENGLISH_SET,
) -> Calibration:
    """With `limits`, only the regression and the ranges are fitted.

    The bounds and the record of trials come from ratios that each population got while it was left out.
    """
    ordinary = sample[sample.kinds == Kind.ORDINARY]
    edges, ramps = usual_range(ordinary.pairs, _USUAL)

    def fitted(seen: Sample) -> Calibration:
        regression = _regression(seen[seen.kinds == Kind.ORDINARY], settings, scores)
        bounds, zeros = np.full((len(LENGTHS), 2), 9.0), np.zeros(len(LENGTHS))
        return Calibration(
            *fit_limits(seen, regression, limits, scores), zeros, bounds, edges, ramps, np.zeros(1)
        )

    whole = fitted(sample)
    names, populations = np.unique(ordinary.populations, return_inverse=True)
    ratios = np.zeros(len(populations))
    for number, name in enumerate(names):
        rest = fitted(sample[sample.populations != name]) if len(names) >= LEAST_POPULATIONS else whole
        ratios[populations == number] = rest.ratios(ordinary.pairs[populations == number]).log10_lr
        progress("Leaving out each population", number + 1, len(names))
    authors = len(set(ordinary.authors))
    # Trials reuse their authors, so the authors, and not the trials, limit what can be shown.
    shown = supported_bounds(ratios, ordinary.same.astype(np.int64), by_length(ordinary.pairs.length))
    bounds = np.minimum(shown, np.log10(authors))
    trials = TrialRecord(
        log10_lr=bounded(ratios, ordinary.pairs, bounds).astype(np.float32),
        lengths=ordinary.pairs.length.astype(np.float32),
        same=ordinary.same,
        several_texts=ordinary.pairs.has_several_texts,
        populations=populations.astype(np.uint16),
        names=np.frombuffer("\n".join(names).encode(), np.uint8),
        authors=np.array([authors]),
    )
    return replace(whole, bounds=bounds, trials=trials if len(names) >= LEAST_POPULATIONS else None)


def reference_writers(texts: Sequence[Text], extractor: FeatureExtractor) -> WriterRates:
    """Those whom explanations set a habit beside: at most so many of a population, lest it be all of them."""
    writers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for text in texts:
        writers[text.population][text.author].append(text.text)
    return WriterRates.of(
        [written for authors in writers.values() for written in list(authors.values())[:200]], extractor
    )


def _regression(sample: Sample, settings: Settings, chosen: ScoreSet) -> Regression:
    """A logistic regression at each length, for equal classes. It sets the order of pairs."""
    pairs, rows = sample.pairs, by_length(sample.pairs.length)
    ranked = score_columns(*chosen.rising, *chosen.free)
    centres = (rows.T @ pairs.scores + 1e-6 * pairs.scores.mean(0)) / (rows.sum(0)[:, None] + 1e-6)
    scores = (pairs.scores - rows @ centres)[:, ranked]
    spread = scores.std(0) + 1e-6
    columns = np.column_stack([scores / spread, np.ones(len(rows))])
    design = (rows[:, :, None] * columns[:, None]).reshape(len(rows), -1)
    lowest = np.tile(np.where(np.arange(columns.shape[1]) < len(chosen.rising), 0, -np.inf), len(LENGTHS))
    emphasis = np.array([emphasis_on(name, settings.calibration_emphasis) for name in sample.populations])
    labels, start = sample.same.astype(np.int64), np.zeros(len(lowest))
    fitted = logistic(
        design, labels, 0 * emphasis, start, _smooth(columns.shape[1]), lowest, emphasis / emphasis.mean()
    )
    fitted = fitted.reshape(len(LENGTHS), -1) / np.log(10)
    weights = np.zeros(centres.shape)
    weights[:, ranked] = fitted[:, :-1] / spread
    return Regression(weights, centres, fitted[:, -1])


def _smooth(columns: int) -> Doubles:
    """A prior's precision: it keeps each column's coefficients small, and near a line over the lengths."""
    bends = np.diff(np.eye(len(LENGTHS)), 2, axis=0) / _BEND
    return np.kron(np.eye(len(LENGTHS)) + bends.T @ bends, np.eye(columns)).astype(float)
