"""From lines placed on pages to paragraphs, without running heads, footnotes and block quotations."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from samehand.files.formats import markup
from samehand.files.prose import LeftOutCounter
from samehand.files.prose.left_out import SENTENCE_ENDS
from samehand.files.prose.pages import KIND, running_heads

# In points. Word sets heads half an inch from the edge, and quotations are set in by 0.5 to 4 cm.
_HEAD_MARGIN = 56
_WIDEST_MARGIN = 130
_QUOTATION_INDENT = (14, 115)
_MOST_LINES = 300  # on a page of prose

_NOTE_NUMBER = re.compile(r"\d{1,3}(?![\d,%]|\.\d)|[*†‡]")
_LIST_ITEM = re.compile(r"[-–•·▪◦*\uf0b7]|\(?\w{1,2}[.)] ")


@dataclass(frozen=True)
class Number:
    """A number at one end of a line, which may be a line number; and where the rest of the line lies."""

    digits: str
    is_first: bool
    left: float
    right: float
    rest: tuple[float, float] | None


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    from_top: float
    from_foot: float
    size: float
    is_artifact: bool = False
    numbers: tuple[Number, ...] = ()


def prose_of(pages: list[list[Line]], counter: LeftOutCounter) -> str:
    pages = [_whole_lines(page) for page in pages]
    if not any(pages):
        return ""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[round(line.size, 1)] += len(line.text)
    size = sizes.most_common(1)[0][0]
    # The step from line to line within a paragraph.
    steps = Counter(
        round(below.from_top - above.from_top)
        for page in pages
        for above, below in pairwise(page)
        if below.from_top > above.from_top and not above.text.endswith(SENTENCE_ENDS)
    )
    pitch = max(steps, key=lambda step: (steps[step], -step), default=1.2 * size)

    pages = _without_heads(pages, pitch, counter)
    lines = [line for page in pages for line in _without_footnotes(page, size, counter)]
    pieces = []
    at = 0
    while at < len(lines):
        if end := _quotation_end(lines, at, pitch):
            counter.add(markup.BLOCK_QUOTATION, " ".join(line.text for line in lines[at:end]))
            pieces.append("\n")
            at = end
        else:
            pieces += ["\n\n" if at and _starts_paragraph(lines, at, pitch) else "\n", lines[at].text]
            at += 1
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces))


def _whole_lines(page: list[Line]) -> list[Line]:
    """Put together the pieces of a line that a superscript has split."""
    rows: list[list[Line]] = []
    for line in page:
        last = rows[-1][-1] if rows else None
        height = max(line.size, last.size) if last else 0
        if last and abs(line.from_top - last.from_top) < 0.6 * height and line.left > last.right - 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [_joined(row) if len(row) > 1 else row[0] for row in rows]


def _joined(row: list[Line]) -> Line:
    rest = (" " * (right.left - left.right > 1) + right.text for left, right in pairwise(row))
    longest = max(row, key=lambda piece: len(piece.text))
    return replace(longest, text=row[0].text + "".join(rest), left=row[0].left, right=row[-1].right)


def _without_heads(pages: list[list[Line]], pitch: float, counter: LeftOutCounter) -> list[list[Line]]:
    found = running_heads([[(line.from_top, line.text) for line in page] for page in pages])
    found |= running_heads([[(line.from_foot, line.text) for line in page] for page in pages])
    kept: list[list[Line]] = [[] for _ in pages]
    for number, page in enumerate(pages):
        for at, line in enumerate(page):
            if (number, at) in found or _is_lone_head(line, page, pitch):
                counter.add(KIND, line.text)
            else:
                kept[number].append(line)
    return kept


def _is_lone_head(line: Line, page: list[Line], pitch: float) -> bool:
    """A head that need not recur, as on a lone page: it is tagged as one, or stands apart in the margin."""
    margin = min(line.from_top, line.from_foot)
    if line.is_artifact and margin < _WIDEST_MARGIN and not all(other.is_artifact for other in page):
        return True
    if margin > _HEAD_MARGIN or len(page) < 2 or line.text.endswith(SENTENCE_ENDS):
        return False
    return all(abs(other.from_top - line.from_top) > 1.5 * pitch for other in page if other is not line)


def _without_footnotes(page: list[Line], size: float, counter: LeftOutCounter) -> list[Line]:
    """A footnote is small print that starts with a number, which also marks a word earlier on the page."""
    kept: list[Line] = []
    in_note = False
    for line in page:
        in_note = line.size < 0.93 * size and (_take_note_mark(kept, line) or in_note)
        if in_note:
            counter.add(markup.NOTES, line.text)
        else:
            kept.append(line)
    return kept


def _take_note_mark(body: list[Line], note: Line) -> bool:
    number = _NOTE_NUMBER.match(note.text)
    if not number:
        return False
    mark = re.compile(rf"(?:(?<=[^\W\d]|[”’\")])|(?<=\D[.,;:!?])){re.escape(number[0])}(?![\w*])")
    for at, line in enumerate(body[:_MOST_LINES]):
        if mark.search(line.text):
            body[at] = replace(line, text=mark.sub("", line.text, count=1))
            return True
    return False


def _quotation_end(lines: list[Line], start: int, pitch: float) -> int | None:
    """Where the block quotation ends, if one starts here: a paragraph set in as a whole, after a colon."""
    first = lines[start]
    if not start or not lines[start - 1].text.endswith(":") or lines[start - 1].page != first.page:
        return None
    margin = min(line.left for line in lines[max(0, start - 3) : start] if line.page == first.page)
    if not _QUOTATION_INDENT[0] <= first.left - margin <= _QUOTATION_INDENT[1] or _LIST_ITEM.match(
        first.text
    ):
        return None
    end = start + 1
    while end < len(lines) and abs(lines[end].left - first.left) < 2:
        above, line = lines[end - 1], lines[end]
        # The author's next paragraph may have its first line set in just as far.
        is_first_line = end + 1 < len(lines) and lines[end + 1].left < line.left - 2
        if above.text.endswith(SENTENCE_ENDS) and (
            line.from_top - above.from_top > 1.2 * pitch
            or _leaves_room(above, line, max(quoted.right for quoted in lines[max(start, end - 4) : end + 1]))
            or (is_first_line and not line.text.endswith(SENTENCE_ENDS))
        ):
            break
        end += 1
    runs_on = any(line.text[0].islower() for line in lines[start + 1 : end])
    return end if runs_on else None


def _starts_paragraph(lines: list[Line], at: int, pitch: float) -> bool:
    above, line = lines[at - 1], lines[at]
    if above.text.endswith("-") and above.text[-2:-1].isalnum():
        return False
    if line.page == above.page and line.from_top - above.from_top > 1.2 * pitch:
        return True
    column = [near for near in lines[max(0, at - 5) : at + 5] if abs(near.left - above.left) < _WIDEST_MARGIN]
    edge = max((near.right for near in column if near.page == above.page), default=above.right)
    if not above.text.endswith(SENTENCE_ENDS):
        return not line.text[0].islower() and above.right - above.left < 0.6 * (edge - above.left)
    is_set_in = line.page == above.page and 8 < line.left - above.left < _QUOTATION_INDENT[1]
    return not line.text[0].islower() and (is_set_in or _leaves_room(above, line, edge))


def _leaves_room(above: Line, line: Line, edge: float) -> bool:
    """Whether the first word of a line would have fitted on the one above."""
    letter = (line.right - line.left) / len(line.text)
    return above.right + letter * (len(line.text.split()[0]) + 3) < edge
