"""The limits by themselves, on scores that are set by hand."""

from dataclasses import replace

import numpy as np
import pytest

from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.verifier.calibration import (
    DECISIVE,
    LEAST_LIMIT,
    LENGTHS,
    Calibration,
    Limits,
    Regression,
    soft_minimum,
)
from samehand.verifier.pairs import PairFeatures

ROWS = len(LENGTHS)


def regression(**weights):
    table = np.tile([weights.get(name, 0.0) for name in SCORES], (ROWS, 1))
    return Regression(table, np.zeros_like(table), np.zeros(ROWS))


RANGES = np.ones((ROWS, len(NOVELTY_FEATURES)))
CALIBRATION = Calibration(
    regression=regression(style=1, subject=1),
    limits=Limits(same=regression(word_nearness=1), different=regression(word_nearness=-1)),
    labelled=np.zeros(ROWS),
    bounds=np.full((ROWS, 2), 100.0),
    edges=RANGES,
    ramps=RANGES,
    overlap=np.zeros(1),
)
LABELLED = replace(CALIBRATION, labelled=np.ones(ROWS))


def ratios(calibration=CALIBRATION, **scores):
    columns = np.broadcast_arrays(*(np.atleast_1d(scores.get(name, 0.0)) for name in SCORES))
    count = len(columns[0])
    novelty = np.zeros((count, 2, len(NOVELTY_FEATURES)))
    pairs = PairFeatures.of_scores(np.column_stack(columns), np.full((count, 2), 1000), novelty)
    return calibration.ratios(pairs)


@pytest.mark.parametrize("sign", [1, -1])
def test_no_similarity_score_carries_a_ratio_past_what_the_distance_supports(sign):
    found = sign * ratios(style=sign * 1e6, word_nearness=sign * np.array([-5, 2, 3])).log10_lr
    assert found == pytest.approx(LEAST_LIMIT + np.array([0, 2, 3]), abs=0.01)


def test_a_ratio_well_within_its_limit_is_the_regressions_own():
    found = ratios(style=[1.5, -1.5], word_nearness=[3, -3])
    assert found.log10_lr == pytest.approx(found.raw_llr) == [1.5, -1.5]


def test_a_limit_never_raises_a_ratio_nor_turns_it_round():
    style, nearness = np.random.default_rng(0).normal(0, 3, (2, 1000))
    kept = ratios(style=style, word_nearness=nearness).log10_lr / style
    assert kept.min() > 0 and kept.max() <= 1 + 1e-9


@pytest.mark.parametrize("nearness", [-5, 0, 2])
def test_limited_pairs_keep_their_order(nearness):
    assert (np.diff(ratios(style=np.linspace(-20, 20, 81), word_nearness=nearness).log10_lr) > 0).all()


def test_the_soft_minimum_has_no_step_and_never_meets_its_limit():
    sizes = np.linspace(0, 50, 5001)
    held = soft_minimum(sizes, 2.0)
    assert 1.99 < held.max() < 2 and np.diff(held).max() <= 0.0101


@pytest.mark.parametrize("sign", [1, -1])
def test_labels_vouch_for_a_leaning_but_not_for_a_verdict_on_style(sign):
    leaning, strong = (
        sign * ratios(LABELLED, style=sign * np.array([0.7, 50]), word_nearness=-5 * sign).log10_lr
    )
    assert leaning == pytest.approx(0.7)
    assert leaning < strong < DECISIVE


def test_labels_let_topic_reach_a_verdict_that_style_only_does_not_have():
    scores = {"style": 0.2, "subject": 2, "word_nearness": -5}
    assert DECISIVE < ratios(LABELLED, **scores).log10_lr[0] < scores["subject"] + LEAST_LIMIT
    assert ratios(LABELLED.style_only(), **scores).log10_lr[0] == pytest.approx(0.2)
