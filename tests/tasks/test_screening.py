import csv
import json

import lxml.html
import polars as pl
import pytest
from typer.testing import CliRunner

import samehand
from samehand import SamehandError
from samehand.cli import app
from samehand.reports.screening import screening_page
from samehand.tasks.screening.result import MACHINE

QUESTION = (
    "Describe a morning on which nothing went as you had planned, and explain to a younger reader "
    "what you would now do differently, giving three reasons."
)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def earlier(write_as):
    return {f"Pupil {n}": [write_as(n, 300, seed) for seed in range(3)] for n in range(1, 13)}


@pytest.fixture(scope="module")
def new(write_as):
    """An outsider wrote Pupil 1's, Pupil 9 wrote Pupil 2's, and Pupil 3 copied from Pupil 4."""
    texts = {f"Pupil {n}": write_as(n, 300, 9) for n in range(1, 13)}
    texts |= {"Pupil 1": write_as(77, 300, 0), "Pupil 2": write_as(9, 300, 10), MARKUP: write_as(40, 300, 0)}
    texts["Pupil 3"] += " " + " ".join(texts["Pupil 4"].split()[100:140])
    return texts


@pytest.fixture(scope="module")
def result(new, earlier):
    return samehand.screen(new, earlier)


def test_substituted_texts_are_flagged_and_come_first(result):
    assert {text.author for text in result.flagged} == {"Pupil 1", "Pupil 2"}
    assert list(result[:2]) == result.flagged
    assert [text.log10_lr for text in result] == sorted(text.log10_lr for text in result)
    assert "shows no misconduct" in " ".join(str(result).split())


def test_only_a_classmate_who_fits_is_named(result):
    assert {text.author: text.fits_better for text in result if text.fits_better} == {"Pupil 2": "Pupil 9"}


def test_a_ratio_is_that_of_compare_with_the_class_as_reference(result, new, earlier):
    population = samehand.Population(earlier)
    for text in result[0], result[1], result[-1]:
        compared = samehand.compare(new[text.author], earlier[text.author], reference=population)
        assert (text.verdict, text.log10_lr) == (compared.verdict, pytest.approx(compared.log10_lr, abs=0.01))


def test_both_kinds_of_error_are_measured_on_the_class(result):
    assert result.false_flags.trials == 36
    assert result.false_flags.share < 0.1
    assert result.misses.trials > 100
    assert result.misses.share < 0.5
    assert "by chance" in str(result)


def test_a_pupil_without_earlier_work_is_listed(result):
    (text,) = (text for text in result if text.author == MARKUP)
    assert (text.verdict, text.finding) == ("inconclusive", "no earlier work to compare")


def test_a_copied_passage_is_shown(result):
    (found,) = result.shared
    assert {found.author, found.other_author} == {"Pupil 3", "Pupil 4"}
    assert 35 <= found.words <= 45


def test_the_page_keeps_names_as_text(result):
    page = lxml.html.fromstring(screening_page(result))
    assert page.xpath("//script | //img") == []
    assert MARKUP in page.text_content()


def test_a_set_question_is_no_copying_and_can_be_ignored(new, earlier):
    few = {name: earlier[name][:1] for name in ("Pupil 5", "Pupil 6")}
    pair = {name: f"{QUESTION} {new[name]}" for name in few}
    assert len(samehand.screen(pair, few).shared) == 1
    result = samehand.screen(pair, few, ignore=QUESTION)
    assert result.shared == ()
    assert "could not be measured" in str(result)
    assert any("model's own writers" in caution for caution in result.cautions)
    everyone = {name: f"{QUESTION} {new[name]}" for name in list(earlier)[4:]}
    result = samehand.screen(everyone, few)
    assert result.shared == ()
    assert any("set question" in caution for caution in result.cautions)


def test_a_machines_answers_are_one_more_rival(new, earlier, write_as):
    some = {name: new[name] for name in ("Pupil 1", "Pupil 5", "Pupil 6")}
    result = samehand.screen(some, earlier, machine=[write_as(77, 300, seed) for seed in (1, 2, 3)])
    assert [text.fits_better for text in result] == [MACHINE, None, None]
    assert "shows no use of one" in result[0].cautions[-1]


@pytest.mark.parametrize(
    ("new", "message"),
    [(["No author."], "have no authors"), ({}, "have no authors"), ({"Nobody": "Some words."}, "same way")],
)
def test_texts_that_cannot_be_matched_are_refused(new, message, earlier):
    with pytest.raises(SamehandError, match=message):
        samehand.screen(new, earlier)


def test_the_command_writes_a_table_a_page_and_json(new, earlier, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [(name, text) for name, own in list(earlier.items())[:3] for text in own]
    pl.DataFrame(rows, ["author", "text"], orient="row").write_csv("earlier.csv")
    pl.DataFrame({"author": ["Pupil 1", "=1+1"], "text": [new["Pupil 1"], new["Pupil 5"]]}).write_csv(
        "new.csv"
    )
    line = ["screen", "new.csv", "--known", "earlier.csv", "-o", "out.csv", "--html", "out.html", "--json"]
    answer = json.loads(CliRunner().invoke(app, line, catch_exceptions=False).stdout)
    header, *table = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert header[:4] == ["document", "author", "verdict", "log10_lr"]
    assert [row[2] for row in table] == [text["verdict"] for text in answer["texts"]]
    assert not any(cell.startswith("=") for row in table for cell in row)
    assert "worst fit first" in (tmp_path / "out.html").read_text("utf-8")
