import csv
import io
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.errors import SamehandError
from samehand.files import read_pairs, write_table

CLEAN = [
    ["ID", "TEXT", "LABEL"],
    ["007", '"No," he said; it’s late. [SNIPPET] The café\nwas shut.', "1"],
    ["1.10", "Rain | sun. [SNIPPET] NA", "0"],
]
EXPECTED = (["007", "1.10"], ['"No," he said; it’s late.', "Rain | sun."], [1, 0])
LAYOUTS = {
    "clean": CLEAN,
    "headers in any case": [[" id", "Text ", " label "], *CLEAN[1:]],
    "title": [["Text"], ["Exported on Monday, by Ann"], [], *CLEAN],
    "empty rows": [[], CLEAN[0], ["", "", ""], CLEAN[1], [" "], CLEAN[2], []],
    "index column": [[str(n) if n else "", *row] for n, row in enumerate(CLEAN)],
    "empty columns": [["", *row, "", ""] for row in CLEAN],
    "code fence": [["```csv"], *CLEAN, ["```"]],
    "joined files": [*CLEAN[:2], CLEAN[0], CLEAN[2]],
}


def as_read(source):
    pairs = read_pairs(source, labelled=True)
    return pairs.ids, pairs.questioned, pairs.labels


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_untidy_layouts_give_the_clean_result(save, tmp_path, layout):
    for separator in ",;\t|":
        assert as_read(save("a.csv", as_text(LAYOUTS[layout], delimiter=separator))) == EXPECTED
    assert as_read(workbook(tmp_path / "a.xlsx", pairs=LAYOUTS[layout])) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends_give_the_clean_result(save, encoding, line_end):
    text = as_text(CLEAN, lineterminator=line_end, quoting=csv.QUOTE_ALL)
    assert as_read(save("a.csv", text.encode(encoding))) == EXPECTED


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
def test_standard_input_may_be_any_format(tmp_path, stdin, suffix):
    path = tmp_path / f"a{suffix}"
    write_table(path, {header: cells for header, *cells in zip(*CLEAN, strict=True)})
    stdin(path.read_bytes())
    assert as_read("-") == EXPECTED


def test_a_cell_may_hold_a_megabyte(save):
    long = "Rain fell. " * 100_000 + "End."
    assert read_pairs(save("a.csv", f"TEXT1,TEXT2\n{long},b\n")).questioned == [long]


def test_a_tsv_without_quoting_keeps_its_dialogue(save):
    pairs = read_pairs(save("a.tsv", 'TEXT1\tTEXT2\n"No," he said.\tb\n"Wait\td\n'))
    assert pairs.questioned == ['"No," he said.', '"Wait']


def test_a_lone_column_may_have_bare_commas(save):
    assert read_pairs(save("a.csv", "TEXT\nRain, sun. [SNIPPET] b\n")).questioned == ["Rain, sun."]


def test_json_numbers_keep_their_spelling_and_a_list_of_objects_is_read(save):
    pairs = read_pairs(
        save("a.json", '[{"id": 1.10, "text": "a [SNIPPET] b"},\n{"ID": 2, "text": "c [SNIPPET] d"}]')
    )
    assert pairs.ids == ["1.10", "2"]


def test_excel_numbers_come_back_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in [["ID", "TEXT1", "TEXT2", "LABEL"], [7, "a", "b", True], [8.0, "c", "d", 0.0]]:
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert as_read(tmp_path / "a.xlsx") == (["007", "8"], ["a", "c"], [1, 0])


def test_the_sheet_with_the_table_is_found_and_two_are_ambiguous(tmp_path):
    notes = [["TEXT", "the passages"], ["LABEL", "1 for the same author"]]
    assert as_read(workbook(tmp_path / "a.xlsx", notes=notes, train=CLEAN)) == EXPECTED
    with pytest.raises(SamehandError, match='"train", "test"'):
        read_pairs(workbook(tmp_path / "b.xlsx", train=CLEAN, test=[row[:2] for row in CLEAN]))


def test_a_pandas_frame_may_have_its_ids_as_the_index_and_rows_of_nothing():
    frame = pd.DataFrame(
        {"ID": [5, None, 6], "TEXT": ["a [SNIPPET] b", None, "c [SNIPPET] d"], "LABEL": [1, None, 0]}
    )
    assert as_read(frame.set_index("ID")) == (["5", "6"], ["a", "c"], [1, 0])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "ID,TEXT\n", "no rows"),
        (
            "a.csv",
            'ID,TEXT\n1,a [SNIPPET] b\n2,"c [SNIPPET] d\n3,e\n',
            "row 3: a quotation mark is left open",
        ),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "row 3: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n7\n', "row 2: this is not a JSON object"),
        ("a.json", '{"text": {"0": "a"}}', "holds an object"),
        ("a.parquet", "PAR1 and no more", "not a readable Parquet"),
        ("a.xlsx", "ID,TEXT", "not a readable Excel"),
        ("a.xls", "x", "does not read .xls"),
    ],
)
def test_a_damaged_table_is_refused_with_its_cause(save, name, content, message):
    with pytest.raises(SamehandError, match=f"{name}.*{message}"):
        read_pairs(save(name, content))


def test_a_parquet_file_that_would_unpack_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("samehand.files.tables.parquet.TABLE_LIMIT", 10_000)
    pl.DataFrame({"TEXT": ["a" * 1000] * 100}).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(SamehandError, match="too large when unpacked"):
        read_pairs(tmp_path / "a.parquet")


passages = st.text("aé’ ,;\t|\"'\n\\<&0", min_size=1).map(str.strip).filter(bool)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(passages, passages), min_size=1, max_size=4))
def test_any_cells_survive_every_format(rows):
    first, second = map(list, zip(*rows, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("csv", "tsv", "xlsx", "jsonl", "parquet"):
            write_table(Path(folder, f"a.{suffix}"), {"TEXT1": first, "TEXT2": second})
            pairs = read_pairs(Path(folder, f"a.{suffix}"))
            assert (pairs.questioned, [known for (known,) in pairs.known]) == (first, second)
