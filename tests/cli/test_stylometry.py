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
        ("contrast all/Ann all/Ben -o all/Ben/z.csv", "inside the input folder"),
        ("contrast all/Ann all/Ben --segment-size 5000 -o z.csv", "a segment needs 5,000"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(samehand, line, message):
    with pytest.raises(SamehandError, match=message):
        samehand(line)
    assert [path.name for path in Path().iterdir()] == ["all"]
