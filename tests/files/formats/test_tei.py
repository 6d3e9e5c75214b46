import pytest

from samehand.errors import SamehandError
from samehand.files import parse_document

EDITION = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc><titleStmt><title>The Ferry</title>
<author><forename>Ann</forename><surname>Orme</surname></author></titleStmt></fileDesc></teiHeader>
<text><front><p>An editor's preface.</p></front><body><div>
<p>The <hi>fer</hi>ry <choice> <sic>lfet</sic> <corr>left</corr> </choice> the café<note>A real one.</note>
at day-
<lb break="no"/>break<fw>ORME 2</fw>, <quote>as ever</quote>,
<app><lem>slowly</lem><rdg>slow</rdg></app>.</p>
<quote><p>Row on.</p></quote><lg><l>One line,</l><l>two.</l></lg></div></body></text></TEI>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_edition_gives_its_reading_text_and_its_author(kinds, encoding):
    document = parse_document(EDITION.encode(encoding), "a.xml")
    assert document.text == "The ferry left the café at daybreak, as ever, slowly.\n\nOne line,\ntwo."
    assert document.author == "Ann Orme"
    assert {"TEI header", "front and back matter", "block quotations"} <= set(kinds(document))


def test_an_entity_is_expanded_only_from_inside_the_file(save):
    def edition(definition):
        return f"<!DOCTYPE TEI [<!ENTITY x {definition}>]><TEI><text><p>Rain &x;.</p></text></TEI>".encode()

    assert parse_document(edition('"fell"'), "a.xml").text == "Rain fell."
    with pytest.raises(SamehandError, match="Entities must be defined") as caught:
        parse_document(edition(f'SYSTEM "{save("other.txt", "private").as_uri()}"'), "a.xml")
    assert "private" not in str(caught.value)


def test_entities_that_multiply_are_refused():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(SamehandError, match="cannot be read as XML"):
        parse_document(f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{levels}]><TEI>&e9;</TEI>'.encode(), "a.xml")


@pytest.mark.parametrize(
    ("source", "cause"), [("<TEI><p>Rain.</TEI>", "line 1"), ("<rss>Rain.</rss>", "not TEI")]
)
def test_broken_or_foreign_xml_is_refused(source, cause):
    with pytest.raises(SamehandError, match=cause):
        parse_document(source.encode(), "a.xml")


@pytest.mark.parametrize(
    "word",
    [
        "<choice><unclear>fell</unclear><unclear>fall</unclear></choice>",
        "<choice><sic>fell</sic><reg>fall</reg></choice>",
        "<choice><orig>fall</orig><corr>fell</corr></choice>",
        "<app><rdg>fall</rdg> <lem>fell</lem><wit>A</wit></app>",
        "<app><rdgGrp> <rdg>fell</rdg> <rdg>fall</rdg> </rdgGrp><rdgGrp><rdg>felt</rdg></rdgGrp></app>",
        "<app><lem>f<app><rdg>e</rdg><rdg>a</rdg></app>ll</lem><rdg>came</rdg></app>",
        "fell<app from='#a'><lem>fell</lem><rdg>fall</rdg></app>",
    ],
)
def test_one_of_an_editors_alternatives_is_read(word):
    assert (
        parse_document(f"<TEI><text><p>Rain {word}.</p></text></TEI>".encode(), "a.xml").text == "Rain fell."
    )


def test_a_play_gives_only_what_is_spoken(kinds):
    scene = "<stage>Enter Ann.</stage><sp><speaker>ANN</speaker><p>Row.<stage>Aside.</stage>Or sink.</p></sp>"
    play = parse_document(f"<TEI><text>{scene}</text></TEI>".encode(), "a.xml")
    assert (play.text, kinds(play)) == ("Row. Or sink.", {"stage directions": 3, "speakers' names": 1})
