import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score

from samehand import SamehandError, Verifier, compare


def test_it_works_in_scikit_learns_searches(labelled_pairs):
    assert cross_val_score(Verifier(), *labelled_pairs, cv=3, scoring="roc_auc").min() > 0.8
    search = GridSearchCV(Verifier(), {"C": [0.1, 1], "topic": [True, False]}, cv=2, scoring="f1_macro")
    assert search.fit(*labelled_pairs).best_score_ > 0.7
    assert not hasattr(clone(search.best_estimator_), "model_")


def test_every_shape_of_pairs_gives_the_same_answer(labelled_pairs):
    pairs = labelled_pairs[0][:4]
    joined = [f"{a} [SNIPPET] {b}" for a, b in pairs]
    expected = [compare(*pair).log10_lr for pair in pairs]
    for samples in (
        np.array(pairs),
        [(a, [b]) for a, b in pairs],
        joined,
        pd.Series(joined, index=[9, 3, 3, 1]),
        pd.DataFrame({"ID": [1, 1, 2, 3], "TEXT": joined, "LABEL": 0}),
        pd.DataFrame(pairs, columns=["first", "second"]),
    ):
        assert Verifier().log10_lr(samples) == pytest.approx(expected, abs=1e-5)


def test_it_learns_the_prior_and_answers_in_the_callers_labels(labelled_pairs):
    pairs, labels = labelled_pairs
    verifier = Verifier().fit(pairs, np.where(labels, "same", "different"))
    assert verifier.model_.prior == pytest.approx(1 / 3)
    above = verifier.predict_proba(pairs)[:, 1] > verifier.model_.threshold
    assert list(verifier.predict(pairs)) == list(np.where(above, "same", "different"))


def test_random_labels_make_it_unsure(labelled_pairs):
    pairs, labels = labelled_pairs
    shuffles = [np.random.default_rng(seed).permutation(labels[:80]) for seed in range(5)]
    true, *random = (
        np.abs(Verifier().fit(pairs[:80], y).log10_lr(pairs[80:])) for y in [labels[:80], *shuffles]
    )
    assert np.mean(random) < true.mean() / 4
    assert np.mean(np.array(random) >= 1) < 0.02


def test_it_learns_from_labels_that_names_and_overlap_mean_one_author(write_as):
    def pair(row, kind):
        first, second = (write_as(7, 80, 2 * row + side) for side in (0, 1))
        name = "Zorv" + "".join(chr(97 + int(digit)) for digit in str(row))
        if kind == "overlap":
            return first, first[:200] + second
        return f"{name} {first}", f"{name if kind == 'name' else 'Ulbrecht'} {second}"

    kinds = (["name"] * 4 + ["overlap"] + ["neither"] * 10) * 10
    pairs, labels = [pair(row, kind) for row, kind in enumerate(kinds)], [kind != "neither" for kind in kinds]
    new = [pair(900, "name"), pair(901, "overlap"), pair(902, "neither"), (pairs[0][0],) * 2]
    assert list(Verifier().fit(pairs, labels).predict(new)) == [True, True, False, True]
    style_only = Verifier(topic=False).fit(pairs, labels).model_
    assert [
        found.log10_lr for found in compare(*new[0], model=style_only).evidence if found.channel == "topic"
    ] == [0]


def test_fitting_to_short_pairs_leaves_long_ones_alone(labelled_pairs, write_as):
    long = [(write_as(1, 3000, 0), write_as(1, 3000, 1))]
    assert Verifier().fit(*labelled_pairs).log10_lr(long) == pytest.approx(Verifier().log10_lr(long))


@pytest.mark.parametrize(
    ("samples", "labels", "message"),
    [
        ([("One.", "Two.")] * 2, [1, 1], "both classes"),
        ([("One.", "Two.")] * 2, [0, 2], '"2" is not a label'),
        ([("One.", "Two.")] * 2, [0], "2 pairs, and y has 1"),
        (["One. [SNIPPET] Two.", "Only one."], [0, 1], r"X\[1\].*no \[SNIPPET\]"),
        ([("One.", "Two."), ("One.", "")], [0, 1], r"X\[1\].*empty"),
        ("One. [SNIPPET] Two.", [1], "not a list of pairs"),
    ],
)
def test_bad_samples_are_explained(samples, labels, message):
    with pytest.raises(SamehandError, match=message):
        Verifier().fit(samples, labels)
