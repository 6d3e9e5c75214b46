import pytest

from samehand.errors import SamehandError
from samehand.files import parse_document

SPACES = " ".join(
    f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("office", "text", "style", "fo", "dc", "meta")
)
META = "<office:meta><meta:initial-creator>Ann</meta:initial-creator></office:meta>"
STYLES = """<office:styles><style:style style:name="Quotations" style:family="paragraph"/>
<style:style style:name="P1" style:family="paragraph" style:parent-style-name="Quotations"/>
<style:style style:name="P2" style:family="paragraph">
<style:paragraph-properties fo:margin-left="1cm"/></style:style>
<style:style style:name="T1" style:family="text"><style:text-properties text:display="none"/></style:style>
</office:styles><office:master-styles><style:master-page><style:header><text:p>Orme 1</text:p></style:header>
</style:master-page></office:master-styles>"""
BODY = """<office:body><office:text><text:tracked-changes>
<text:changed-region text:id="a"><text:insertion><office:change-info><dc:creator>Tutor</dc:creator>
</office:change-info></text:insertion></text:changed-region>
<text:changed-region text:id="b"><text:deletion><office:change-info><dc:creator>Ann</dc:creator>
</office:change-info><text:p>softly</text:p></text:deletion></text:changed-region></text:tracked-changes>
<text:h>Rain</text:h><text:p>It<text:s/>fell<text:change text:change-id="b"/><text:note>
<text:note-citation>1</text:note-citation><text:note-body><text:p>See Orme.</text:p></text:note-body>
</text:note><text:change-start text:change-id="a"/> in torrents<text:change-end
text:change-id="a"/><office:annotation>
<dc:creator>Tutor</dc:creator><text:p>When?</text:p></office:annotation>.<text:span
text:style-name="T1">Hush.</text:span>
</text:p><text:p text:style-name="P1">Row on.</text:p><text:p>He said:</text:p>
<text:p text:style-name="P2">Pay up.</text:p></office:text></office:body>"""


def part(content):
    return f'<?xml version="1.0"?><office:document {SPACES}>{content}</office:document>'


def package(**more):
    parts = {"meta.xml": part(META), "styles.xml": part(STYLES), "content.xml": part(BODY)}
    return {"mimetype": "application/vnd.oasis.opendocument.text"} | parts | more


@pytest.mark.parametrize("name", ["a.odt", "a.fodt"])
def test_an_essay_gives_its_prose_and_an_account_of_the_rest(zipped, kinds, name):
    essay = parse_document(
        zipped(package()) if name == "a.odt" else part(META + STYLES + BODY).encode(), name
    )
    assert essay.text == "Rain\n\nIt fell.\n\nHe said:"
    assert kinds(essay) == {
        "running heads and page numbers": 2,
        "footnotes and endnotes": 2,
        "comments": 1,
        "hidden text": 1,
        "block quotations": 4,
        "tracked deletions": 1,
        "tracked insertions by Tutor": 2,
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}, "password"),
        ({"content.xml": part("<office:body><office:presentation/></office:body>")}, "not a text document"),
    ],
)
def test_a_locked_file_and_a_presentation_are_refused(zipped, change, cause):
    with pytest.raises(SamehandError, match=cause):
        parse_document(zipped(package(**change)), "a.odt")
