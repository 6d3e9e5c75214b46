import json
import tracemalloc

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand import SamehandError
from samehand.batches import parallel_map
from samehand.files import read_collection, read_pairs, write_table
from samehand.files.streams import ReadOptions, as_stream, stream_pairs
from samehand.files.tables import write_parts

FORMATS = ["csv", "tsv", "jsonl", "parquet", "xlsx"]


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr("samehand.files.parts.PART", 2_000)
    monkeypatch.setattr("samehand.files.tables.parquet._MOST_ROWS", 8)
    monkeypatch.setattr("samehand.files.tables.json_lines._BLOCK", 50)


def table(count):
    return {
        "ID": [f"p{n}" for n in range(count)],
        "TEXT": [f'Owl {n},\n> said\n"no" [SNIPPET] Wren {n}' for n in range(count)],
    }


@pytest.mark.parametrize("kind", FORMATS)
def test_the_parts_are_the_whole(tmp_path, kind):
    path = tmp_path / f"pairs.{kind}"
    write_parts(
        path, ({name: cells[at : at + 7] for name, cells in table(99).items()} for at in range(0, 99, 7))
    )
    parts, whole = list(stream_pairs(path).parts), read_pairs(path)
    assert len(parts) > 3 and parts[-1].share == 1
    assert [name for part in parts for name in part.ids] == whole.ids == table(99)["ID"]
    assert [pair for part in parts for pair in part.cleaned().sides] == whole.sides


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_memory_does_not_grow_with_the_input(tmp_path, kind, monkeypatch):
    monkeypatch.setattr("samehand.files.inputs.MEGABYTE", 10_000)
    monkeypatch.setattr("samehand.files.tables.MEGABYTE", 10_000)
    peaks = []
    for count in 500, 500, 10_000:
        write_table(tmp_path / f"pairs.{kind}", table(count))
        tracemalloc.start()
        assert sum(map(len, stream_pairs(tmp_path / f"pairs.{kind}").parts)) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 400_000


def test_faults_in_every_part_are_listed_and_no_part_follows_the_first(tmp_path):
    cells = table(99)
    cells["TEXT"][40] = cells["TEXT"][98] = "no marker"
    write_table(tmp_path / "pairs.csv", cells)
    seen = []
    with pytest.raises(SamehandError, match=r"(?s)row 42 .*row 100 .*--keep-going"):
        seen.extend(name for part in stream_pairs(tmp_path / "pairs.csv").parts for name in part.ids)
    assert 0 < len(seen) <= 40


def test_an_id_repeated_in_another_part_is_refused(tmp_path):
    cells = table(99)
    cells["ID"][98] = "p0"
    write_table(tmp_path / "pairs.csv", cells)
    with pytest.raises(SamehandError, match=r"row 100: duplicate ID .*first used in row 2"):
        list(stream_pairs(tmp_path / "pairs.csv").parts)


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "-"])
def test_nothing_is_written_unless_every_part_comes(tmp_path, monkeypatch, capsys, name):
    def parts():
        yield table(3)
        raise SamehandError("a late fault")

    monkeypatch.chdir(tmp_path)
    with pytest.raises(SamehandError, match="late"):
        write_parts(name, parts())
    assert not list(tmp_path.iterdir()) and not capsys.readouterr().out


def test_an_accent_far_into_a_file_still_shows_its_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr("samehand.files.inputs.MEGABYTE", 100)
    last = "The “café” – closed since Noël – didn’t reopen."
    (tmp_path / "texts.csv").write_bytes(
        ("text,author\n" + "Plain words,Ann\n" * 999 + last + ",Ben\n").encode("cp1252")
    )
    assert read_collection(tmp_path / "texts.csv").texts[-1] == last


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.text('ab é\n"\\{}[]', max_size=60), min_size=1, max_size=9),
    st.sampled_from([None, 1]),
    st.booleans(),
)
def test_json_is_read_alike_wherever_its_blocks_end(tmp_path_factory, texts, indent, as_list):
    records = [{"text": "Owl", "note": f"<{text}>", "flag": True, "n": 1.25} for text in texts]
    path = tmp_path_factory.mktemp("json") / "texts.json"
    path.write_text(
        "\n".join(json.dumps(value, indent=indent) for value in ([records] if as_list else records))
    )
    assert read_collection(path).extra["note"] == [record["note"] for record in records]


def test_shards_are_one_table_in_the_order_of_their_numbers(tmp_path):
    for shard in range(12):
        pl.DataFrame({"text": [f"Post {shard}"]}).write_parquet(tmp_path / f"part.{shard}.parquet")
    (tmp_path / "_SUCCESS").touch()
    texts = read_collection(tmp_path)
    assert (texts.texts[-1], texts.documents[-1], len(texts.sources)) == ("Post 11", "12", 12)
    pl.DataFrame({"author": ["Ann"], "text": ["Post"]}).write_parquet(tmp_path / "part.12.parquet")
    with pytest.raises(SamehandError, match=r"part\.12\.parquet: its columns"):
        read_collection(tmp_path)


def test_a_folder_streams_with_its_authors_and_tells_of_bad_files(tmp_path):
    for number in range(20):
        (tmp_path / f"{'AB'[number % 2]}_{number:02}.txt").write_text("Some words." * (number != 5))
    faults = []
    parts = list(as_stream(tmp_path, parallel_map, ReadOptions(on_bad_row=faults.append)).parts)
    assert [author for part in parts for author in part.authors] == ["A"] * 10 + ["B"] * 10
    assert len(faults) == 1 and "B_05.txt" in faults[0]
