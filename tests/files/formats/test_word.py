import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm

from samehand.errors import SamehandError
from samehand.files import parse_document


def read(document, name="a.docx"):
    packed = io.BytesIO()
    document.save(packed)
    return parse_document(packed.getvalue(), name)


def with_body(xml):
    document = docx.Document()
    compatibility = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')} {compatibility}>{xml}</w:body>"))
    return document


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize("name", ["a.docx", "standard input"])
def test_an_essay_gives_its_prose_and_an_account_of_the_rest(kinds, name):
    essay = docx.Document()
    essay.sections[0].header.paragraphs[0].text = "Orme, The Ferry"
    essay.add_comment(essay.add_paragraph("Rain fell.").runs, text="Be more specific.")
    essay.add_paragraph("Row on.", style="Quote")
    essay.add_table(1, 1).cell(0, 0).text = "The rule said:"
    essay.add_paragraph("Carry all comers.").paragraph_format.left_indent = Cm(1.27)
    essay.add_paragraph("So he did.").paragraph_format.left_indent = Cm(1.27)
    document = read(essay, name)
    assert document.text == "Rain fell.\n\nThe rule said:\n\nSo he did."
    assert kinds(document) == {"running heads and page numbers": 3, "comments": 3, "block quotations": 5}


def test_tracked_changes_are_accepted(kinds):
    first = f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Rain ')}<w:ins>{run('fell')}</w:ins>"
    first += "<w:del><w:r><w:delText>came down</w:delText></w:r></w:del>"
    second = f"<w:moveFrom>{run(' today')}</w:moveFrom>{run(' hard')}<w:moveTo>{run(' today.')}</w:moveTo>"
    document = read(with_body(f"<w:p>{first}</w:p><w:p>{second}</w:p>"))
    assert (document.text, kinds(document)) == ("Rain fell hard today.", {"tracked deletions": 3})


def test_links_controls_and_text_boxes_are_read_once_and_field_codes_never():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    xml = (
        f"<w:sdt><w:sdtContent><w:p>{run('A well')}<w:r><w:noBreakHyphen/>"
        "<w:instrText>PAGE</w:instrText></w:r>"
        f"<w:hyperlink>{run('known road.')}</w:hyperlink>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r>"
        f"</w:p></w:sdtContent></w:sdt><w:p><w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
    )
    assert read(with_body(xml)).text == "A well-known road.\n\nBoxed."


def test_text_in_an_embedded_file_is_not_dropped_in_silence():
    with pytest.raises(SamehandError, match="embedded file"):
        read(with_body(f"<w:p>{run('Rain.')}</w:p><w:altChunk/>"))


def test_a_style_is_followed_to_those_that_it_is_based_on(kinds):
    essay = docx.Document()

    def derived(name, kind, base=None):
        parent = base or essay.styles.add_style(f"{name} base", kind)
        essay.styles.add_style(name, kind).base_style = parent
        return parent

    derived("Verse", WD_STYLE_TYPE.PARAGRAPH, essay.styles["Quote"])
    derived("Extract", WD_STYLE_TYPE.PARAGRAPH).paragraph_format.left_indent = Cm(2)
    derived("Advice", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    derived("Hint", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    essay.add_paragraph("Row on.", style="Verse")
    essay.add_paragraph("He said:").add_run(" Be brief.", style="Hint")
    essay.add_paragraph("Pay up.", style="Extract")
    essay.add_paragraph("Write here.", style="Advice").add_run("We took:").font.hidden = False
    essay.add_paragraph("a rope", style="List Paragraph")
    document = read(essay)
    assert document.text == "He said:\n\nWe took:\n\na rope"
    assert kinds(document) == {"block quotations": 4, "hidden text": 4}


@pytest.mark.parametrize("indent", ['w:start="36pt"', 'w:start="0.5in"', 'w:left="1.27cm"', 'w:left="720.0"'])
def test_an_indent_may_have_any_unit(indent):
    xml = f"<w:p>{run('He said:')}</w:p><w:p><w:pPr><w:ind {indent}/></w:pPr>{run('Pay up.')}</w:p>"
    assert read(with_body(xml)).text == "He said:"


def test_a_drop_cap_is_part_of_its_word_and_emoji_are_kept():
    emoji = '<mc:AlternateContent><mc:Choice><symEx xmlns="urn:x" char="1F600"/></mc:Choice>'
    emoji += "<mc:Fallback><w:t>😀</w:t></mc:Fallback></mc:AlternateContent>"
    xml = f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("R")}</w:p>'
    xml += f'<w:p>{run("ain ")}<w:r>{emoji}<w:sym w:font="Wingdings" w:char="F04A"/></w:r></w:p>'
    assert read(with_body(xml)).text == "Rain 😀🙂"


def test_another_persons_tracked_changes_are_rejected(kinds):
    essay = with_body(
        f'<w:p>{run("Rain ")}<w:del w:author="Tutor"><w:r><w:delText>fell</w:delText></w:r></w:del>'
        f'<w:ins w:author="Tutor">{run("came down")}</w:ins>'
        f'<w:ins w:author="Ann">{run(" hard.")}</w:ins></w:p>'
    )
    essay.core_properties.author = "Ann"
    document = read(essay)
    assert (document.text, kinds(document)) == ("Rain fell hard.", {"tracked insertions by Tutor": 2})


def test_whoever_typed_nearly_all_of_a_template_is_its_author():
    answer = "The ferry left at dawn, and nobody waved."
    assert read(with_body(f'<w:p>{run("1. ")}<w:ins w:author="Ann">{run(answer)}</w:ins></w:p>')).text == (
        f"1. {answer}"
    )


def test_a_zip_or_a_presentation_is_not_called_a_damaged_word_file(zipped):
    slides = '<Relationships><Relationship Type="x/officeDocument" Target="ppt/p.xml"/></Relationships>'
    for parts, cause in ({"a.txt": "Rain."}, "zip archive"), ({"_rels/.rels": slides}, "presentation"):
        with pytest.raises(SamehandError, match=cause):
            parse_document(zipped(parts), "standard input")
