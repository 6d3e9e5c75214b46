import pytest

from samehand.files import extract_prose, parse_document


def test_google_docs_comments_and_footnotes_go_from_plain_text(kinds):
    prose = extract_prose(
        "Rain fell[a].[1]\nThe ferry[b][c] left.\n________________\n[1] See Orme.\n"
        "[a]When?\nSay so.\n[b]which one\n[c]Ours."
    )
    assert prose.text == "Rain fell.\nThe ferry left."
    assert kinds(prose) == {"comments": 6, "footnotes and endnotes": 3}


def test_google_docs_comments_and_footnotes_go_from_a_page(kinds):
    page = parse_document(
        b'<body><p>Rain fell.<sup><a href="#cmnt1" id="cmnt_ref1">[a]</a><a id="ftnt_ref1">[1]</a></sup></p>'
        b'<div><p><a id="ftnt1">[1]</a> See Orme.</p></div>'
        b'<div><p><a id="cmnt1">[a]</a><span>When?</span></p><p>Say so.</p></div><p>It cleared.</p>',
        "a.html",
    )
    assert page.text == "Rain fell.\n\nIt cleared."
    assert kinds(page) == {"footnotes and endnotes": 3, "comments": 3}


@pytest.mark.parametrize(
    "text",
    [
        "He said “[a]ll must pay”, and went on that\n[a]nyone may cross. So it was.",
        "Choose [a] or [b].\n[a] Row.\n[b] Swim.",
        "Nothing is marked here.\n[a]Nor is this a comment.",
    ],
)
def test_other_letters_in_brackets_stay(text):
    assert extract_prose(text).text == text
