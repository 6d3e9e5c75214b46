"""Markdown."""

import re

from markdown_it import MarkdownIt

from samehand.files.formats import Content, html, markup
from samehand.files.inputs import decode
from samehand.files.prose import LeftOutCounter, gutenberg

# Lines of YAML or TOML, and not prose that happens to lie between two rules.
_SETTING = r"[\w-]+ ?[:=].*\n"
_FRONT_MATTER = re.compile(
    rf"\s*(---|\+\+\+)\n{_SETTING}(?:{_SETTING}|(?:[ \t#\[].*|- .*)?\n)*+(?:\1|\.\.\.)\s"
)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:(.*(?:\n(?!\[\^).*\S.*)*)", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]")


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    text = re.sub(r"\r\n?", "\n", decode(data, name)).replace("\0", "")
    if front_matter := _FRONT_MATTER.match(text):
        counter.add(markup.FRONT_AND_BACK, front_matter[0])
        text = text[front_matter.end() :]
    text = gutenberg.without_licence(text, counter)  # before its asterisks are taken for emphasis
    counter.add(markup.NOTES, " ".join(_FOOTNOTE.findall(text)))
    text = _FOOTNOTE_MARK.sub("", _FOOTNOTE.sub("", text))
    # People indent paragraphs of prose, so only a fence marks code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    return Content(html.text_of(parser.render(text), counter))
