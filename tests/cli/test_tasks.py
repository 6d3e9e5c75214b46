import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from samehand import SamehandError
from samehand.cli import app


@pytest.fixture
def samehand(tmp_path, monkeypatch, write_as):
    """Runs a command in a folder with `known/` texts by two writers, and one `asked/` text by each."""
    monkeypatch.chdir(tmp_path)
    for writer, name in enumerate(["Ann", "Ben"]):
        for seed, path in enumerate([f"known/{name}_{n}.txt" for n in range(3)] + [f"asked/{writer}.txt"]):
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).write_text(write_as(writer, 250, seed), "utf-8")
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def rows(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


def test_attribute_writes_a_row_a_text_and_leaves_nobody_empty(samehand):
    Path("asked/short.txt").write_text("Not much to go by.")
    samehand("attribute asked --known known -o open.csv")
    samehand("attribute asked --known known --closed -o closed.csv --picture bars.png")
    assert rows("open.csv")[0][:5] == ["document", "author", "probability", "verdict", "likeliest"]
    assert rows("open.csv")[3][:2] == ["short.txt", ""]
    assert [row[:2] for row in rows("closed.csv")[1:3]] == [["0.txt", "Ann"], ["1.txt", "Ben"]]
    assert Path("bars.png").read_bytes().startswith(b"\x89PNG")


def test_delta_takes_stylos_settings_and_exports_its_frequencies(samehand):
    settings = "--recipe delta --mfw 30 --culling 20 --sample-size 120 --frequencies words.csv"
    result = json.loads(samehand(f"attribute asked --known known --closed --json {settings}"))
    assert [answer["document"] for answer in result["answers"]] == [
        "0.txt_1",
        "0.txt_2",
        "1.txt_1",
        "1.txt_2",
    ]
    assert (len(rows("words.csv")), len(rows("words.csv")[0])) == (31, 17)
    assert "30 most frequent" in samehand(f"cluster known {settings}")
    assert rows("words.csv")[0][:2] == ["(word)", "Ann_0.txt_1"]


def test_cluster_writes_every_export(samehand):
    samehand("cluster known -o groups.csv --distances d.csv --edges e.csv --newick t.nwk --map m.svg")
    assert rows("groups.csv")[:2] == [["document", "cluster"], ["Ann_0.txt", "1"]]
    assert rows("e.csv")[0] == ["Source", "Target", "Type", "Weight"]
    assert len(rows("d.csv")) == len(rows("d.csv")[0]) == 7
    assert Path("t.nwk").read_text().count(".txt'") == 6
    assert "<svg" in Path("m.svg").read_text("utf-8")


def test_segment_trains_on_pans_problems_and_writes_their_solutions(samehand, write_as):
    Path("pan").mkdir()
    for number in range(6):
        paragraphs = [write_as(number + 9 * (at > 1), 150, at) for at in range(3)]
        Path(f"pan/problem-{number}.txt").write_text("\n".join(paragraphs), "utf-8")
        Path(f"pan/truth-problem-{number}.json").write_text('{"changes": [0, 1]}')
    samehand("segment pan --train pan -o out")
    assert json.loads(Path("out/solution-problem-5.json").read_text()) == {
        "changes": [0, 1],
        "multi-author": 1,
        "paragraph-authors": [1, 1, 2],
    }
    assert json.loads(samehand("segment pan/problem-0.txt --json"))["paragraphs"] == 3


@pytest.mark.parametrize("line", ["attribute asked --known known", "segment asked/0.txt", "cluster asked"])
def test_a_task_says_what_it_left_out(samehand, line):
    with Path("asked/0.txt").open("a") as stream:
        stream.write("\n\n> Are you coming?")
    said = "left out quoted reply (3 words in 1 text)."
    assert said in samehand(line)
    assert json.loads(samehand(f"{line} --json"))["cautions"][-1].endswith(said)
    assert said in CliRunner().invoke(app, [*line.split(), "-o", "-"]).stderr


def test_an_index_inside_a_folder_is_not_among_its_texts(samehand):
    before = samehand("cluster known")
    samehand("index known -o known/index")
    assert samehand("cluster known") == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster empty", "no documents"),
        ("cluster asked/0.txt", "1 text"),
        ("cluster known --mfw 10", "settings of Delta"),
        ("cluster known -o a.csv --edges a.csv", "one place"),
        ("cluster known -o a.csv --picture a.gif", "not a picture"),
        ("cluster known -o a.csv --newick known/Ann_0.txt", "also an input"),
        ("cluster known -o known/groups.csv", "inside the input folder"),
        ("attribute asked --known known --html asked/page.html", "inside the input folder"),
        ("attribute asked --known asked", "author is not given"),
        ("attribute asked --known known --recipe stack", "no recipe"),
        ("segment empty -o out", "style-change"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(samehand, line, message):
    Path("empty").mkdir()
    with pytest.raises(SamehandError, match=message):
        samehand(line)
    assert sorted(path.name for path in Path().iterdir()) == ["asked", "empty", "known"]
