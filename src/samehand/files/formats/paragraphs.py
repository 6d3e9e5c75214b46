"""From a word processor's paragraphs to prose: what Word, OpenDocument and RTF share."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from samehand.files.escaping import printable
from samehand.files.formats import markup
from samehand.files.prose import LeftOutCounter, bibliography

# Word's built-in styles have English names in the file, whatever the language; "Quotations" is LibreOffice's.
_STYLES = {
    r"(intense |block ?|long )?quot(e|ations?)|block text|epigraph": markup.BLOCK_QUOTATION,
    r"(endnote )?bibliography( \d)?": bibliography.KIND,
    r"toc (\d|heading)|contents (\d|heading)": markup.CONTENTS,
}
_POINTS = {"pt": 1.0, "pc": 12.0, "pi": 12.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4, "": 1 / 20}
_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))(pt|pc|pi|in|cm|mm|)")
_QUOTATION_INDENT = 14  # points, as for PDF
_NAMELESS = {"", "author", "unknown", "unknown author"}


class Run(NamedTuple):
    """Some text. If it is a tracked change, the name of whoever made that may be ""."""

    text: str
    inserted_by: str | None = None
    deleted_by: str | None = None


@dataclass
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    left_out_as: str | None = None
    indent: float = 0  # of all its lines, in points
    is_item: bool = False  # of a list, or with a hanging first line
    # The paragraph mark: one that is empty, as after a drop cap, or is deleted, joins this to the next.
    end: Run = field(default=Run("\n"))


def lineage(style: str, parents: Mapping[str, str]) -> Iterator[str]:
    """A style, and then those that it is based on."""
    seen = set()
    while style in parents and style not in seen:
        yield style
        seen.add(style)
        style = parents[style]


def kind_of_style(titles: Sequence[str]) -> str | None:
    """What is left out in a style whose lineage has these names."""
    matches = (kind for title in titles for key, kind in _STYLES.items() if re.fullmatch(key, title.lower()))
    return next(matches, None)


def is_list_style(titles: Sequence[str]) -> bool:
    return any(title.lower().startswith("list") for title in titles)


def points(length: str | None) -> float:
    """A length with a unit, or a bare number of twentieths of a point."""
    found = _LENGTH.fullmatch(length or "")
    return float(found[1]) * _POINTS[found[2]] if found else 0


def prose_of(paragraphs: Sequence[Paragraph], creator: str, counter: LeftOutCounter) -> str:
    """The author's tracked changes are accepted, and those of other people are rejected."""
    reviewers = _reviewers(paragraphs, creator)
    kept: list[str] = []
    pieces: list[str] = []
    dropped: dict[str, list[str]] = {}
    margin = None  # that of the last paragraph, if it ended with a colon
    for paragraph in paragraphs:
        for run in paragraph.runs:
            if kind := _rejection(run, reviewers) or paragraph.left_out_as:
                dropped.setdefault(kind, []).append(run.text)
            else:
                pieces.append(run.text)
                for words in dropped.values():
                    words.append(" ")
        for words in dropped.values():
            words.append(" ")
        is_joined = not paragraph.end.text or _rejection(paragraph.end, reviewers)
        if is_joined and paragraph is not paragraphs[-1]:
            continue
        text, pieces = "".join(pieces).strip(), []
        if not text:
            continue
        is_set_in = margin is not None and paragraph.indent - margin >= _QUOTATION_INDENT
        if is_quotation := is_set_in and not paragraph.is_item:
            counter.add(markup.BLOCK_QUOTATION, text)
        else:
            kept.append(text)
        margin = paragraph.indent if text.endswith(":") and not is_quotation else None
    for kind, words in dropped.items():
        counter.add(kind, "".join(words))
    return "\n\n".join(kept)


def _rejection(run: Run, reviewers: set[str]) -> str | None:
    if run.inserted_by is not None and run.inserted_by in reviewers:
        return f"tracked insertions by {printable(run.inserted_by)}"
    return markup.DELETION if run.deleted_by is not None and run.deleted_by not in reviewers else None


def _reviewers(paragraphs: Sequence[Paragraph], creator: str) -> set[str]:
    """All who tracked changes, but for the file's creator and anyone who typed nearly all of the text."""
    typed: Counter[str | None] = Counter()
    names: set[str | None] = set()
    for paragraph in paragraphs:
        for run in (*paragraph.runs, paragraph.end):
            typed[run.inserted_by] += len(run.text)
            names |= {run.inserted_by, run.deleted_by}
    authors = {creator.strip().casefold(), *_NAMELESS}
    return {
        name
        for name in names
        if name and name.strip().casefold() not in authors and typed[name] < 0.8 * typed.total()
    }
