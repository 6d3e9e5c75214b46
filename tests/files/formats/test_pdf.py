import textwrap

import pytest

from samehand.errors import SamehandError
from samehand.files import parse_document

PICTURE = "q 600 0 0 790 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
PARAGRAPHS = [
    "The ferry left at dawn, and nobody on the bank thought to wave to the keeper, who had rowed them over "
    "the water for thirty years and more.",
    "Rain fell all that morning on the well-known road to the harbour, and the carts stood in it up to their "
    "axles until the tide had turned.",
    "By evening the river had risen past the second step, and there was some talk of sending to town for a "
    "longer rope and a younger man.",
]


def pdf(*pages, to_unicode=""):
    """A PDF of letter-sized pages with these content streams."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    mapped = f"/ToUnicode {4 + 2 * len(pages)} 0 R" if to_unicode else ""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding{mapped}>>",
    ]
    for n, page in enumerate(pages):
        setup = "/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects += [
            f"<<{setup}/Contents {5 + 2 * n} 0 R>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        ]
    objects.append(f"<</Length {len(to_unicode)}>>stream\n{to_unicode}\nendstream")
    body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    trailer = f"trailer<</Size {count}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {count}\n{index}{trailer}".encode("cp1252")


def block(text, y=700, x=72, size=12, width=60):
    lines = text.split("\n") if "\n" in text else textwrap.wrap(text, width)
    return "".join(f"BT /F {size} Tf {x} {y - 14 * n} Td ({line}) Tj ET\n" for n, line in enumerate(lines))


@pytest.mark.parametrize("name", ["a.pdf", "standard input"])
def test_running_heads_and_page_numbers_go(kinds, name):
    pages = [
        block("Orme, The Ferry", 725) + block(p) + block(f"{n}", 80, 300) for n, p in enumerate(PARAGRAPHS, 1)
    ]
    document = parse_document(pdf(*pages), name)
    assert [" ".join(paragraph.split()) for paragraph in document.text.split("\n\n")] == PARAGRAPHS
    assert kinds(document) == {"running heads and page numbers": 12}


@pytest.mark.parametrize("head", [block("Orme 1", 750), f"/Artifact BMC {block('Orme 1', 716)} EMC "])
def test_a_single_page_loses_a_head_that_is_in_the_margin_or_tagged(head):
    assert parse_document(pdf(head + block(PARAGRAPHS[0])), "a.pdf").text.split() == PARAGRAPHS[0].split()


def test_hyphens_are_mended_within_and_across_pages():
    pages = block("For exam-\nple, a well-\nknown situa-") + block("1", 60), block("tion at the café.")
    assert parse_document(pdf(*pages), "a.pdf").text == "For example, a well-known situation at the café."


def test_pages_of_one_repeated_sentence_lose_nothing():
    pages = [block("The ferry left at dawn.\n" * lines) for lines in (40, 40, 7)]
    assert parse_document(pdf(*pages), "a.pdf").text.count("ferry") == 87


def test_a_block_quotation_and_a_footnote_go(kinds):
    page = block("Rain fell.1 The rule said:") + block(PARAGRAPHS[1], 680, 108, width=50)
    page += block(PARAGRAPHS[2], 630) + block("1 See Orme.", 90, size=9)
    document = parse_document(pdf(page), "a.pdf")
    assert document.text.split() == f"Rain fell. The rule said: {PARAGRAPHS[2]}".split()
    assert set(kinds(document)) == {"block quotations", "footnotes and endnotes"}


def test_indented_dialogue_after_a_colon_is_the_authors():
    page = block("Then the keeper\nsaid this:") + block("“Row on.”\nThey rowed until the far bank", 672, 90)
    document = parse_document(pdf(page + block("came in sight.", 644)), "a.pdf")
    assert "Row on" in document.text
    assert not document.left_out


@pytest.mark.parametrize("page", ["", PICTURE, PICTURE + "\n" + block("Scanned by a phone", 20)])
def test_a_scan_says_that_it_has_no_text(page):
    with pytest.raises(SamehandError, match=r"no text.*scanned"):
        parse_document(pdf(page), "scan.pdf")


def test_a_scanned_page_among_others_is_reported(kinds):
    assert kinds(parse_document(pdf(block(PARAGRAPHS[0]), PICTURE), "a.pdf")) == {
        "1 scanned or picture page": 0
    }


@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (540, 1)])
@pytest.mark.parametrize("drawn_apart", [True, False])
def test_line_numbers_in_a_margin_go(kinds, x, step, drawn_apart):
    lines = [block(line, 700 - 14 * n) for n, line in enumerate(textwrap.wrap(" ".join(PARAGRAPHS * 2), 60))]
    numbers = [block(f"{n + 1}", 700 - 14 * n, x) * ((n + 1) % step == 0) for n in range(len(lines))]
    drawn = lines + numbers if drawn_apart else map(str.__add__, numbers, lines, strict=False)
    document = parse_document(pdf("".join(drawn)), "a.pdf")
    assert document.text == parse_document(pdf("".join(lines)), "a.pdf").text
    assert kinds(document) == {"line numbers": len(lines) // step}


def test_numbers_in_the_text_stay():
    text = "We counted them:\n1 came on Monday,\n2 on Tuesday, and\n3 on the day after,\nwhich was enough."
    assert parse_document(pdf(block(text)), "a.pdf").text.split() == text.split()


def test_a_long_stamp_does_not_hide_a_scan():
    stamp = "Downloaded from the harbour library on 3 May 2021. All use is subject to its terms. Page {}"
    with pytest.raises(SamehandError, match=r"no text.*scanned"):
        parse_document(pdf(*(f"{PICTURE}\n{block(stamp.format(n), 400)}" for n in (1, 2))), "scan.pdf")


def test_a_scan_is_not_answered_from_its_cover_sheet():
    with pytest.raises(SamehandError, match="2 of this PDF's 3 pages are scanned"):
        parse_document(pdf(block(PARAGRAPHS[0]), PICTURE, PICTURE), "a.pdf")


def test_a_scan_with_recognised_text_is_read():
    pages = (f"{PICTURE}\n{block(paragraph)}" for paragraph in PARAGRAPHS)
    assert parse_document(pdf(*pages), "a.pdf").text.split() == " ".join(PARAGRAPHS).split()


@pytest.mark.parametrize("ligature", ["06440627", "FEFB"])
def test_an_arabic_ligature_keeps_the_order_of_its_letters(ligature):
    # The glyphs of "لا الم", from left to right; "d" is lam-alef.
    mapping = f"4 beginbfchar <61> <0645> <62> <0644> <63> <0627> <64> <{ligature}> endbfchar"
    assert parse_document(pdf(block("abc d"), to_unicode=mapping), "a.pdf").text == "لا الم"
