import numpy as np
import polars as pl
import pytest

from samehand import SamehandError
from samehand.analysis.plans import Plan
from samehand.analysis.race import race
from samehand.analysis.systems import choose_systems
from samehand.files import read_pairs


@pytest.fixture
def table(labelled_pairs):
    def read(labels=None, **extra):
        first, second = zip(*labelled_pairs[0], strict=True)
        columns = {"TEXT1": first, "TEXT2": second, "LABEL": labels or labelled_pairs[1], **extra}
        return read_pairs(pl.DataFrame(columns), labelled=True)

    return read


def test_systems_are_ranked_on_the_same_folds_and_tested_in_pairs(table):
    result = race(
        choose_systems(recipes=["delta words=1", "delta"], settings={"calibration_folds": "2"}), table()
    )
    assert [system.model for system in result.systems] == ["delta", "delta words=1"]
    assert {system.folds for system in result.systems} == {5}
    assert result.comparisons[0].auc.p < 0.05


def test_a_pairs_own_label_never_shapes_its_answer(table, labelled_pairs, monkeypatch):
    from samehand.analysis import race as module
    from samehand.analysis.plans import Splits

    monkeypatch.setattr(module, "make_splits", lambda *_: Splits([[(np.arange(80), np.arange(80, 120))]]))
    labels, systems = labelled_pairs[1], choose_systems(recipes=["verifier", "char-ngrams"])
    for system in systems:
        true, flipped = (
            race([system], table(label_set)).answers[0]
            for label_set in (labels, labels[:80] + [1 - one for one in labels[80:]])
        )
        assert (true.decisions == flipped.decisions).all() and (true.log10_lr == flipped.log10_lr).all()


def test_shuffles_slices_and_named_authors_are_all_used(table, labelled_pairs):
    second = [row + 1000 * (1 - same) for row, same in enumerate(labelled_pairs[1])]
    pairs = table(AUTHOR1=range(120), AUTHOR2=second, site=["a", "b"] * 60, year=range(1900, 2020))
    (found,) = race(choose_systems(), pairs, Plan(folds=2, repeats=2), by=["SITE", "year", "length"]).systems
    assert found.authors_apart and found.pairs == 120 and np.sum(found.confusion) == 240
    assert set(found.shuffles) == {"macro_f1", "auc"}
    assert [(part.name, part.pairs) for part in found.slices["SITE"]] == [("a", 60), ("b", 60)]
    assert found.slices["year"][0].name == "1900–1923"


def test_too_few_authors_to_keep_apart_is_said(table):
    (found,) = race(
        choose_systems(), table(AUTHOR1=["Ann"] * 120, AUTHOR2=["Bo"] * 120), Plan(folds=2)
    ).systems
    assert not found.authors_apart and "too few authors" in found.method


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"folds": 1}, "at least 2 folds"),
        ({"holdout": 1.5}, "between 0 and 1"),
        ({"holdout": 0.001}, "smaller class"),
        ({"folds": 2, "holdout": 0.2}, "Choose one"),
    ],
)
def test_an_impossible_plan_is_explained(table, plan, message):
    with pytest.raises(SamehandError, match=message):
        race(choose_systems(), table(), Plan(**plan))


def test_options_that_would_do_nothing_are_refused():
    with pytest.raises(SamehandError, match="setting 'words'"):
        choose_systems(settings={"words": "3"})
    with pytest.raises(SamehandError, match="for the verifier"):
        choose_systems(recipes=["delta"], topic=False)
