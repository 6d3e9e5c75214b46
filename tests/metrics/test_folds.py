import numpy as np
import pytest

from samehand.metrics.folds import folds, holdout


def pairs_among(author_ids, seed):
    rng = np.random.default_rng(seed)
    authors = rng.integers(author_ids, size=(600, 2))
    authors[:150, 1] = authors[:150, 0]
    return (authors[:, 0] == authors[:, 1]).astype(int), authors


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("author_ids", [40, 5000])
@pytest.mark.parametrize("count", [2, 5])
def test_each_pair_is_scored_once_by_a_model_that_saw_neither_author(author_ids, count, seed):
    labels, authors = pairs_among(author_ids, seed)
    splits = folds(labels, count, seed, authors)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(600))
    for train, test in splits:
        assert not set(authors[train].flat) & set(authors[test].flat)
        assert labels[train].mean() == pytest.approx(labels.mean(), abs=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_a_holdout_keeps_authors_apart_and_the_class_balance(seed):
    labels, authors = pairs_among(60, seed)
    ((train, test),) = holdout(labels, 0.2, seed, authors)
    assert not set(authors[train].flat) & set(authors[test].flat)
    assert labels[test].mean() == pytest.approx(labels.mean(), abs=0.02)
    assert 80 < len(test) < 160
