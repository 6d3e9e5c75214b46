"""HTML, which is also what EPUB holds and what Markdown stands for."""

import re
from collections.abc import Mapping
from html import escape

from lxml import etree

from samehand.files.formats import Content, markup
from samehand.files.inputs import decode
from samehand.files.prose import LeftOutCounter, bibliography, gutenberg, mail, pages, replies

_NAVIGATION = "navigation and page furniture"

_BY_TAG = {
    **dict.fromkeys(["title", "script", "style", "template", "noscript", "iframe"], markup.MARKUP),
    **dict.fromkeys(["svg", "math", "rt", "rp", "select", "button"], markup.MARKUP),
    **dict.fromkeys(["nav", "footer"], _NAVIGATION),
    "blockquote": markup.BLOCK_QUOTATION,
    "del": markup.DELETION,
}
# By class, id, ARIA role (without its "doc-") or epub:type.
_BY_ROLE = {
    **dict.fromkeys(["navigation", "banner", "contentinfo"], _NAVIGATION),
    **dict.fromkeys(["footnote", "footnotes", "endnote", "endnotes", "rearnotes"], markup.NOTES),
    **dict.fromkeys(["noteref", "footnote-ref", "fnanchor"], markup.MARKUP),
    **dict.fromkeys(["pagenum", "pagebreak"], pages.KIND),
    **dict.fromkeys(["titlepage", "copyright-page", "imprint", "colophon"], markup.FRONT_AND_BACK),
    **dict.fromkeys(["pg-boilerplate", "pg-header", "pg-footer"], gutenberg.KIND),
    **dict.fromkeys(["gmail_quote", "gmail_attr", "moz-cite-prefix", "yahoo_quoted"], replies.QUOTED),
    **dict.fromkeys(["bibliography", "csl-bib-body"], bibliography.KIND),
    **dict.fromkeys(["blockquot", "epigraph"], markup.BLOCK_QUOTATION),
    "toc": markup.CONTENTS,
    **dict.fromkeys(["gmail_signature", "moz-signature"], mail.SIGNATURE),
    # As Google Docs saves a web page.
    **dict.fromkeys(["cmnt_ref", "ftnt_ref"], markup.MARKUP),
    # As Word and LibreOffice save a web page.
    **dict.fromkeys(["msoquote", "msointensequote"], markup.BLOCK_QUOTATION),
    **dict.fromkeys(["msofootnotetext", "msoendnotetext", "sdfootnote", "sdendnote"], markup.NOTES),
    **dict.fromkeys(["msofootnotereference", "sdfootnoteanc", "sdendnoteanc"], markup.MARKUP),
    **dict.fromkeys(["msocomtxt", "msocommenttext"], markup.COMMENTS),
    **dict.fromkeys(["msocomanchor", "msocommentreference"], markup.MARKUP),
}
# Google Docs marks a comment or a footnote only by the id of the link at the start of its <div>.
_BY_FIRST_LINK = {"cmnt": markup.COMMENTS, "ftnt": markup.NOTES}
_CDATA = re.compile(r"<!\[CDATA\[((?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+)\]\]>")
_INVISIBLE = re.compile(r"display\s*:\s*none")


class _Page(markup.Paragraphs):
    blocks = frozenset(
        "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "  # noqa: SIM905
        "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th "
        "tr ul".split()
    )

    def left_out_as(self, tag: str, attributes: Mapping[str, str]) -> str | None:
        roles = [attributes.get("epub:type", ""), attributes.get("role", "").replace("doc-", "")]
        # On these, a class tells what the page has ("toc"), not what it is.
        if tag not in ("html", "body", "main", "article"):
            roles += [attributes.get("class", ""), attributes.get("id", "")]
            if "hidden" in attributes or _INVISIBLE.search(attributes.get("style", "")):
                return markup.HIDDEN
        for role in " ".join(roles).lower().split():
            if kind := _BY_ROLE.get(role.rstrip("0123456789")):
                return kind
        if tag == "div" and attributes.get("title") in ("header", "footer"):  # LibreOffice
            return pages.KIND
        if tag == "code" and self.verbatim:
            return "code"
        if tag == "header" and self.open_tags[-1:] == ["body"]:
            return _NAVIGATION
        return _BY_TAG.get(tag)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "blockquote":
            self.leave_out_last_paragraph(replies.QUOTED, replies.is_attribution)
        elif tag == "a" and (kind := _BY_FIRST_LINK.get(attributes.get("id", "").rstrip("0123456789"))):
            self.leave_out_rest_of("div", kind)
        super().start(tag, attributes)
        self.verbatim += tag == "pre"
        if tag == "br":
            self.break_line()

    def end(self, tag: str) -> None:
        self.verbatim -= tag == "pre"
        super().end(tag)


def text_of(html: str, counter: LeftOutCounter) -> str:
    # In XHTML a CDATA section is text, and an HTML parser takes it for a comment.
    html = _CDATA.sub(lambda section: escape(section[1], quote=False), html)
    # A target and not a tree, since libxml2 cuts a tree short where unclosed tags nest too deep.
    parser = etree.HTMLParser(target=_Page(counter), encoding="utf-8", no_network=True, huge_tree=True)
    return etree.fromstring(html.encode("utf-8", "replace"), parser) if html.strip() else ""


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    return Content(text_of(decode(data, name), counter))
