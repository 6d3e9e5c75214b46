import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.files import parse_document


def read(source):
    return parse_document(source.encode(), "a.html")


def test_a_page_gives_its_prose_and_an_account_of_the_rest(kinds):
    page = read(
        "<!doctype html><title>Site</title><style>p{}</style><body><nav><a>Home</a> <a>About</a></nav>"
        "<h1>The Ferry</h1><p>It <b>was</b>n&rsquo;t\n  late<!-- note --><del> at all</del>.<br>Rain fell."
        "<blockquote><p>Row<p>on.</blockquote><span class=pagenum>[Pg 6]</span>So it ended."
        "<script>go()</script>"
    )
    assert page.text == "The Ferry\n\nIt wasn’t late.\nRain fell.\n\nSo it ended."
    assert kinds(page) == {
        "navigation and page furniture": 2,
        "tracked deletions": 2,
        "block quotations": 2,
        "running heads and page numbers": 2,
    }


@pytest.mark.parametrize(
    "source",
    [
        "<font>" * 3000 + "Rain fell.",
        "<html><body>Rain </body></html>fell.",
        "<title>T</title><article>Rain fell.</article>",
        '<body class="toc"><pre>Rain fell.</pre>',
    ],
)
def test_untidy_html_loses_no_prose(source):
    assert read(source).text.split() == ["Rain", "fell."]


def test_html_is_known_without_its_extension():
    assert parse_document(b"<!DOCTYPE html><p>Rain &amp; sun.", "standard input").text == "Rain & sun."


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text('ab é’&<>"', max_size=20).map(lambda s: " ".join(f"A{s}".split())), min_size=1))
def test_any_paragraphs_survive(paragraphs):
    assert read("".join(f"<p>{html.escape(p)}</p>" for p in paragraphs)).text == "\n\n".join(paragraphs)
