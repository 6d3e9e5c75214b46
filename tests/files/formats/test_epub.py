import pytest

from samehand.errors import SamehandError
from samehand.files import parse_document

BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
    "OPS/book.opf": """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:creator>Ann Orme</dc:creator></metadata>
        <manifest><item id="a" href="a.xhtml"/><item id="z" href="text/z%20z.xhtml"/>
        <item id="n" href="nav.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="n"/><itemref idref="z"/><itemref idref="a"/></spine></package>""",
    "OPS/nav.xhtml": "<p>Contents</p>",
    "OPS/text/z z.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><p>First.</p></body></html>',
    "OPS/a.xhtml": '<p>Second.<a epub:type="noteref">1</a></p><aside epub:type="footnote">See Orme.</aside>',
}


@pytest.mark.parametrize("name", ["a.epub", "standard input"])
def test_chapters_come_in_reading_order_without_the_apparatus(zipped, kinds, name):
    book = parse_document(zipped(BOOK), name)
    assert (book.text, book.author) == ("First.\n\nSecond.", "Ann Orme")
    assert kinds(book) == {"front and back matter": 1, "footnotes and endnotes": 2}


def test_a_missing_chapter_is_an_error(zipped):
    with pytest.raises(SamehandError, match=r"a\.xhtml"):
        parse_document(zipped({name: part for name, part in BOOK.items() if name != "OPS/a.xhtml"}), "a.epub")


def test_a_locked_book_says_so(zipped):
    locks = {"META-INF/encryption.xml": '<encryption><CipherReference URI="OPS/a.xhtml"/></encryption>'}
    with pytest.raises(SamehandError, match="DRM"):
        parse_document(zipped(BOOK | locks), "a.epub")


def test_a_cdata_section_is_text(zipped):
    chapter = "<style>/*<![CDATA[*/ p {} /*]]>*/</style><p>So <![CDATA[a < b & [c]]]>.</p>"
    assert (
        parse_document(zipped(BOOK | {"OPS/a.xhtml": chapter}), "a.epub").text == "First.\n\nSo a < b & [c]."
    )
