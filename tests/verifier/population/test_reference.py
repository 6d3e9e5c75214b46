import csv
import json
import pickle

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

import samehand
from samehand import Population, SamehandError, compare
from samehand.cli import app
from samehand.verifier.population.model import AdaptedModel, with_reference
from samehand.verifier.population.storage import POPULATION, save_model


def causes(result):
    return {caution.cause for caution in result.cautions}


def test_a_reference_decides_cases_and_is_named(population, case):
    same, different = (compare(*case(writer, 50), reference=population) for writer in (50, 51))
    assert (same.verdict, different.verdict) == ("same", "different")
    assert "36 texts by 12 authors" in same.population
    assert "36 texts by 12 authors" in " ".join(str(same).split())
    assert same.log10_lr == pytest.approx(sum(part.log10_lr for part in same.evidence))
    assert same.interval[0] < same.log10_lr < same.interval[1]
    assert compare(*case(50, 50)).interval is None


def test_the_form_and_order_of_the_reference_change_nothing(population, writers, case, tmp_path):
    rows = [(name, text) for name, own in reversed(writers.items()) for text in own[::-1]]
    frame = pl.DataFrame(rows, ["author", "text"], orient="row")
    frame.write_csv(tmp_path / "others.csv")
    expected = compare(*case(51, 50), reference=population)
    for reference in frame, tmp_path / "others.csv":
        found = compare(*case(51, 50), reference=reference)
        assert found.log10_lr == pytest.approx(expected.log10_lr, abs=0.01)
        assert found.reference.sha256 == expected.reference.sha256


def test_a_pair_scores_the_same_in_any_batch_and_after_saving(population, writers, case, tmp_path):
    # The last two hold reference texts, so they are scored against other backgrounds than the first two.
    cases = [
        case(50, 50),
        case(51, 50),
        (writers["Writer 2"][0], case(2, 2)[1]),
        (case(52, 3)[0], writers["Writer 7"]),
    ]
    pairs, model = (
        [([text], known) for text, known in cases],
        with_reference(samehand.load_model(), population),
    )
    alone = [compare(*own, reference=population).log10_lr for own in cases]
    save_model(model, tmp_path / "model")
    for other in model, samehand.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert other.log10_lr(pairs[::-1]) == pytest.approx(alone[::-1], abs=0.01)
    (tmp_path / "model" / POPULATION).write_bytes(b"cut short")
    with pytest.raises(SamehandError, match="damaged"):
        samehand.load_model(tmp_path / "model")


def test_a_reference_writer_who_holds_the_cases_text_is_left_out(population, writers, case):
    questioned, known = case(51, 50)
    result = compare(questioned, known, reference=writers | {"The suspect": known})
    assert any("The suspect" in own.message for own in result.cautions if own.cause == "reference-overlap")
    assert result.log10_lr == pytest.approx(
        compare(questioned, known, reference=population).log10_lr, abs=0.4
    )


def test_the_cases_author_is_noticed_under_another_name(population, case):
    result = compare(*case(51, 4), reference=population)
    assert any("Writer 4" in own.message for own in result.cautions if own.cause == "reference-author")
    assert result.verdict != "same"


def test_a_reference_of_another_kind_of_writing_is_not_used(population, voices):
    texts = voices["analyst"][0], voices["diarist"]
    result = compare(*texts, reference=population)
    assert "reference-unlike" in causes(result)
    assert result.log10_lr == pytest.approx(compare(*texts).log10_lr, abs=0.05)


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.replace(" the ", " the, um, "),
        lambda text: text.replace(". ", " (ibid., 4). "),
    ],
    ids=["capitals", "fillers", "citations"],
)
def test_an_oddity_that_the_reference_lacks_is_no_evidence(population, case, change):
    for writer in range(60, 64):
        questioned, known = case(writer, writer + 10)
        texts = change(questioned), list(map(change, known))
        assert compare(*texts, reference=population).log10_lr <= max(compare(*texts).log10_lr, 0) + 0.1


def test_a_reference_in_another_language_is_not_used(population):
    german = (
        "Am nächsten Morgen gingen wir über die Brücke, und niemand wusste, ob der Zug noch kommen würde. "
    )
    other = "Sie hatte den Brief nicht gelesen, weil ihr Bruder ihn schon am Abend zuvor verbrannt hatte. "
    result = compare(german, other, reference=population)
    assert (result.reference_weight, "reference-language" in causes(result)) == (0, True)


def test_few_authors_count_for_less_and_bound_the_ratio(population, writers, case):
    few = compare(*case(50, 50), reference=dict(list(writers.items())[:5]))
    assert "reference-small" in causes(few)
    assert 0 < few.reference_weight < 0.5
    assert compare(*case(50, 50), reference=population).log10_lr < np.log10(1 + 12 * 11 / 2)


def test_a_line_from_each_writer_counts_for_little(write_as, case):
    result = compare(*case(50, 50), reference={str(n): write_as(n, 60, 0) for n in range(1, 21)})
    assert any("words a writer" in caution.message for caution in result.cautions)
    assert result.reference_weight < 0.2


def test_a_reference_of_two_kinds_of_writing_is_noticed(population, writers):
    mixed = {
        name: own if at % 2 else [text.replace(" the ", " yon ").replace(",", " -") for text in own]
        for at, (name, own) in enumerate(writers.items())
    }
    assert Population(mixed).fitted.background.is_grouped
    assert not population.fitted.background.is_grouped


def test_trials_are_scored_as_outsiders_would_be(population, case):
    fitted = population.fitted
    assert all(
        fitted.folds.held[fold, authors].all()
        for fold, authors in zip(fitted.trials.folds, fitted.trials.authors, strict=True)
    )
    for fold, held in enumerate(fitted.folds.held):
        assert fitted.folds.background(fold, fitted.background, fitted.chunks).authors == 12 - held.sum()


def test_texts_without_authors_help_within_bounds(write_as, case):
    result = compare(*case(50, 50), reference=[write_as(n, 400, 0) for n in range(1, 15)])
    assert "reference-unvalidated" in causes(result)
    assert 0.5 < result.log10_lr < 1.5
    assert result.explanation.standing is None


def test_what_is_left_out_of_a_reference_is_said(writers):
    notes = Population(writers | {"Brief": "Yes.", "Writer 1 again": writers["Writer 1"]}).summary.notes
    assert any("Brief" in note and "too little" in note for note in notes)
    assert any("copy" in note for note in notes)


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ({}, "at least 4"),
        ("One text, and a short one.", "at least 4"),
        (
            {name: f"{name} {name}, {name}! " * 30 for name in ("alpha", "beta", "gamma", "delta", "omega")},
            "too few words in common|at least 4",
        ),
        ({"Ann": [1, 2]}, "text by Ann"),
    ],
)
def test_an_unusable_reference_is_refused(reference, message):
    with pytest.raises(SamehandError, match=message):
        Population(reference)


def test_the_commands_give_the_librarys_answer(population, writers, case, tmp_path, monkeypatch):
    def command(line):
        return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout

    def predicted(options):
        command(f"predict pairs.csv -o out.csv --scores {options}")
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
            return list(csv.DictReader(stream))

    monkeypatch.chdir(tmp_path)
    rows = [(name, text) for name, own in writers.items() for text in own]
    pl.DataFrame(rows, ["author", "text"], orient="row").write_csv("others.csv")
    pairs = [(case(first, 50)[0], case(first, 50)[1][0], int(first == 50)) for first in (50, 51)]
    pl.DataFrame(pairs, ["TEXT1", "TEXT2", "LABEL"], orient="row").write_csv("pairs.csv")
    (tmp_path / "q.txt").write_text(pairs[0][0], "utf-8")
    (tmp_path / "k.txt").write_text(pairs[0][1], "utf-8")
    results = [compare(*pair[:2], reference=population) for pair in pairs]
    expected = pytest.approx([result.log10_lr for result in results], abs=0.01)

    answer = json.loads(command("compare q.txt k.txt --reference others.csv --json"))
    assert answer["log10_lr"] == pytest.approx(results[0].log10_lr, abs=0.01)
    found = predicted("--reference others.csv")
    assert [float(row["LOG10_LR"]) for row in found] == expected
    assert [row["VERDICT"] for row in found] == [result.verdict for result in results]
    plain, adapted = (
        json.loads(command(f"evaluate pairs.csv --json {own}")) for own in ("", "--reference others.csv")
    )
    assert plain != adapted
    command("train others.csv -o trained")
    assert isinstance(samehand.load_model(tmp_path / "trained"), AdaptedModel)
    assert [float(row["LOG10_LR"]) for row in predicted("--model trained")] == pytest.approx(
        expected.expected, abs=0.2
    )
    with pytest.raises(SamehandError, match="also an input"):
        command("predict pairs.csv -o others.csv --reference others.csv")
