import io

import docx
import pytest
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
