import csv
import json
from pathlib import Path

import pytest
from lxml import html
from typer.testing import CliRunner

from samehand import SamehandError
from samehand.cli import app


@pytest.fixture
def samehand(tmp_path, monkeypatch, write_as):
    """Runs a command in a folder with three texts in each of `all/Ann` and `all/Ben`."""
    monkeypatch.chdir(tmp_path)
    for writer, name in enumerate(["Ann", "Ben"]):
        Path("all", name).mkdir(parents=True)
        for seed in range(3):
            Path("all", name, f"{seed}.txt").write_text(write_as(writer, 400, seed), "utf-8")
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def rows(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


def test_a_range_writes_the_consensus_to_every_output(samehand):
    outputs = (
        "-o g.csv --newick t.nwk --picture t.svg --pca p.png --loadings l.csv --html t.html --edges e.csv"
    )
    printed = samehand(f"cluster all --recipe delta --mfw 20-100 --distance cosine {outputs}")
    assert "Consensus of 5 trees" in printed
    assert "Consensus of 5 trees" in Path("t.svg").read_text("utf-8")
    assert Path("t.nwk").read_text().count(")100") >= 3
    assert ":" not in Path("t.nwk").read_text()
    assert (rows("l.csv")[0], len(rows("l.csv")), len(rows("g.csv"))) == (["feature", "PC1", "PC2"], 101, 7)
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    headings = html.parse("t.html").xpath("//h2/text()")
    assert headings == ["Consensus tree", "Map", "Principal components", "Groups"]


@pytest.mark.parametrize("distance", ["eder", "minmax"])
def test_attribute_takes_ngrams_and_each_distance(samehand, write_as, distance):
    Path("q.txt").write_text(write_as(1, 400, 9), "utf-8")
    settings = (
        f"--recipe delta --features characters --ngram-size 3 --distance {distance} --frequencies f.csv"
    )
    result = json.loads(samehand(f"attribute q.txt --known all --closed --json {settings}"))
    assert result["answers"][0]["author"] == "Ben"
    assert "character 3-grams" in result["method"]
    assert {len(row[0]) for row in rows("f.csv")[1:]} == {3}


@pytest.mark.parametrize("recipe", ["", "--recipe delta --mfw 60"])
def test_a_window_rolls_by_its_step(samehand, write_as, recipe):
    Path("q.txt").write_text(f"{write_as(0, 600, 9)}\n\n{write_as(1, 600, 9)}", "utf-8")
    samehand(f"segment q.txt --known all --closed --window 300 --step 200 --rolling r.csv {recipe}")
    header, *found = rows("r.csv")
    assert header == ["start", "stop", "author", "likeliest", "p(Ann)", "p(Ben)"]
    assert [row[:2] for row in found[:2]] == [["0", "300"], ["200", "500"]]
    assert (found[0][3], found[-1][3]) == ("Ann", "Ben")


def test_each_scene_of_a_play_is_attributed(samehand, write_as):
    scenes = (f"SCENE {n}\n\n{write_as(writer, 400, 9 + n)}" for n, writer in enumerate([0, 1, 0], 1))
    Path("play.txt").write_text("ACT I\n\n" + "\n\n".join(scenes), "utf-8")
    printed = samehand(
        "segment play.txt --known all --closed --by scene -o s.csv --rolling r.csv --html s.html"
    )
    assert "Attribution of each scene" in printed
    assert [row[0] for row in rows("s.csv")] == ["scene", *(f"ACT I, SCENE {n}" for n in (1, 2, 3))]
    assert [row[4] for row in rows("r.csv")] == ["likeliest", "Ann", "Ben", "Ann"]
    assert "ACT I, SCENE 2" in html.parse("s.html").xpath("//td/text()")


def test_contrast_writes_a_table_a_page_and_a_picture(samehand):
    for path in Path("all/Ann").iterdir():
        path.write_text(path.read_text("utf-8").replace(" the ", " the aaa "), "utf-8")
    Path("all/Ann").rename("a&b;$x$")
    result = json.loads(samehand("contrast a&b;$x$ all/Ben -o z.csv --html z.html --picture z.svg --json"))
    assert result["preferred"][0]["word"] == rows("z.csv")[1][0] == "aaa"
    assert rows("z.csv")[0] == ["word", "zeta", "first", "second"]
    assert "Preferred in a&amp;b;$x$" in Path("z.html").read_text("utf-8")
    assert ">aaa<" in Path("z.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster all --recipe delta --mfw 1000-100", "rising range"),
        ("cluster all --recipe delta --mfw many", "rising range"),
        ("cluster all --recipe delta --mfw 0-100", "at least one word"),
        ("cluster all --recipe delta --mfw 100-200 --mfw-step 0", "does not fit"),
        ("cluster all --recipe delta --consensus 0.7", "several trees"),
        ("cluster all --pca p.svg", "settings of Delta: --pca"),
        ("cluster all --recipe delta --pca p.gif", "not a picture"),
        ("attribute all/Ann --known all --recipe delta --mfw 100-1000", "one number"),
        ("segment all/Ann/0.txt --window 100", "needs candidates"),
        ("segment all/Ann/0.txt --known all --step 0", "step is 0"),
        ("segment all/Ann/0.txt --known all --recipe stack", "no recipe"),
        ("segment all/Ann/0.txt --by scene", "fewer than two scenes"),
        ("contrast all/Ann all/Ben -o all/Ben/z.csv", "inside the input folder"),
        ("contrast all/Ann all/Ben --segment-size 5000 -o z.csv", "a segment needs 5,000"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(samehand, line, message):
    with pytest.raises(SamehandError, match=message):
        samehand(line)
    assert [path.name for path in Path().iterdir()] == ["all"]
