"""The slower shipped model keeps the rules of the default one."""

import json
import pickle
import re
import shutil
import textwrap

import numpy as np
import pytest

import samehand
from samehand import Verifier, compare, load_model
from samehand.files import read_pairs
from samehand.metrics import auc
from samehand.verifier import storage


def ratio(questioned, known):
    return compare(questioned, known, model="thorough").log10_lr


def test_the_command_names_it_and_tells_one_voice_from_two(run, prose, tmp_path):
    for name, text in vars(prose).items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    result = json.loads(run("compare", "questioned.txt", "known.txt", "--model", "thorough", "--json").stdout)
    assert result["model"].startswith("thorough")
    assert result["log10_lr"] > 0 > ratio(prose.questioned, prose.stranger)


def test_shared_names_and_rare_words_do_not_raise_the_ratio(prose):
    def with_words(text, name, rare):
        return re.sub(r"\b(it|that)\b", lambda found: name if found[0] == "it" else rare, text)

    first = with_words(prose.questioned, "Quillondar", "snerking")
    shared = ratio(first, with_words(prose.stranger, "Quillondar", "snerking"))
    assert shared == pytest.approx(ratio(first, with_words(prose.stranger, "Vesterby", "glorping")), abs=1e-6)


def test_wrapping_order_and_the_batch_change_nothing(prose):
    alone = ratio(prose.known, prose.stranger)
    fresh = Verifier(pickle.loads(pickle.dumps(load_model("thorough"))))  # which remembers no window
    pairs = [(prose.questioned, prose.known), (textwrap.fill(prose.stranger, 50), prose.known)]
    assert fresh.log10_lr(pairs)[1] == pytest.approx(alone, abs=1e-3)


def test_deleting_its_marks_lowers_the_ratio(prose):
    result = compare(prose.questioned, prose.known, model="thorough")
    shorter = []
    for text in result.explanation.texts:
        marked = {at for mark in text.marks if mark.kind == "same" for at in range(mark.start, mark.end)}
        shorter.append("".join(letter for at, letter in enumerate(text.text) if at not in marked))
    assert ratio(*shorter) < result.log10_lr - 0.2


def test_a_copy_that_is_saved_is_whole(prose, tmp_path):
    made = samehand.index([prose.known, prose.stranger], tmp_path / "index", model="thorough")
    (copy,) = made.folder.glob("model-*")
    parts = {file.stem for file in copy.glob("*.safetensors")}
    assert parts == {"profiler", "calibration", "languages", "word_lists", "second"}
    assert made.search(prose.questioned)[0].log10_lr == pytest.approx(
        ratio(prose.questioned, prose.known), abs=1e-3
    )


def test_a_users_own_model_of_that_name_comes_first(tmp_path, monkeypatch):
    shutil.copytree(storage.SHIPPED, tmp_path / "thorough")
    monkeypatch.chdir(tmp_path)
    assert load_model("thorough").extractor.second is None


def test_it_ranks_short_passages_better_than_the_default(shared_data):
    pairs = read_pairs(shared_data / "pairs/crosswork-100-dev.parquet", labelled=True)
    slow, fast = (
        auc(np.array(pairs.labels[:1000]), load_model(name).log10_lr(pairs.sides[:1000]))
        for name in ("thorough", None)
    )
    assert slow > fast + 0.015
