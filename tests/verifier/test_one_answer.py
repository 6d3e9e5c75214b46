"""One pair has one answer, to within 0.01 in log10. The texts are invented."""

import csv
import json
import os
import textwrap
import unicodedata

import numpy as np
import pytest

import samehand
from samehand import Verifier, compare
from samehand.tasks.ratios import style_ratios

TOLERANCE = 0.01
FORMS = {
    "wrapped": lambda text: textwrap.fill(text, 37),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "curly quotes": lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
    "spaced en dashes": lambda text: text.replace("—", " – "),
    "double hyphens": lambda text: text.replace("—", "--"),
    "spaced hyphens": lambda text: text.replace("—", " - "),
    "no-break spaces": lambda text: text.replace(" a ", "\u00a0a\u00a0"),
}


@pytest.fixture(scope="module")
def pair(voices):
    """With dashes, quotes and accents, and of a kind whose ratio is far from both 1 and its bound."""
    questioned, known = (
        text.replace(", and ", "—and ").replace(", but ", "—but ") + ' We met at "the café".'
        for text in voices["blogger"][:2]
    )
    return questioned, known


@pytest.mark.parametrize("form", FORMS)
def test_the_typography_of_either_side_changes_nothing(pair, form):
    first, second = map(FORMS[form], pair)
    assert first != pair[0] and second != pair[1]
    plain, *others = Verifier().log10_lr([pair, (first, pair[1]), (pair[0], second), (first, second)])
    assert abs(plain) > 0.1
    assert others == pytest.approx([plain] * 3, abs=TOLERANCE)


def test_every_interface_gives_the_same_ratio(pair, run, tmp_path):
    for name, text, encoding in zip(("q.txt", "k.txt"), pair, ("utf-16", "cp1252"), strict=True):
        (tmp_path / name).write_text(text, encoding)
    with (tmp_path / "pairs.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("ID", "TEXT1", "TEXT2"), (1, *pair)])
    run("predict", "pairs.csv", "-o", "out.csv", "--scores", env=os.environ | {"OMP_NUM_THREADS": "3"})
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    found = {
        "Verifier": Verifier().log10_lr([pair])[0],
        "compare command": json.loads(run("compare", "q.txt", "k.txt", "--json").stdout)["log10_lr"],
        "predict command": float(row["LOG10_LR"]),
        "search": samehand.index([pair[1]], tmp_path / "index").search(pair[0])[0].log10_lr,
        "tasks": style_ratios([([pair[0]], [pair[1]])], samehand.load_model()).log10_lr[0],
    }
    assert found == pytest.approx(dict.fromkeys(found, compare(*pair).log10_lr), abs=TOLERANCE)


@pytest.mark.parametrize("seed", range(3))
def test_neither_the_batch_nor_the_order_of_known_texts_changes_a_ratio(voices, seed):
    """Among the pairs are scraps, copies, several known texts and sides that were prepared differently."""
    rng, texts = np.random.default_rng(seed), [text for own in voices.values() for text in own]
    changes = (
        str,
        str,
        str.lower,
        lambda text: text.replace(",", ""),
        lambda text: text[: rng.integers(9, 900)],
    )

    def side(count):
        return [changes[rng.integers(5)](texts[at]) for at in rng.choice(9, count, replace=False)]

    pairs = [(side(1)[0], side(rng.integers(1, 5))) for _ in range(20)]
    alone = [compare(*pair).log10_lr for pair in pairs]
    together = Verifier().log10_lr([(questioned, known[::-1]) for questioned, known in pairs[::-1]])
    assert together[::-1] == pytest.approx(alone, abs=TOLERANCE)


def test_compare_and_the_verifier_agree_when_a_known_text_is_a_copy(prose):
    pair = prose.questioned, [prose.known, prose.questioned]
    without = compare(prose.questioned, prose.known).log10_lr
    assert without > 0.1
    assert [compare(*pair).log10_lr, *Verifier().log10_lr([pair])] == pytest.approx([without] * 2, abs=1e-4)
