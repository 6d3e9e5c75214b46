import csv
import json
import os

import pytest

from samehand.files import write_table
from samehand.recipes import make_recipe


@pytest.fixture(autouse=True)
def files(labelled_pairs, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEHAND_CACHE", str(tmp_path / "cache"))
    texts = [" [SNIPPET] ".join(pair) for pair in labelled_pairs[0]]
    write_table(tmp_path / "train.csv", {"ID": range(120), "TEXT": texts, "LABEL": labelled_pairs[1]})
    write_table(tmp_path / "test.csv", {"ID": ["a", "b", "c"], "TEXT": [*texts[:2], "no marker"]})


def test_recipes_are_listed_without_loading_torch(run):
    done = run("recipes", "--json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    listed = {one["name"]: one for one in json.loads(done.stdout)}
    assert len(listed) == 15 and all(one["description"] for one in listed.values())
    assert listed["hybrid-ensemble"]["settings"]["C"]["default"] == "0.1"
    assert " torch\n" not in done.stderr


def test_a_trained_recipe_predicts_every_row_from_its_folder(run, tmp_path, labelled_pairs):
    assert run("train", "train.csv", "-o", "saved", "--recipe", "delta", "--set", "words=60").returncode == 0
    assert json.loads((tmp_path / "saved/samehand-recipe.json").read_text())["settings"]["words"] == "60"
    done = run("predict", "test.csv", "-o", "-", "--model", "saved", "--scores", "--keep-going")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    expected = make_recipe("delta", words=60).fit(*labelled_pairs).log10_lr(labelled_pairs[0][:2])
    assert [row["ID"] for row in rows] == ["a", "b", "c"] and expected.all()
    assert [float(row["LOG10_LR"]) for row in rows] == pytest.approx([*expected, 0], abs=1e-5)


def test_an_untrained_recipe_writes_nothing(run, tmp_path):
    done = run("predict", "train.csv", "-o", "out.csv", "--recipe", "delta")
    assert done.returncode == 1 and "--train" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out.csv").exists()


def test_several_recipes_give_one_table_with_times(run):
    done = run(
        "evaluate",
        "train.csv",
        "--recipe",
        "verifier",
        "--recipe",
        "delta",
        "--holdout",
        "0.3",
        "--by",
        "length",
    )
    assert all(words in done.stdout for words in ("30% held out", "Seconds", " against ", "By length"))


def test_a_report_takes_unlabelled_pairs_with_a_bad_row(run, tmp_path):
    done = run("report", "test.csv", "-o", "report.html", "--json", "--data", "numbers.json")
    data = json.loads(done.stdout)
    assert data == json.loads((tmp_path / "numbers.json").read_text())
    assert (data["ids"], data["results"], data["signal"]["encoder"]) == (["a", "b"], None, "tfidf")
    assert "no labels" in (tmp_path / "report.html").read_text("utf-8")
