"""Line numbers in a PDF's margins, as manuscripts, court papers and editions of verse have."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from samehand.files.formats.layout import Line, Number
from samehand.files.prose import LeftOutCounter

KIND = "line numbers"
_CLEARANCE = 2  # points between a number and the text


class _Place(NamedTuple):
    page: int
    line: int
    from_top: float
    number: Number


def without_line_numbers(pages: list[list[Line]], counter: LeftOutCounter) -> list[list[Line]]:
    """Line numbers stand in a column that the text keeps clear of, and rise by a fixed step."""
    columns = [column for number, page in enumerate(pages) for column in _clear_columns(number, page)]
    counted = [_counts_lines(column) for column in columns]
    # A last page may have too few to tell by, and takes the other pages' word for it.
    known = {round(edge) for c, yes in zip(columns, counted, strict=True) if yes for edge in _edges(c)}
    kept: list[list[Line | None]] = [list(page) for page in pages]
    for column, is_counted in zip(columns, counted, strict=True):
        if is_counted or (len(column) < 3 and not known.isdisjoint(map(round, _edges(column)))):
            for page, at, _, number in column:
                counter.add(KIND, number.digits)
                kept[page][at] = _without(kept[page][at], number)
    return [[line for line in page if line] for page in kept]


def _clear_columns(page: int, lines: list[Line]) -> Iterator[list[_Place]]:
    places = [_Place(page, at, line.from_top, n) for at, line in enumerate(lines) for n in line.numbers]
    columns: list[list[_Place]] = []
    edge = float("-inf")
    for place in sorted(places, key=lambda place: place.number.left):
        if _is_apart(place.number):
            if place.number.left > edge:
                columns.append([])
            columns[-1].append(place)
            edge = max(edge, place.number.right)
    for column in columns:
        (left, right), numbered = _edges(column), {place.line for place in column}
        top, foot = min(p.from_top for p in column) - 30, max(p.from_top for p in column) + 30
        beside = [line for at, line in enumerate(lines) if at not in numbered and top < line.from_top < foot]
        crossing = sum(line.left < right and line.right > left for line in beside)
        if 10 * crossing <= len(column):
            yield sorted(column, key=lambda place: place.from_top)


def _is_apart(number: Number) -> bool:
    return not number.rest or max(number.rest[0] - number.right, number.left - number.rest[1]) > _CLEARANCE


def _edges(column: list[_Place]) -> tuple[float, float]:
    return min(place.number.left for place in column), max(place.number.right for place in column)


def _counts_lines(column: list[_Place]) -> bool:
    values = [int(place.number.digits) for place in column]
    steps = Counter(below - above for above, below in pairwise(values))
    if not steps:
        return False
    step, count = steps.most_common(1)[0]
    is_round = step in (5, 10) and all(value % step == 0 for value in values)
    return 0 < step <= 10 and (count > 1 or is_round) and 3 * count >= 2 * steps.total()


def _without(line: Line | None, number: Number) -> Line | None:
    if line is None or number.rest is None:
        return None
    text = line.text.removeprefix(number.digits) if number.is_first else line.text.removesuffix(number.digits)
    left, right = max(line.left, number.rest[0]), min(line.right, number.rest[1])
    return replace(line, text=text.strip(), left=left, right=right) if text.strip() else None
