import csv
import json

import pytest

from samehand import compare


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.fixture
def table(tmp_path, labelled_pairs):
    rows = [
        (f"{row:03}", f"{a} [SNIPPET] {b}", label)
        for row, ((a, b), label) in enumerate(zip(*labelled_pairs, strict=True))
    ]
    write_csv(tmp_path / "pairs.csv", ["ID", "TEXT", "LABEL"], rows)
    return rows


def test_compare_prints_words_or_json(run, tmp_path, prose):
    (tmp_path / "q.txt").write_text(prose.questioned + "\n\n> a quoted \x1b[2J line", "utf-8")
    (tmp_path / "k.txt").write_text(prose.known, "utf-8")
    words = run("compare", "q.txt", "k.txt", "--prior", "0.2").stdout
    assert all(part in words for part in ("Likelihood ratio", "prior of 20%", "Style encoder", "Left out"))
    data = json.loads(run("compare", "q.txt", "k.txt", "--json").stdout)
    expected = compare(prose.questioned, prose.known)
    assert (data["verdict"], data["probability"]) == (
        expected.verdict,
        pytest.approx(expected.probability, abs=1e-5),
    )


def test_predict_with_train_is_train_then_predict(run, tmp_path, table):
    assert run("predict", "pairs.csv", "--train", "pairs.csv", "-o", "one.csv", "--scores").returncode == 0
    assert run("train", "pairs.csv", "-o", "model").returncode == 0
    assert run("predict", "pairs.csv", "--model", "model", "-o", "two.csv", "--scores").returncode == 0
    rows = read_csv(tmp_path / "one.csv")
    assert rows == read_csv(tmp_path / "two.csv")
    assert list(rows[0]) == ["ID", "LABEL", "PROBABILITY", "LOG10_LR", "VERDICT"]
    assert [row["ID"] for row in rows] == [row[0] for row in table]
    assert sum(int(row["LABEL"]) == given[2] for row, given in zip(rows, table, strict=True)) > 95


def test_bad_rows_are_listed_at_once_or_passed_over(run, tmp_path, table):
    write_csv(
        tmp_path / "bad.csv",
        ["ID", "TEXT"],
        [table[0][:2], ("x", "No marker."), ("y", "a [SNIPPET] b [SNIPPET] c")],
    )
    refused = run("predict", "bad.csv", "-o", "out.csv")
    assert refused.returncode == 1
    assert "row 3" in refused.stderr and "row 4" in refused.stderr
    assert not (tmp_path / "out.csv").exists()
    kept = run("predict", "bad.csv", "-o", "out.csv", "--scores", "--keep-going")
    assert "row 3" in kept.stderr and "row 4" in kept.stderr
    assert [float(row["LOG10_LR"]) == 0 for row in read_csv(tmp_path / "out.csv")] == [False, True, True]


@pytest.mark.parametrize("good_rows", [0, 30_000])
def test_the_faults_of_both_tables_come_in_one_round(run, tmp_path, good_rows):
    rows = [(row, "Rain. [SNIPPET] Sun.") for row in range(good_rows)]
    write_csv(tmp_path / "test.csv", ["ID", "TEXT"], [*rows, ("x", "No marker.")])
    write_csv(tmp_path / "train.csv", ["ID", "TEXT", "LABEL"], [("y", "a [SNIPPET] b", "maybe")])
    faults = run("predict", "test.csv", "--train", "train.csv", "-o", "out.csv").stderr
    assert f"test.csv, row {good_rows + 2}" in faults and "train.csv, row 2" in faults


def test_predict_says_what_it_left_out_and_keeps_its_standard_input(run, tmp_path):
    write_csv(tmp_path / "t.csv", ["TEXT"], [["> Are you coming?\n\nYes. [SNIPPET] No."]])
    assert "left out quoted reply (3 words in 1 pair)" in run("predict", "t.csv", "-o", "out.csv").stderr
    with (tmp_path / "t.csv").open() as stream:
        assert "also an input" in run("predict", "-", "-o", "t.csv", stdin=stream).stderr
    piped = (tmp_path / "t.csv").read_text()
    assert "table of pairs" in run("predict", "-", "-o", "t.csv", input=piped).stderr
    assert run("predict", "-", "-o", "out.csv", input=piped).returncode == 0


def test_columns_can_be_named_and_pan_answers_written(run, tmp_path, labelled_pairs):
    write_csv(
        tmp_path / "own.csv",
        ["key", "a", "b"],
        [("p1", *labelled_pairs[0][0]), ("p2", "Too short.", "So is this.")],
    )
    options = "--id-column", "key", "--text1-column", "a", "--text2-column", "b"
    assert run("predict", "own.csv", "-o", "answers.jsonl", *options).returncode == 0
    answers = [json.loads(line) for line in (tmp_path / "answers.jsonl").read_text().splitlines()]
    assert answers[0]["value"] == pytest.approx(compare(*labelled_pairs[0][0]).probability)
    assert answers[1] == {"id": "p2", "value": 0.5}


def test_train_draws_its_own_pairs_from_texts_with_authors(run, tmp_path, write_as):
    write_csv(
        tmp_path / "texts.csv",
        ["author", "text"],
        [(w, write_as(w, 200, n)) for w in range(8) for n in range(4)],
    )
    assert run("train", "texts.csv", "-o", "model").returncode == 0
    same, different = (
        compare(write_as(50, 200, 0), write_as(w, 200, 1), model=tmp_path / "model") for w in (50, 51)
    )
    assert same.log10_lr > 0 > different.log10_lr
    assert same.prior == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("compare", "missing.txt", "empty.txt"), "missing.txt: no such file"),
        (("compare", "empty.txt", "empty.txt"), "empty.txt: the text is empty"),
        (("predict", "pairs.csv", "-o", "pairs.csv"), "also an input"),
        (("predict", "pairs.csv", "-o", "out.csv", "--model", "missing"), "not a model"),
        (
            ("predict", "pairs.csv", "-o", "out.csv", "--train", "ones.csv"),
            "ones.csv: all 2 usable labels are 1",
        ),
        (("predict", "other.csv", "-o", "out.csv"), "no TEXT column"),
        (("train", "ones.csv", "-o", "model"), "both classes"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(run, tmp_path, table, arguments, message):
    (tmp_path / "empty.txt").touch()
    write_csv(tmp_path / "ones.csv", ["ID", "TEXT", "LABEL"], table[:4:3])
    write_csv(tmp_path / "other.csv", ["ID", "BODY"], [table[0][:2]])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr and "Traceback" not in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
