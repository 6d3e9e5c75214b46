import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.errors import SamehandError
from samehand.files import parse_document

HEADER = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Arial;}"
    r"{\f2\fcharset128 Mincho;}}"
    r"{\stylesheet{Normal;}{\s1\sbasedon0 Quote;}{\s2\sbasedon1 Verse;}{\*\cs3 Strong;}}"
    r"{\*\revtbl{Unknown;}{Ann;}{Tutor;}}{\info{\title Ferry}{\author Ann}}"
)


def read(body, name="a.rtf"):
    return parse_document((HEADER + body + "}").encode("latin-1"), name)


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "standard input"])
def test_an_essay_gives_its_prose_and_an_account_of_the_rest(kinds, name):
    essay = read(
        r"{\header Orme 1\par}Rain{\footnote\pard See Orme.} fell{\v  secretly}{\*\annotation When?} on "
        r'{\field{\*\fldinst HYPERLINK "http://example.org"}{\fldrslt us}}.{\pict\bin3 }{}}\par'
        r"\pard\s2 Row on.\par\pard He said:\par\pard\li720 Pay up.\par"
        r"\pard{\listtext 1.\tab}So we\cell did.\cell\row",
        name,
    )
    assert essay.text == "Rain fell on us.\n\nHe said:\n\nSo we\n\ndid."
    assert kinds(essay) == {
        "running heads and page numbers": 2,
        "footnotes and endnotes": 2,
        "hidden text": 1,
        "comments": 1,
        "block quotations": 4,
    }


def test_each_font_has_its_code_page():
    text = read(r"caf\'e9 \ldblquote{\f1\'c4\'e0}\rdblquote  {\f2\'91\'44\'95\\} {\uc2\u8212\'97\'97}\{").text
    assert text == "café “Да” 船表 —{"


def test_bare_utf8_is_read():
    assert parse_document(r"{\rtf1 It’s caf\'e9.}".encode(), "a.rtf").text == "It’s café."


def test_only_the_authors_tracked_changes_are_accepted(kinds):
    essay = read(
        r"Rain {\deleted\revauthdel2 fell}{\revised\revauth2 descended} {\revised\revauth1 hard}"
        r"{\deleted\revauthdel1 fast}."
    )
    assert (essay.text, kinds(essay)) == (
        "Rain fell hard.",
        {"tracked insertions by Tutor": 1, "tracked deletions": 1},
    )


@pytest.mark.parametrize(
    "source", [r"{\rtf1 Rain", "Rain", r"{\rtf1 Rain} fell.\par}", r"{\rtf1" + "{" * 5000]
)
def test_a_damaged_file_is_refused(source):
    with pytest.raises(SamehandError, match="not a readable RTF file"):
        parse_document(source.encode(), "a.rtf")


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(st.characters(categories=["L", "So"]), min_size=1))
def test_any_characters_survive(text):
    units = memoryview(text.encode("utf-16")[2:]).cast("h")
    assert read("A" + "".join(f"\\u{unit}?" for unit in units)).text == "A" + text
