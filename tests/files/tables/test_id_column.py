import pytest

from samehand.batches import parallel_map
from samehand.errors import SamehandError
from samehand.files import read_collection, read_pairs
from samehand.files.streams import ReadOptions, as_stream, stream_pairs


def table(header, *rows):
    return "\n".join([header, *(row.replace("*", "a [SNIPPET] b") for row in rows)])


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (table("test_id,TEXT", "30,*", "10,*"), ["30", "10"]),
        (table("TEXT,RowID", "*,30", "*,10"), ["30", "10"]),
        (table(",Nummer,TEXT", "0,k3,*", "1,k1,*"), ["k3", "k1"]),
        (table("book_id,TEXT,qid", "5,*,30", "5,*,10"), ["30", "10"]),
        (table("author1_id,author2_id,TEXT", "5,6,*", "7,8,*"), ["1", "2"]),
        (table("genre,TEXT", "sf,*", "sf,*"), ["1", "2"]),
        (table("score,TEXT", "0.5,*", "0.7,*"), ["1", "2"]),
    ],
)
def test_ids_under_another_header_are_kept_and_numbering_is_said(save, content, ids):
    path = save("a.csv", content)
    for pairs in read_pairs(path), *stream_pairs(path).parts:
        assert pairs.ids == ids
        assert ("numbered from 1" in pairs.notes[0]) == (ids == ["1", "2"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table("test_id,source_id,TEXT", "1,8,*", "2,9,*"), '"test_id", "source_id".\n.*--id-column'),
        (table("test_id,TEXT", "1,*", "2,*", "2,*"), 'duplicate ID "2"'),
        (table("test_id,TEXT", "1,*", "2,*", ",*"), "the ID is empty"),
    ],
)
def test_doubtful_ids_are_refused_and_not_renumbered(save, content, message):
    with pytest.raises(SamehandError, match=message):
        read_pairs(save("a.csv", content))


def test_texts_are_named_by_an_id_or_else_by_their_titles(save, monkeypatch):
    monkeypatch.setattr("samehand.files.parts.PART", 150)
    assert read_collection(save("a.csv", "Title,doc_id,text\nMill,d7,a\n")).documents == ["d7"]
    path, names = (
        save("b.csv", "Title,Text\nMill,a\n,b\nFerry,c\nMill,d\n"),
        ["Mill", "2", "Ferry", "Mill (4)"],
    )
    assert read_collection(path).documents == names
    assert [name for part in as_stream(path, parallel_map).parts for name in part.documents] == names
    assert next(as_stream(path, parallel_map, ReadOptions(numbered=4)).parts).documents[0] == "Mill (5)"
