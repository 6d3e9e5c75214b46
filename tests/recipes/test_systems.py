"""What every recipe must do, with each of its options."""

import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC

from samehand import SamehandError
from samehand.metrics import auc
from samehand.recipes import RECIPES, load_recipe, make_recipe
from samehand.recipes.base import RecipeWarning
from samehand.recipes.blocks.counts import COUNTED
from samehand.recipes.blocks.surface import Style

TUNING = "epochs=12 rate=0.01 batch=8"
# Each with what it needs. {bert} and the like stand for tiny models' folders.
CASES = {
    "char-ngrams": "",
    "delta": "",
    "delta distance=burrows words=20 culling=10": "",
    "impostors rounds=10": "",
    "compression": "recipes",
    "compression relative=true": "recipes",
    "lambdag references=3 order=3": "recipes tagger",
    "tfidf-network epochs=15 rate=0.02": "",
    f"tfidf-network epochs=10 rate=0.02 features=averages,tokens:raw,{','.join(COUNTED)}": "recipes tagger",
    "tfidf-network network=recurrent epochs=6 rate=0.02": "neural",
    "tfidf-network network=transformer epochs=6 rate=0.02 encoder={bert}": "neural",
    "tfidf-boosting trees=10": "recipes wordnet",
    "tfidf-boosting classifier=logistic smote=true": "recipes wordnet",
    "tfidf-boosting classifier=xgboost trees=10": "recipes wordnet",
    "embedding-contrast encoder={bert}": "neural",
    "embedding-contrast encoder={bert} classifier=lightgbm trees=10": "neural recipes",
    "embedding-contrast encoder={bert} classifier=random-forest trees=10": "neural",
    "interpretable encoder={bert} masking=0.1": "neural",
    "interpretable encoder={bert} classifier=mlp": "neural",
    "hybrid-ensemble encoder={bert}": "neural",
    "hybrid-ensemble channel=style": "",
    f"fine-tuned models={{bert}} {TUNING}": "neural",
    f"fine-tuned models={{gpt2}},{{roberta}} {TUNING}": "neural",
    "bertaa models={bert} epochs=1": "neural",
    "mix": "",
    "stack": "",
}


@pytest.fixture(scope="module")
def many_writers(write_as):
    labels = [int(row % 3 == 0) for row in range(72)]
    pairs = [
        (write_as(row, 200, 0), write_as(row + 99 * (1 - same), 200, 1)) for row, same in enumerate(labels)
    ]
    return SimpleNamespace(X=pairs[:48], y=labels[:48], test=pairs[48:], truth=np.array(labels[48:]))


def test_every_recipe_has_a_case():
    assert {case.split()[0] for case in CASES} | {"llm-judge"} == set(RECIPES)


@pytest.mark.filterwarnings("ignore:.*predicts one class")
@pytest.mark.parametrize("case", CASES)
def test_it_learns_and_answers_alike_alone_and_after_loading(case, easy, many_writers, need, tiny, tmp_path):
    if case.startswith(("impostors", "lambdag")):  # these need a population of other writers
        easy = many_writers
    need(*CASES[case].split())
    models = {
        kind: shutil.copytree(tiny(kind), tmp_path / kind)
        for kind in ("bert", "gpt2", "roberta")
        if kind + "}" in case
    }
    recipe = clone(make_recipe(case.format(**models), calibration_folds=2)).fit(easy.X, easy.y)
    ratios = recipe.log10_lr(easy.test)
    assert auc(easy.truth, ratios) > 0.8
    assert np.abs(ratios).max() <= np.log10(len(easy.y))
    assert recipe.log10_lr(easy.test[5:6]) == pytest.approx(ratios[5], abs=1e-3)

    recipe.save(tmp_path / "saved")
    for folder in [*models.values(), *tmp_path.glob("cache")]:
        shutil.rmtree(folder)
    loaded = load_recipe(tmp_path / "saved")
    assert loaded.log10_lr(easy.test[::-1])[::-1] == pytest.approx(ratios, abs=1e-3)
    assert loaded.predict_proba(easy.test[:2]).sum(1) == pytest.approx(1)
    assert np.isfinite(loaded.log10_lr([("?", "1"), ("字 字", "the " * 300)])).all()


def test_scikit_learn_can_cross_validate_it_with_the_callers_own_labels(easy):
    format_value = np.array(["different", "same"])[easy.y]
    assert (
        cross_val_score(
            make_recipe("char-ngrams"), [" [SNIPPET] ".join(pair) for pair in easy.X], format_value, cv=2
        ).min()
        > 0.9
    )


def test_a_mix_takes_blocks_and_a_classifier_as_objects(easy):
    mix = make_recipe("mix", blocks=[Style(), "overlap"], classifier=LinearSVC()).fit(easy.X, easy.y)
    assert mix.score(easy.test, easy.truth) > 0.9
    assert "shared words" in mix.importances()


def test_a_model_that_memorises_is_not_believed(labelled_pairs):
    noise = np.random.default_rng(0).permutation(labelled_pairs[1])
    memoriser = make_recipe("mix blocks=char-products C=10000")
    with pytest.warns(RecipeWarning):
        stack = make_recipe("stack", recipes=[memoriser], calibration_folds=3).fit(labelled_pairs[0], noise)
        stack.predict(labelled_pairs[0][:1] * 30)
    unseen = [
        (first, second)
        for (first, _), (_, second) in zip(labelled_pairs[0], labelled_pairs[0][::-1], strict=True)
    ]
    assert np.abs(stack.log10_lr(unseen)).max() < 1


def test_one_answer_for_every_pair_is_said_aloud(easy):
    with pytest.warns(RecipeWarning, match="predicts one class, 0, for all 48"):
        make_recipe("delta threshold=1").fit(easy.X, easy.y)


def test_a_network_keeps_its_loss_curves(easy):
    losses = make_recipe("tfidf-network epochs=7 rate=0.02 calibration_folds=2").fit(easy.X, easy.y).losses()
    assert {name: len(curve) for name, curve in losses.items()} == {"training": 7, "validation": 7}
    assert losses["training"][-1] < losses["training"][0]


def test_contributions_add_up_to_the_ratio(easy, tiny):
    recipe = make_recipe("interpretable", encoder=tiny("bert")).fit(easy.X, easy.y)
    parts = recipe.contributions(easy.test)
    unbounded = recipe.calibration_.slope_ * recipe.raw_scores(easy.test)
    assert len(parts[0]) == 7
    assert np.ptp(unbounded - [sum(part.values()) for part in parts]) < 1e-9


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("deltas", "no recipe"),
        ("delta word=3", "has no setting 'word'"),
        ("delta words=many", "a whole number from 1 up"),
        ("delta distance=far", "one of burrows, cosine"),
        ("mix blocks=colour", "no block"),
        ("mix C=nan", "above 0"),
        ("mix classifier=oracle", "no classifier"),
        ("char-ngrams length=900", "No vocabulary"),
        ("llm-judge", "endpoint"),
    ],
)
def test_a_bad_setting_is_explained(spec, message, easy):
    with pytest.raises(SamehandError, match=message):
        make_recipe(spec).fit(easy.X, easy.y)


def test_too_few_pairs_and_no_training_are_refused(easy):
    with pytest.raises(SamehandError, match="only 2 pairs"):
        make_recipe("delta").fit(easy.X[:6], easy.y[:6])
    with pytest.raises(SamehandError, match="not been trained"):
        make_recipe("delta").predict(easy.test)


def test_a_missing_library_gives_the_install_command(easy, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(SamehandError, match=r'pip install "\.\[recipes\]"'):
        make_recipe("mix classifier=lightgbm").fit(easy.X, easy.y)
