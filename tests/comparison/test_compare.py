import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from samehand import SamehandError, compare, embed
from samehand.comparison.compare import verdict


def test_the_probability_follows_from_the_prior_and_the_ratio(prose):
    even, unlikely = (compare(prose.questioned, prose.known, prior=prior) for prior in (None, 0.1))
    assert (even.prior, even.log10_lr) == (0.5, unlikely.log10_lr)
    assert unlikely.probability / (1 - unlikely.probability) == pytest.approx(even.likelihood_ratio / 9)


@pytest.mark.parametrize(
    ("log10_lr", "expected", "strength", "words"),
    [
        (1.0, "same", "moderate", "Same author"),
        (0.999, "inconclusive", "weak", "9.9 times"),
        (-0.1, "inconclusive", "none", "leans towards different"),
        (-2.1, "different", "moderately strong", "1/125"),
        (0.0, "inconclusive", "none", "neither"),
        (-0.04, "inconclusive", "none", "neither"),
    ],
)
def test_the_ratio_is_put_into_words(prose, log10_lr, expected, strength, words):
    result = replace(compare(prose.questioned, prose.known), log10_lr=log10_lr, verdict=verdict(log10_lr))
    assert (result.verdict, result.strength) == (expected, strength)
    assert words in str(result)
    assert ("imitation was not tested" in result.to_dict()["conclusion"]) == (expected == "same")


def test_the_channels_add_up_and_the_result_is_plain_data(prose):
    result = json.loads(json.dumps(compare(prose.questioned, prose.known).to_dict()))
    assert sum(found["log10_lr"] for found in result["evidence"]) == pytest.approx(result["log10_lr"])


@pytest.mark.parametrize(
    "name", ["a.txt", "essays/My first essay.docx", r"C:\texts\letter", "/home/texts/letter"]
)
def test_a_file_name_is_not_taken_for_a_text(prose, name):
    with pytest.raises(SamehandError, match="name of a file"):
        compare(prose.known, name)


def test_a_path_is_read_and_a_folder_gives_its_files(prose, tmp_path):
    (tmp_path / "known").mkdir()
    for name, text in {
        "q.txt": prose.questioned,
        "known/1.txt": prose.known,
        "known/2.txt": prose.stranger,
    }.items():
        (tmp_path / name).write_text(text, "utf-16")
    expected = compare(prose.questioned, [prose.known, prose.stranger]).log10_lr
    assert compare(tmp_path / "q.txt", tmp_path / "known").log10_lr == expected


@pytest.mark.parametrize(
    ("known", "options", "message"),
    [
        (" \n", {}, "known text is empty"),
        ([], {}, "no known text"),
        (["Some text.", None], {}, "Known text 2 is of type NoneType"),
        (b"bytes", {}, "of type bytes"),
        (Path("nowhere.txt"), {}, "no such file"),
        ("Some text.", {"prior": 1}, "between 0 and 1"),
        ("Some text.", {"prior": float("nan")}, "between 0 and 1"),
    ],
)
def test_bad_arguments_are_explained(prose, known, options, message):
    with pytest.raises(SamehandError, match=message):
        compare(prose.questioned, known, **options)


def test_embeddings_are_unit_vectors_that_put_one_voice_together(prose):
    vectors = embed([prose.questioned, prose.known, prose.stranger])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]
    assert embed(prose.known) == pytest.approx(vectors[1:2], abs=1e-5)
    assert embed([]).shape == (0, vectors.shape[1])


def test_comparing_needs_no_network_and_no_heavy_library(prose):
    program = f"""
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
import samehand, samehand.cli
samehand.compare({prose.questioned!r}, {prose.known!r})
sys.exit(", ".join({{"torch", "sklearn", "polars", "matplotlib"}} & set(sys.modules)) or None)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr == ""
