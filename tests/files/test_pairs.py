import pandas as pd
import polars as pl
import pytest

from samehand.errors import SamehandError
from samehand.files import Columns, read_pairs, split_pair

DIRTY = "ID,TEXT,LABEL\na,One [SNIPPET] Two,1\nb,No marker,0\nc,[SNIPPET] Two,1\n"
DIRTY += "d,A [SNIPPET] B [SNIPPET] C,0\ne,One [SNIPPET] Two,maybe\nf,One [SNIPPET] Two, three,1\n"


def test_a_contest_table_gives_passages_labels_and_other_columns(save):
    path = save("a.csv", "ID,TEXT,LABEL,KIND\n007,Rain fell. [snippet] It stopped.,1,same-work\n")
    pairs = read_pairs(path, labelled=True)
    assert (pairs.ids, pairs.questioned, pairs.known) == (["007"], ["Rain fell."], [("It stopped.",)])
    assert (pairs.labels, pairs.extra, pairs.sources) == ([1], {"KIND": ["same-work"]}, (path,))


def test_without_ids_rows_are_numbered_from_one_and_a_pandas_index_is_ignored(save):
    pairs = read_pairs(save("a.csv", ",Text 1,text_2\n0,a,b\n1,c,d\n"))
    assert (pairs.ids, pairs.known, pairs.extra) == (["1", "2"], [("b",), ("d",)], {})


@pytest.mark.parametrize(
    "spellings", ["1 0", "1.0 0.0", "1,0 0,0", "TRUE false", "Yes no", "Y N", "same Different", "WAHR FALSCH"]
)
def test_labels_may_be_spelt_in_many_ways(spellings):
    frame = pl.DataFrame({"TEXT": ["a [SNIPPET] b"] * 2, "LABEL": spellings.split()})
    assert read_pairs(frame, labelled=True).labels == [1, 0]


@pytest.mark.parametrize("spelling", ["-1", "2", "0.5", "10", "same?", "NA", ""])
def test_a_doubtful_label_is_never_guessed(spelling):
    with pytest.raises(SamehandError, match=r"row 1: .*label"):
        read_pairs(pl.DataFrame({"TEXT": ["a [SNIPPET] b"], "LABEL": [spelling]}), labelled=True)


def test_all_bad_rows_are_listed_at_once(save):
    with pytest.raises(SamehandError) as caught:
        read_pairs(save("a.csv", DIRTY), labelled=True)
    causes = ["no [SNIPPET]", "passage is empty", "[SNIPPET] 2 times", '"maybe" is not', "more cells"]
    for row, (line, cause) in enumerate(zip(str(caught.value).splitlines(), causes, strict=False), 3):
        assert f"a.csv, row {row} " in line
        assert cause in line


def test_keep_going_leaves_bad_rows_in_place_with_empty_texts(save):
    pairs = read_pairs(save("a.csv", DIRTY), labelled=True, keep_going=True)
    assert pairs.ids == list("abcdef")
    assert list(pairs.bad_rows) == [1, 2, 3, 4, 5]
    assert (pairs.questioned, pairs.known) == (["One"] + [""] * 5, [("Two",)] + [("",)] * 5)


def test_labels_are_not_checked_unless_they_are_wanted(save):
    pairs = read_pairs(save("a.csv", DIRTY), keep_going=True)
    assert (pairs.labels, pairs.questioned[4]) == (None, "One")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ID,TEXT\n1,a [SNIPPET] b\n", 'no LABEL column. Its columns are: "ID", "TEXT"'),
        ("ID,BODY,LABEL\n1,a,1\n", "no TEXT column"),
        ("TEXT1,LABEL\na,1\n", "no TEXT2 column"),
        ("TEXT,text,LABEL\na,b,1\n", "several columns"),
        ("TEXT,TEXT1,TEXT2,LABEL\na [SNIPPET] b,a,c,1\n", "row 2: TEXT holds one pair"),
        ("ID,TEXT1,TEXT2,LABEL\n7,a,b,1\n7,c,d,0\n", 'row 3: duplicate ID "7", first used in row 2'),
        ("ID,TEXT1,TEXT2,LABEL\n,a,b,1\n", "row 2: the ID is empty"),
    ],
)
def test_a_faulty_or_ambiguous_table_is_refused_with_its_cause(save, content, message):
    with pytest.raises(SamehandError, match=message):
        read_pairs(save("a.csv", content), labelled=True)


def test_options_name_other_columns_and_must_name_real_ones(save):
    path = save("a.csv", "Export\nkey;Left;Right;gold\nk;a;b;yes\n")
    pairs = read_pairs(
        path, columns=Columns(id="key", text1="left", text2="right", label="gold"), labelled=True
    )
    assert (pairs.ids, pairs.questioned, pairs.labels) == (["k"], ["a"], [1])
    with pytest.raises(SamehandError, match='no "kee" column'):
        read_pairs(path, columns=Columns(id="kee", text1="left", text2="right"))


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_known_may_be_a_list_of_texts(frame):
    pairs = read_pairs(
        frame({"id": ["p"], "known": [["b", "c"]], "unknown": ["a"], "same": [True]}), labelled=True
    )
    assert (pairs.questioned, pairs.known, pairs.labels) == (["a"], [("b", "c")], [1])


def test_one_string_splits_into_its_two_passages():
    assert split_pair("A well-\nknown road.[Snippet]  Rain. ") == ("A well-known road.", "Rain.")
    with pytest.raises(SamehandError, match=r"no \[SNIPPET\]"):
        split_pair("Rain.")
