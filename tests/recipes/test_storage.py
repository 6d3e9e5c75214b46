import json
from pathlib import Path

import pytest

from samehand import SamehandError, Verifier, load_model
from samehand.recipes import load_recipe, make_recipe
from samehand.recipes.blocks.surface import Overlap


@pytest.fixture
def saved(easy, tmp_path):
    make_recipe("delta").fit(easy.X, easy.y).save(tmp_path / "saved")
    return tmp_path / "saved"


@pytest.mark.filterwarnings("ignore:.*was saved with scikit-learn")
def test_a_stack_of_an_earlier_release_opens_whole_and_decides_as_it_did():
    """Its verifier has gained the limits, so its ratios may move towards 1."""
    stored = Path(__file__).parents[1] / "stored"
    cases, recipe = json.loads((stored / "recipe-1.json").read_bytes()), load_recipe(stored / "recipe-1")
    pairs, before = [case[:2] for case in cases], [case[2] for case in cases]
    assert (recipe.prior_, recipe.threshold_) == (1 / 3, 0.38)
    assert recipe.log10_lr(pairs) == pytest.approx(before, abs=0.15)
    assert (abs(recipe.log10_lr(pairs)) <= [abs(ratio) + 0.01 for ratio in before]).all()
    assert list(recipe.predict(pairs)) == [ratio > 0 for ratio in before]


def test_a_changed_file_is_refused(saved):
    (saved / "recipe.skops").write_bytes(b"not that")
    with pytest.raises(SamehandError, match="damaged"):
        load_recipe(saved)


def test_a_later_format_asks_for_an_upgrade(saved):
    (saved / "samehand-recipe.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(SamehandError, match="Upgrade"):
        load_recipe(saved)


def test_a_function_in_a_saved_recipe_is_never_loaded(easy, tmp_path):
    recipe = make_recipe("char-ngrams").fit(easy.X, easy.y)
    recipe.scorer_.tfidf_.preprocessor = json.dumps
    recipe.save(tmp_path / "saved")
    with pytest.raises(SamehandError, match=r"would run code.*json\.dumps"):
        load_recipe(tmp_path / "saved")


def test_a_users_own_block_loads_only_when_they_vouch_for_it(easy, tmp_path, monkeypatch):
    custom = type("OwnBlock", (Overlap,), {"__module__": "json"})
    monkeypatch.setattr(json, "OwnBlock", custom, raising=False)
    make_recipe("mix", blocks=[custom()]).fit(easy.X, easy.y).save(tmp_path / "saved")
    with pytest.raises(SamehandError, match="trusted"):
        load_recipe(tmp_path / "saved")
    assert load_recipe(tmp_path / "saved", trusted=[custom]).score(easy.test, easy.truth) > 0.8


def test_a_tree_that_points_outside_itself_is_refused(easy, tmp_path):
    recipe = make_recipe("mix blocks=overlap classifier=boosting trees=2").fit(easy.X, easy.y)
    recipe.scorer_.classifier_.estimators_[0, 0].tree_.children_left[0] = 10**6
    recipe.save(tmp_path / "saved")
    with pytest.raises(SamehandError, match="outside itself"):
        load_recipe(tmp_path / "saved")


def test_a_stack_keeps_a_verifier_that_was_handed_to_it(easy, tmp_path):
    stack = make_recipe("stack", recipes=[Verifier(load_model())], calibration_folds=2).fit(easy.X, easy.y)
    stack.save(tmp_path / "saved")
    assert load_recipe(tmp_path / "saved").raw_scores(easy.test) == pytest.approx(stack.raw_scores(easy.test))
