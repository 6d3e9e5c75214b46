"""Marked texts as HTML: the same in a notebook and in a report."""

from collections.abc import Iterator
from html import escape

from samehand.explanations.marks import Mark, MarkedText, MarkKind
from samehand.files import printable

MEANINGS: dict[MarkKind, str] = {
    "same": "pushed towards one author",
    "different": "pushed towards two authors",
    "topic": "shared name or rare word: not style",
    "copied": "in both texts: left out",
    "ignored": "set question or template: left out",
    "repeated": "repeated: left out",
}
# Each kind has its own line as well as its own colour.
STYLE = """
.samehand-text { font-family: Georgia, "Times New Roman", serif; line-height: 1.75; overflow-wrap: anywhere; }
.samehand-text p { margin: 0 0 .7em; }
mark[data-kind] { color: #1d2329; border-radius: 2px; text-underline-offset: .22em;
  text-decoration-skip-ink: none; }
mark[data-kind=same] { background: #ffe3c9; text-decoration: underline solid #b84f00 2px; }
mark[data-kind=different] { background: #d9ecf9; text-decoration: underline wavy #0064a0 1px; }
mark[data-kind=topic] { background: #fff; outline: 1.5px dotted #59636e; font-style: italic; }
mark[data-kind=copied] { background: #e6e8eb; text-decoration: line-through #59636e; }
mark[data-kind=ignored], mark[data-kind=repeated] { background: #fff; color: #59636e;
  text-decoration: line-through dotted; }
"""

_WHOLE = 30_000  # characters; of a longer text, only what is near a mark is shown
_NEAR = 120
_MOST_APART = 40  # marks of things that are not style, in a longer text


def text_html(text: MarkedText) -> str:
    body = "".join(_pieces(text)).replace("\n", "</p><p dir=auto>")
    return f'<div class="samehand-text"><p dir=auto>{body}</p></div>'


def is_abridged(text: MarkedText) -> bool:
    return len(text.text) > _WHOLE


def legend_html(texts: tuple[MarkedText, ...]) -> str:
    used = {mark.kind for text in texts for mark in text.marks}
    return " &emsp;".join(
        f'<mark data-kind="{kind}">{meaning}</mark>' for kind, meaning in MEANINGS.items() if kind in used
    )


def notebook_html(summary: str, texts: tuple[MarkedText, ...]) -> str:
    """`tex2jax_ignore` keeps Jupyter from reading the words between two dollar signs as a formula."""
    columns = "".join(
        f'<div style="flex: 1 1 20em; max-height: 28em; overflow: auto"><p><b>{_safe(text.name)}</b></p>'
        f"{text_html(text)}</div>"
        for text in texts
    )
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><style>{STYLE}</style><pre>{escape(summary)}</pre>'
        f"<p>{legend_html(texts)}</p>"
        f'<div style="display: flex; flex-wrap: wrap; gap: 2em">{columns}</div></div>'
    )


def _pieces(text: MarkedText) -> Iterator[str]:
    marks, abridged = text.marks, is_abridged(text)
    apart = [mark for mark in marks if mark.kind not in ("same", "different")]
    hidden = set(apart[_MOST_APART:] if abridged else ())

    def part(start: int, end: int) -> str:
        words = text.text[start:end]
        if abridged and len(words) > 3 * _NEAR:
            words = f"{words[:_NEAR].rsplit(' ', 1)[0]} […]\n[…] {words[-_NEAR:].split(' ', 1)[-1]}"
        return _safe(words)

    end = 0
    for mark in marks:
        if mark not in hidden:
            yield part(end, mark.start)
            lines = part(mark.start, mark.end).split("\n")
            yield "\n".join(
                f'<mark data-kind="{mark.kind}" title="{_title(mark)}">{line}</mark>' for line in lines
            )
            end = mark.end
    yield part(end, len(text.text))


def _title(mark: Mark) -> str:
    return MEANINGS[mark.kind] + f" ({mark.log10_lr:+.3f})" * bool(mark.log10_lr)


def _safe(words: str) -> str:
    return escape(printable(words))
