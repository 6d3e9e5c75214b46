"""Fitting the limits, on invented scores."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.progress import silent
from samehand.training import Settings
from samehand.training.calibrating.fitting import calibrate
from samehand.training.calibrating.limits import _ALLOWED
from samehand.training.calibrating.trials import Kind, Sample
from samehand.verifier.pairs import PairFeatures

COUNT = 2400
SAME = np.arange(COUNT) % 2 == 0


def pairs(seed, oddity=0.0):
    """Similarity tells the classes apart best, but an oddity raises it. The distance does not move."""
    rng, scores = np.random.default_rng(seed), np.zeros((COUNT, len(SCORES)), np.float32)
    scores[:, list(SCORES).index("habits")] = rng.normal(3 * SAME + oddity)
    scores[:, list(SCORES).index("pattern_nearness")] = rng.normal(2 * SAME)
    novelty = np.zeros((COUNT, 2, len(NOVELTY_FEATURES)), np.float32)
    return PairFeatures.of_scores(scores, np.full((COUNT, 2), 1000), novelty)


@pytest.fixture(scope="module")
def calibration():
    populations, authors = ((np.arange(COUNT) // 2 % count).astype(str) for count in (2, 600))
    sample = Sample(pairs(0), SAME, populations, np.full(COUNT, Kind.ORDINARY), authors)
    return calibrate(sample, Settings(), None, silent)


def test_the_fitted_limits_leave_many_right_verdicts_and_no_more_wrong_ones_than_allowed(calibration):
    towards = calibration.ratios(pairs(1)).log10_lr * (2 * SAME - 1)
    for side, allowed in zip((~SAME, SAME), _ALLOWED[Kind.ORDINARY], strict=True):
        assert np.mean(towards[side] >= 1) > 0.4
        assert np.mean(towards[side] <= -1) < allowed + 0.01  # two standard errors


def test_an_oddity_that_was_never_seen_fools_the_regression_but_not_the_limits(calibration):
    ratios = calibration.ratios(pairs(1, oddity=10))
    assert np.mean(ratios.raw_llr[~SAME] >= 1) > 0.95
    assert np.mean(ratios.log10_lr[~SAME] >= 1) < 0.07
