import pandas as pd
import pytest

from samehand.errors import SamehandError
from samehand.files import Columns, LeftOut, read_collection


def test_a_table_gives_texts_authors_and_other_columns(save):
    texts = read_collection(save("a.csv", "Document,Author,Text,genre\n007,NA,Rain.,sf\nb,null,Sun.,sf\n"))
    assert (texts.documents, texts.authors, texts.texts) == (["007", "b"], ["NA", "null"], ["Rain.", "Sun."])
    assert texts.extra == {"genre": ["sf", "sf"]}


def test_a_table_needs_only_text_and_its_cells_are_cleaned_like_files():
    texts = read_collection(
        pd.DataFrame({"body": ["> Coming?\n\nYes.", "No."]}), columns=Columns(text="body")
    )
    assert (texts.documents, texts.authors, texts.texts) == (["1", "2"], None, ["Yes.", "No."])
    assert texts.left_out == [(LeftOut("quoted reply", 1),), ()]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text\nRain.\n", "no author column"),
        ("a.csv", "author,text\nAnn,\n,Rain.\n", r"row 2: the text is empty.\n.*row 3: the author is empty"),
        ("a.csv", "author,text\nAnn,Rain, then sun.\n", "row 2: the row has more cells"),
        ("a.csv", "document,author,text\nd,Ann,a\nd,Tom,b\n", 'duplicate document name "d"'),
        ("a.json", '{"author": ["Ann", "Tom"], "text": ["a", "b"]}', "the text is a list"),
        ("essay.txt", "Rain.", "author is not given"),
    ],
)
def test_a_faulty_source_is_refused_with_its_cause(save, name, content, message):
    with pytest.raises(SamehandError, match=message):
        read_collection(save(name, content), authors=True)


def test_keep_going_leaves_bad_rows_in_place(save):
    texts = read_collection(save("a.csv", "author,text\nAnn,\nTom,Rain.\n"), keep_going=True)
    assert (texts.texts, list(texts.bad_rows)) == (["", "Rain."], [0])


def test_a_table_that_excel_saved_as_txt_is_not_taken_for_an_essay(save):
    table = save("a.txt", "author\ttext\r\nAnn\tRain.\r\nTom\tSun.\r\n".encode("utf-16"))
    assert read_collection(table).authors == ["Ann", "Tom"]
    essay = save("b.txt", "Of reader, author, text, and the world\n\nRain.")
    assert read_collection(essay).documents == ["b.txt"]


@pytest.mark.parametrize(
    "names",
    [
        ["Ann/essay_1.txt", "Ann/old/essay_2.md", "Tom/essay_1.txt"],
        ["unzipped/Ann/a.txt", "unzipped/Ann/b.txt", "unzipped/Tom/a.txt"],
        ["Ann_Rain.txt", "Ann_The_Ferry.txt", "Tom_Nails.txt"],
        ["primary_set/Ann_Rain.txt", "secondary_set/Ann_Sun.txt", "secondary_set/Tom_Nails.txt"],
    ],
)
def test_folders_or_stylo_names_give_the_authors(save, tmp_path, names):
    paths = [save(name, "Rain.") for name in names]
    texts = read_collection(tmp_path, authors=True)
    assert (texts.documents, texts.authors, texts.sources) == (names, ["Ann", "Ann", "Tom"], tuple(paths))


def test_a_lone_folder_is_an_author_whatever_its_files_are_called(save, tmp_path):
    save("Ann/essay_1.txt", "Rain.")
    save("Ann/essay_2.txt", "Sun.")
    assert read_collection(tmp_path).authors == ["Ann", "Ann"]


def test_a_tei_header_outranks_a_shelf_mark_in_the_name(save, tmp_path):
    header = "<teiHeader><fileDesc><titleStmt><author>Orme</author></titleStmt></fileDesc></teiHeader>"
    save("ENG001_Orme.xml", f"<TEI>{header}<text><body><p>Rain.</p></body></text></TEI>")
    assert read_collection(tmp_path).authors == ["Orme"]


def test_a_file_with_no_author_is_named_only_if_authors_are_needed(save, tmp_path):
    save("Ann/a.txt", "Rain.")
    save("stray.txt", "Sun.")
    assert read_collection(tmp_path).authors is None
    with pytest.raises(SamehandError, match=r"stray\.txt: its author is not given"):
        read_collection(tmp_path, authors=True)


def test_every_unreadable_file_is_named(save, tmp_path):
    for name, content in {"good.txt": "Rain.", "blank.txt": "", "torn.docx": "PK"}.items():
        save(name, content)
    with pytest.raises(SamehandError, match=r"blank\.txt: .*empty.*\n.*torn\.docx: "):
        read_collection(tmp_path)


def test_metadata_may_give_paths_names_or_stems(save, tmp_path):
    for name in ("x/a.txt", "b.txt", "Zoe\u0308.txt"):
        save(name, "Rain.")
    metadata = save("metadata.csv", "filename;author;year\nx\\a.txt;Ann;1901\nB;Tom;1902\nZoë.txt;Zoë;1903\n")
    texts = read_collection(tmp_path, authors=True)
    assert (texts.authors, texts.extra) == (["Zoë", "Tom", "Ann"], {"year": ["1903", "1902", "1901"]})
    assert metadata in texts.sources


def test_metadata_and_files_must_match_both_ways(save, tmp_path):
    save("texts/a.txt", "Rain.")
    save("texts/b.txt", "Sun.")
    metadata = save("who.csv", "document,author\na,Ann\nc,Tom\n")
    with pytest.raises(SamehandError, match=r'row 3: "c" matches no files.*\n.*no row for b\.txt'):
        read_collection(tmp_path / "texts", metadata=metadata)
