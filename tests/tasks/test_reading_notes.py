"""What is merged or left out of a task's input is said, in Python and by the commands."""

import polars as pl
import pytest

import samehand

SAID = "left out quoted reply (4 words in 1 text)"


@pytest.fixture
def texts(write_as):
    return [write_as(0, 150, 0) + "\n\n> Is the ferry late?", write_as(1, 150, 0)]


@pytest.fixture(params=["strings", "table"])
def source(request, texts):
    return texts if request.param == "strings" else pl.DataFrame({"text": texts})


def test_attribute_cluster_contrast_and_screen_say_it(source, texts, class_essays):
    results = [
        samehand.attribute(source, class_essays),
        samehand.attribute(texts[1], {"Ann": texts[0], "Ben": class_essays["Ben"]}),
        samehand.cluster(source),
        samehand.contrast(class_essays["Ann"], source),
        samehand.screen({"Ann": texts[0]}, class_essays),
    ]
    assert [sum(SAID in caution for caution in result.cautions) for result in results] == [1] * 5


def test_segment_says_it_of_the_text_and_of_the_candidates(texts, tmp_path, class_essays):
    (tmp_path / "a.txt").write_text(texts[0], "utf-8")
    result = samehand.segment(tmp_path / "a.txt", {"Ann": texts[0], "Ben": class_essays["Ben"]})
    assert sum(SAID in caution for caution in result.cautions) == 2


def test_index_search_and_embed_say_it(source, tmp_path):
    for _ in "built", "built again":
        made = samehand.index(source, tmp_path / "index")
        assert sum(SAID in note for note in made.notes) == 1
    assert sum(SAID in note for note in made.search(source).notes()) == 1
    with pytest.warns(UserWarning, match="left out quoted reply"):
        samehand.embed(source)


def test_the_commands_say_it_of_a_tables_cells(run, texts, tmp_path):
    pl.DataFrame({"text": texts}).write_csv(tmp_path / "t.csv")
    for line in "index t.csv -o index", "search index t.csv --json", "embed t.csv -o v.jsonl":
        assert run(*line.split()).stderr.count(f"t.csv: {SAID}") == 1


def test_a_mappings_authors_in_two_cases_are_one_candidate(class_essays):
    ann = class_essays["Ann"]
    result = samehand.attribute(ann[0], {"Ann": ann[1:3], "ANN ": ann[3], "Ben": class_essays["Ben"]})
    assert result.candidates == ("Ann", "Ben")
    assert any('"ANN" as "Ann"' in caution for caution in result.cautions)
