import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from samehand import metrics
from samehand.metrics.curves import reliability, tippett
from samehand.metrics.effect_sizes import EffectSize


def drawn(seed, size=300):
    rng = np.random.default_rng(seed)
    labels = (rng.random(size) < 0.3).astype(int)
    return labels, rng.normal(labels - 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_measures_agree_with_scikit_learn_and_scipy_even_with_ties(seed):
    labels, scores = drawn(seed)
    scores, predicted, chances = scores.round(1), (scores > 0).astype(int), stats.norm.cdf(scores)
    assert metrics.auc(labels, scores) == pytest.approx(reference.roc_auc_score(labels, scores))
    assert metrics.macro_f1(labels, predicted) == pytest.approx(
        reference.f1_score(labels, predicted, average="macro")
    )
    assert metrics.f1(labels, predicted) == pytest.approx(reference.f1_score(labels, predicted))
    assert metrics.f05u(labels, chances) == pytest.approx(reference.fbeta_score(labels, predicted, beta=0.5))
    assert metrics.brier(labels, chances) == pytest.approx(1 - reference.brier_score_loss(labels, chances))
    assert np.allclose(
        metrics.roc(labels, scores), reference.roc_curve(labels, scores, drop_intermediate=False)[:2]
    )
    assert metrics.min_cllr(labels, scores) <= metrics.cllr(labels, scores)
    expected = stats.mannwhitneyu(scores[labels == 1], scores[labels == 0]).statistic
    assert EffectSize.of(labels, scores).mann_whitney_u == pytest.approx(expected)


def test_the_equal_error_rate_of_two_normals_is_the_textbooks():
    labels, scores = drawn(0, 50_000)
    assert metrics.eer(labels, scores) == pytest.approx(stats.norm.cdf(-0.5), abs=0.01)
    assert [metrics.eer(labels, scores) for scores in (labels, 0 * labels)] == [0, 0.5]


def test_pan_rewards_no_answer_as_worked_by_hand():
    found = metrics.pan_measures(np.array([1, 1, 0, 0]), np.array([0.9, 0.5, 0.1, 0.7]))
    expected = {"auc": 0.75, "c_at_1": 0.625, "f05u": 0.5, "f1": 2 / 3, "brier": 0.81}
    assert found == pytest.approx(expected | {"overall": np.mean(list(expected.values()))})


def test_scoring_the_same_pairs_again_does_not_narrow_an_interval():
    labels, scores = drawn(1)
    once = metrics.bootstrap(metrics.auc, labels, scores)
    tiled = (np.tile(column, 4) for column in (labels, scores))
    again = metrics.bootstrap_all(
        lambda *arrays: {"": metrics.auc(*arrays)}, *tiled, pairs=np.tile(range(300), 4)
    )[""]
    assert once.low < once.value < once.high
    assert again.high - again.low == pytest.approx(once.high - once.low, rel=0.1)


def test_the_paired_test_tells_a_better_system_from_an_equal_one():
    labels, scores = drawn(2)
    assert metrics.paired_test(metrics.auc, labels, scores, 2 * scores).p == 1
    better = metrics.paired_test(metrics.auc, labels, scores + 0.3 * labels, scores)
    assert better.low > 0 and better.p < 0.01


def test_true_probabilities_lie_on_the_diagonal():
    rng = np.random.default_rng(0)
    chances = rng.random(5000)
    labels = (rng.random(5000) < chances).astype(int)
    assert max(abs(one.stated - one.observed.value) for one in reliability(labels, chances)) < 0.06
    _, different, same = tippett(labels, chances)
    assert (same >= different).all() and same[0] == 1 and same[-1] == 0
