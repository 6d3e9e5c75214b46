"""The shipped model on real authors that it never saw. `python -m benchmarks` gives the full figures."""

import numpy as np
import pytest

from samehand import Verifier, load_model
from samehand.files import read_pairs
from samehand.metrics import auc, cllr, macro_f1


def scored(path):
    pairs = read_pairs(path, labelled=True)
    return np.array(pairs.labels), load_model().log10_lr(pairs.sides)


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
    assert np.mean(log10_lr[labels == 1] <= -1) <= 0.03
    assert np.mean(log10_lr[labels == 0] >= 1) <= 0.03


def test_strangers_in_one_thread_are_seldom_called_the_same(shared_data):
    labels, log10_lr = scored(shared_data / "pairs/same-topic-dev.parquet")
    assert np.mean(log10_lr[labels == 0] >= 1) <= 0.03


def test_training_on_the_contest_replica_keeps_its_figure(shared_data):
    train, dev = (
        read_pairs(shared_data / f"pairs/contest-{part}.csv", labelled=True) for part in ("train", "dev")
    )
    assert macro_f1(np.array(dev.labels), Verifier().fit(train, train.labels).predict(dev)) >= 0.75
