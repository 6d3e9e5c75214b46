import hashlib
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.errors import SamehandError
from samehand.files import inputs, parse_document, read_collection, read_document
from samehand.files.formats import FORMATS

ESSAY = "“It’s late,” said Zoe, and shut the café door.\n\nNobody came to the ferry — not even the keeper."
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_change_nothing(encoding, line_end):
    assert parse_document(ESSAY.replace("\n", line_end).encode(encoding), "essay.txt").text == ESSAY


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("We met at the café on the corner.", "cp1252"),
        ("It’s a long way to the ferry.", "cp1252"),
        ("He called it a “bargain” and paid £5.", "cp1252"),
        ("Przewoźnik czekał nad rzeką, aż słońce zajdzie za wzgórze.", "cp1250"),
        ("Паромщик ждал у реки, пока солнце не зашло за холм.", "cp1251"),
    ],
)
def test_short_texts_in_windows_code_pages_are_read_right(text, encoding):
    assert parse_document(text.encode(encoding), "note.txt").text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Przewoźnik czekał nad rzeką, aż słońce zajdzie za wzgórze. Siedzieliśmy długo.", "iso-8859-2"),
        ("Паромщик ждал у реки, пока солнце не зашло за холм.", "iso-8859-5"),
        ("Паромщик ждал у реки, пока солнце не зашло за холм.", "cp866"),
        ("Άργησε ο βαρκάρης, και περιμέναμε στο ποτάμι μέχρι να δύσει ο ήλιος.", "iso-8859-7"),
        ("Der Fährmann wartete am Fluß, bis die Sonne über den Hügeln völlig verschwand.", "cp850"),
        ("Le passeur a déjà quitté la rivière, et nous étions très fâchés à son égard.", "mac-roman"),
    ],
)
def test_iso_dos_and_mac_texts_are_read_right(text, encoding):
    assert parse_document(text.encode(encoding), "note.txt").text == text


def test_a_page_is_read_in_the_charset_that_it_declares():
    page = '<meta charset="iso-8859-2"><p>Śni.</p>'.encode("iso-8859-2")
    assert parse_document(page, "a.html").text == "Śni."


@pytest.mark.parametrize("stray", [b"\xe9", b"\x92", b"\xa0", b"\xff"])
def test_a_stray_byte_leaves_the_other_sentences_of_an_english_utf8_text_as_they_are(stray):
    half = "\n\n".join([ESSAY] * 5)
    text = parse_document(half.encode() + b" x" + stray + b". " + half.encode(), "a.txt").text
    assert (text[: len(half)], text[-len(half) :], len(text)) == (half, half, 2 * len(half) + 5)


@pytest.mark.parametrize("sentence", ["Паромщик ждал у реки. ", "Żółta łódź płynęła. ", "船頭は川で待った。"])
def test_other_utf8_with_a_stray_byte_is_refused_and_the_place_is_named(sentence, save):
    data = (sentence * 20 + "HERE").encode() + b"\x92" + sentence.encode() * 20
    with pytest.raises(SamehandError, match=r'UTF-8 with 1 stray byte .* after ".*HERE"'):
        parse_document(data, "a.txt")
    with pytest.raises(SamehandError, match="1 stray byte"):
        read_collection(save("a.csv", b"text\n" + data))


def test_a_byte_that_cannot_be_decoded_is_reported(kinds):
    document = parse_document("Паромщик ".encode("utf-8-sig") + b"\xff" + " ждал".encode(), "a.txt")
    assert (document.text, kinds(document)) == ("Паромщик \ufffd ждал", {"1 undecodable character": 0})


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_at_the_end_of_a_long_text(encoding):
    text = "The ferry left at dawn. " * 20_000 + "We met at the café."
    assert parse_document(text.encode(encoding), "long.txt").text.endswith("the café.")


def test_a_document_knows_its_name_and_the_hash_of_its_bytes(save):
    path = save("essay.txt", ESSAY)
    document = read_document(path)
    assert (document.name, document.sha256) == (str(path), hashlib.sha256(ESSAY.encode()).hexdigest())


def test_a_dash_is_standard_input(stdin):
    stdin(ESSAY.encode("utf-16"))
    document = read_document("-")
    assert (document.name, document.text) == ("standard input", ESSAY)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", " \n\u200b\t\u00a0", "empty"),
        ("a.txt", "> Only\n> a quotation.", "empty once this is left out: quoted reply"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(32)), "binary data"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("a.txt", rb"{\rtf1 Hello", "not a readable RTF file"),
        ("a.csv", "text\nHello", "this is a table"),
        ("a.docx", "Hello", "not a readable Word file"),
        ("a.pdf", "Hello", "not a readable PDF file"),
        ("a.epub", "Hello", "not a readable EPUB file"),
    ],
)
def test_an_unusable_file_is_refused_by_name_and_cause(save, name, content, cause):
    with pytest.raises(SamehandError, match=f"{name}: .*{cause}|{name}: .*\n{cause}"):
        read_document(save(name, content))


def test_a_missing_file_a_folder_and_an_impossible_name_are_refused(tmp_path):
    with pytest.raises(SamehandError, match="no such file"):
        read_document(tmp_path / "absent.txt")
    with pytest.raises(SamehandError, match="is a folder"):
        read_document(tmp_path)
    with pytest.raises(SamehandError, match=r"cannot be read|no such file"):
        read_document("word " * 2000)


def test_an_oversized_file_or_stream_is_refused(save, stdin):
    data = bytes(2 * inputs.MEGABYTE)
    stdin(data)
    for source in (save("big.txt", data), "-"):
        with pytest.raises(SamehandError, match="limit of 1 MB"):
            inputs.read_bytes(source, inputs.MEGABYTE)


def test_reading_plain_text_imports_no_heavy_library(save):
    code = (
        "import sys; from samehand.files import read_document; read_document(sys.argv[1]);"
        "print({'polars', 'pandas', 'lxml', 'pypdfium2', 'openpyxl', 'spellchecker'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, save("a.txt", ESSAY)]
    assert subprocess.check_output(command, text=True).strip() == "set()"


@seeded
@given(st.lists(st.text(st.characters(categories=["L", "N"]), min_size=1), min_size=1).map(" ".join))
def test_any_words_survive_unicode_encodings(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert parse_document(text.encode(encoding), "a.txt").text == text


@seeded
@given(st.one_of(st.binary(), st.text("<>/-\n\f ab&;[]^*=:pé").map(str.encode)))
def test_any_bytes_give_a_text_or_a_plain_refusal(data):
    for suffix in FORMATS:
        try:
            outcome = parse_document(data, f"a{suffix}").text.strip()
        except SamehandError as error:
            outcome = str(error).startswith(f"a{suffix}: ")
        assert outcome
