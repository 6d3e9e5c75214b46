import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

import samehand
from samehand import SamehandError, Verifier, load_model
from samehand.features.extractor import SCORES
from samehand.features.variation import VIEWS
from samehand.verifier import storage
from samehand.verifier.arrays import to_arrays
from samehand.verifier.pairs import pair_features
from samehand.verifier.population.storage import save_model

STORED = Path(__file__).parents[1] / "stored"


def test_a_saved_model_answers_the_same_without_the_shipped_one(labelled_pairs, tmp_path, monkeypatch):
    fitted = Verifier().fit(*labelled_pairs)
    fitted.save(tmp_path / "model")
    monkeypatch.setattr(storage, "_shipped", None)
    loaded = Verifier.load(tmp_path / "model")
    assert (loaded.decision_function(labelled_pairs[0]) == fitted.decision_function(labelled_pairs[0])).all()


@pytest.fixture(params=["model-1", "model-2"])
def old(request):
    """A model of an earlier release, with some pairs' features and the ratios that it gave them."""
    cases = json.loads((STORED / f"{request.param}.json").read_bytes())
    folder = STORED / request.param
    model, (questioned, known, log10_lr, raw_llr) = load_model(folder), zip(*cases, strict=True)
    pairs = [([first], [second]) for first, second in zip(questioned, known, strict=True)]
    features = pair_features(pairs, model.extractor)
    return SimpleNamespace(
        folder=folder, model=model, pairs=pairs, features=features, log10_lr=log10_lr, raw_llr=raw_llr
    )


def test_an_old_model_keeps_its_encoder_weights_prior_and_threshold(old):
    described, model = json.loads((old.folder / storage.DESCRIPTION).read_bytes()), old.model
    assert all(getattr(model, key) == described[key] for key in ("name", "prior", "threshold", "about"))
    ratios = model.ratios(old.features)
    assert ratios.raw_llr == pytest.approx(old.raw_llr, abs=1e-4)
    assert np.sign(ratios.log10_lr).tolist() == np.sign(old.log10_lr).tolist()


def test_an_old_model_gains_the_shipped_limits(old):
    for part in "calibration", "languages":
        own, shipped = (to_arrays(getattr(model, part).limits) for model in (old.model, load_model()))
        np.testing.assert_equal(own, shipped)
    # Long texts that are far apart by every distance, before a regression that is sure of one author.
    pairs, own = old.features, old.model.calibration
    pairs.words[:], pairs.novelty[:] = 1000, 0
    pairs.scores[:, [list(SCORES).index(f"{view}_nearness") for view in VIEWS]] = -3
    fooled = replace(
        own, regression=replace(own.regression, offsets=np.full(6, 50)), bounds=np.full((6, 2), 9)
    )
    assert all(0 < ratio < 1 for ratio in fooled.ratios(pairs).log10_lr)


def test_an_old_model_that_is_saved_again_needs_nothing_that_is_shipped(old, tmp_path, monkeypatch):
    storage.save_model(old.model, tmp_path / "again")
    monkeypatch.setattr(storage, "SHIPPED", tmp_path / "models" / "default")
    again = load_model(tmp_path / "again")
    assert again.log10_lr(old.pairs).tolist() == old.model.log10_lr(old.pairs).tolist()
    assert again.tasks == old.model.tasks != {}


def test_an_old_model_explains_serves_the_tasks_and_can_be_fitted_again(old, labelled_pairs):
    texts = [text for pair in old.pairs for (text,) in pair][1:]
    result = samehand.compare(texts[0], texts[2], model=old.folder)
    assert result.explanation.standing is None and result.explanation.strongest("same")
    assert len(samehand.cluster(texts, model=old.folder).clusters) == len(texts)
    assert Verifier(old.folder).fit(*labelled_pairs).score(*labelled_pairs) > 0.8


def test_a_model_of_format_3_keeps_its_english_answers_and_its_population(tmp_path):
    model = load_model(STORED / "model-3")
    save_model(model, tmp_path / "again")
    assert model.population.summary.writers == 8
    for questioned, known, log10_lr, weight in json.loads((STORED / "model-3.json").read_bytes()):
        result = samehand.compare(questioned, known, model=model)
        assert result.reference_weight == weight
        # The population is fitted again, with limits that hold `same` back less.
        assert result.log10_lr == pytest.approx(log10_lr, abs=0.5 if weight else 1e-4)
        again = samehand.compare(questioned, known, model=tmp_path / "again")
        assert again.log10_lr == pytest.approx(result.log10_lr, abs=0.01)


def test_the_extractor_that_a_stack_of_format_3_holds_gains_todays_word_lists():
    folder = STORED / "model-3"
    lists = {
        f"word_lists.{name}": value for name, value in load_file(folder / "word_lists.safetensors").items()
    }
    extractor = storage.extractor_from(load_file(folder / "profiler.safetensors") | lists)
    np.testing.assert_equal(to_arrays(extractor), to_arrays(load_model(folder).extractor))


def test_the_shipped_model_is_within_its_size():
    assert sum(file.stat().st_size for file in storage.SHIPPED.iterdir()) < 25e6


def described(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("profiler.safetensors", lambda data: data[:-9], r"profiler\.safetensors: the model is damaged"),
        ("calibration.safetensors", lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (storage.DESCRIPTION, lambda data: data[:20], "damaged"),
        (storage.DESCRIPTION, lambda data: b"[]", "damaged"),
        (storage.DESCRIPTION, described(prior=7), "damaged"),
        (storage.DESCRIPTION, described(format=99), "Upgrade samehand"),
    ],
)
def test_damage_is_named(tmp_path, file, damage, message):
    folder = shutil.copytree(storage.SHIPPED, tmp_path / "model")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(SamehandError, match=message):
        load_model(folder)


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(SamehandError, match="no such folder"):
        load_model(tmp_path / "missing")
