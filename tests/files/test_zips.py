import io
import struct
import zipfile

import pytest

from samehand.batches import parallel_map
from samehand.errors import SamehandError
from samehand.files import as_document, as_documents, read_collection, read_pairs, read_training_data
from samehand.files.streams import as_stream

FILES = {"Ida/a.txt": "Rain.\n\n> Coming?", "Ida/b.md": "*Sun.*", "Zoë/a.txt": "Snow."}


def as_read(texts):
    return texts.documents, texts.authors, texts.texts, texts.left_out


@pytest.mark.parametrize(("start", "slash"), [("", "/"), ("class/", "/"), ("./", "/"), ("", "\\")])
def test_a_zip_is_read_as_its_folder(save, zipped, tmp_path, start, slash):
    for name, text in FILES.items():
        save(f"class/{name}", text)
    clutter = {"__MACOSX/Ida/._a.txt": "\0", f"{start}.DS_Store": "\0", f"{start}Empty/": ""}
    parts = {start + name.replace("/", slash): text for name, text in reversed(FILES.items())}
    path, expected = save("class.zip", zipped(parts | clutter)), as_read(read_collection(tmp_path / "class"))
    assert as_read(read_collection(path, authors=True)) == as_read(read_training_data(path)) == expected
    assert [as_read(part) for part in as_stream(path, parallel_map).parts] == [expected]
    assert read_collection(path).sources == (path,)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_that_are_not_marked_as_utf_8_are_read(save, zipped, encoding):
    name = "Zoë".encode(encoding)
    data = zipped({"Q" * len(name) + "_a.txt": "Rain."}).replace(b"Q" * len(name), name)
    assert read_collection(save("a.zip", data)).authors == ["Zoë"]


def test_zips_in_a_folder_are_folders(save, zipped, tmp_path):
    for week in 1, 2:
        save(f"week{week}.zip", zipped({f"Ida Marsh_{week}_assignsubmission_file_/a.txt": "Rain."}))
    assert read_collection(tmp_path).authors == ["Ida Marsh"] * 2
    save("week1/Ida Marsh_1_assignsubmission_file_/a.txt", "Rain.")
    with pytest.raises(SamehandError, match="two files have this name"):
        read_collection(tmp_path)


def test_a_zip_may_have_metadata_or_be_one_table(save, zipped):
    parts = {"x/a.txt": "Rain.", "x/b.txt": "Sun.", "x/metadata.csv": "Title,Author\nb,Oli\na,Ida\n"}
    assert read_collection(save("a.zip", zipped(parts))).authors == ["Ida", "Oli"]
    assert read_collection(save("b.zip", zipped({"t.csv": "author,text\nIda,Rain.\n"}))).authors == ["Ida"]
    assert read_pairs(save("test.csv.zip", zipped({"test.csv": "ID,TEXT\n7,a [SNIPPET] b\n"}))).ids == ["7"]
    with pytest.raises(SamehandError, match="more than one table"):
        read_pairs(save("c.zip", zipped({"test.csv": "", "train.csv": ""})))


def test_a_bad_file_in_a_zip_is_named_and_the_others_can_be_read(save, zipped):
    data = bytearray(zipped({"a.txt": "Rain.", "b.txt": "", "c.txt": "Sun."}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1  # the last is marked as encrypted
    texts = read_collection(save("a.zip", bytes(data)), keep_going=True)
    assert texts.texts == ["Rain.", "", ""]
    assert "a.zip/b.txt: the text is empty" in texts.bad_rows[1] and "password" in texts.bad_rows[2]


def test_a_zip_that_is_cut_short_empty_or_too_large_is_refused(save, zipped, monkeypatch):
    data, bzipped = zipped({"a.txt": "Rain.", "b.txt": "Sun."}), io.BytesIO()
    at = data.rindex(b"PK\x01\x02") + 24
    with zipfile.ZipFile(bzipped, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "Rain.")
    faulty = {
        "not a readable zip": data[:-30],
        "no documents": zipped({}),
        "too large when unpacked": data[:at] + struct.pack("<I", 10**9) + data[at + 4 :],
        "another method": bzipped.getvalue(),
    }
    for message, content in faulty.items():
        with pytest.raises(SamehandError, match=message):
            read_collection(save("a.zip", content))
    monkeypatch.setattr("samehand.files.zips.MOST_FILES", 1)
    with pytest.raises(SamehandError, match="over 1 files"):
        read_collection(save("a.zip", data))


def test_a_zip_stands_for_its_files_where_texts_are_passed(save, zipped):
    path = save("known/more.zip", zipped(FILES))
    for source in path, path.parent:
        assert [document.text for document in as_documents(source, "known text")] == [
            "Rain.",
            "Sun.",
            "Snow.",
        ]
    assert as_document(save("one.zip", zipped({"a.txt": "Hail."})), "The text").text == "Hail."
    with pytest.raises(SamehandError, match="holds 3 files, where one document is needed"):
        as_document(path, "The text")
    with pytest.raises(SamehandError, match="holds no documents"):
        as_documents(save("none.zip", zipped({".DS_Store": "x"})), "known text")
