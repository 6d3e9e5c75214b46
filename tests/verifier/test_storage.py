import json
import shutil
from pathlib import Path

import pytest

from samehand import SamehandError, Verifier, load_model
from samehand.verifier import storage

STORED = Path(__file__).parents[1] / "stored"


def test_a_saved_model_answers_the_same_without_the_shipped_one(labelled_pairs, tmp_path, monkeypatch):
    fitted = Verifier().fit(*labelled_pairs)
    fitted.save(tmp_path / "model")
    monkeypatch.setattr(storage, "_shipped", None)
    loaded = Verifier.load(tmp_path / "model")
    assert (loaded.decision_function(labelled_pairs[0]) == fitted.decision_function(labelled_pairs[0])).all()


def test_a_model_of_format_1_gives_the_answers_that_it_gave(tmp_path):
    """Release 0.1.0 built it from invented texts, and recorded these ratios."""
    cases = json.loads((STORED / "model-1.json").read_bytes())
    Verifier(STORED / "model-1").save(tmp_path / "again")
    for folder in STORED / "model-1", tmp_path / "again":
        ratios = Verifier(folder).log10_lr([case[:2] for case in cases])
        assert ratios == pytest.approx([case[2] for case in cases], abs=1e-4)


def test_the_shipped_model_is_within_its_size():
    assert sum(file.stat().st_size for file in storage.SHIPPED.iterdir()) < 25e6


def described(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("profiler.safetensors", lambda data: data[:-9], r"profiler\.safetensors: the model is damaged"),
        ("calibration.safetensors", lambda data: data[:-1] + b"\x01", "damaged"),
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
