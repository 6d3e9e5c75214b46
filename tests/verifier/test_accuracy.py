"""The shipped model on real authors that it never saw. `python -m benchmarks` gives the full figures."""

from functools import cache

import numpy as np
import pytest

from samehand import Verifier, load_model
from samehand.files import read_pairs
from samehand.metrics import auc, cllr, macro_f1


@cache
def scored(path):
    pairs = read_pairs(path, labelled=True)
    return np.array(pairs.labels), load_model().log10_lr(pairs.sides)


def seldom_accuses(labels, log10_lr, odds=2):
    """Wrong verdicts are rare, and not because nothing is said: ratios of 2 occur, mostly rightly."""
    towards = np.where(labels, log10_lr, -log10_lr)
    wrong_verdicts = max(np.mean(towards[labels == label] <= -1) for label in (0, 1))
    right, wrong = (np.mean(sign * towards >= np.log10(2)) for sign in (1, -1))
    return wrong_verdicts <= 0.03 and right >= max(0.03, odds * wrong)


@pytest.mark.parametrize("log10_lr", [0, 0.5, 2, -2])
def test_a_model_with_one_answer_for_every_pair_does_not_count_as_seldom_accusing(log10_lr):
    assert not seldom_accuses(np.arange(100) % 2, np.full(100, log10_lr))


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("pairs/crosswork-100-dev", 0.68),
        ("pairs/crosswork-1000-dev", 0.84),
        ("benchmarks/pairs-blogs", 0.72),
        ("benchmarks/pairs-imdb", 0.72),
    ],
)
def test_it_ranks_well_is_calibrated_and_seldom_accuses(shared_data, name, least):
    labels, log10_lr = scored(shared_data / f"{name}.parquet")
    assert auc(labels, log10_lr) >= least
    assert cllr(labels, log10_lr) < 1
    assert seldom_accuses(labels, log10_lr)


def test_strangers_in_one_thread_are_seldom_called_the_same(shared_data):
    labels, log10_lr = scored(shared_data / "pairs/same-topic-dev.parquet")
    assert seldom_accuses(labels, log10_lr, odds=1.25)


@pytest.mark.xfail(strict=True, reason="the limits leave 10.7% of these pairs a right verdict")
def test_caution_has_not_cost_the_verdicts_on_long_passages(shared_data):
    """Release 0.2.0 gave a right verdict on 19% of these pairs."""
    labels, log10_lr = scored(shared_data / "pairs/crosswork-1000-dev.parquet")
    assert np.mean(np.where(labels, log10_lr, -log10_lr) >= 1) >= 0.19


def test_training_on_the_contest_replica_keeps_its_figure(shared_data):
    train, dev = (
        read_pairs(shared_data / f"pairs/contest-{part}.csv", labelled=True) for part in ("train", "dev")
    )
    assert macro_f1(np.array(dev.labels), Verifier().fit(train, train.labels).predict(dev)) >= 0.75
