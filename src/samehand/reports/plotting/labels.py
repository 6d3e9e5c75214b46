"""Users' names in a picture: wrapped and given room, so that none is cut off."""

import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from samehand.files import printable
from samehand.reports.plotting.figures import GREY, PALETTE

LINE = 0.17  # inches for a line of text
NO_COLOUR = "#c9ced4"
_TALLEST = 300  # inches; a PNG can have no more pixels
_JOINERS = "\u200c\u200d"  # part of the spelling in Persian and in Indian scripts
_COLOURS = [colour for colour in PALETTE if colour != GREY]


def label(name: str, width: int = 40) -> str:
    shown = "".join(
        c if c.isprintable() or c in _JOINERS else "\ufffd" for c in printable(" ".join(name.split()))
    )
    return textwrap.fill(shown, width)


def inches(labels: Iterable[str]) -> float:
    """The width of the widest, generously: a browser's font may be wider than ours."""
    lines = (line for text in labels for line in text.split("\n"))
    return max((sum(0.13 if _is_wide(c) else 0.08 for c in line) for line in lines), default=0)


def leaf_names(
    documents: Sequence[str], clusters: Sequence[int], order: Iterable[int], narrow: bool
) -> list[str]:
    """A tree's texts, each with its group."""
    return [label(f"{documents[text]} [{clusters[text]}]", 18 if narrow else 60) for text in order]


def rows(labels: Sequence[str], gap: float = 0.0) -> tuple[list[float], float, float]:
    """Each label's middle and their whole height, in inches, and the size of type that fits."""
    middles, height = [], 0.0
    for text in labels:
        size = (text.count("\n") + 1) * LINE + gap
        middles.append(height + size / 2)
        height += size
    scale = min(_TALLEST / height, 1)
    return [middle * scale for middle in middles], height * scale, 9 * scale


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def group_colours(clusters: Sequence[int], order: Iterable[int]) -> list[str]:
    """Groups take the colours in turn down a tree, so that neighbours differ. A text by itself is grey."""
    sizes = Counter(clusters)
    groups = dict.fromkeys(clusters[text] for text in order if sizes[clusters[text]] > 1)
    shades = {number: colour(at) for at, number in enumerate(groups)}
    return [shades.get(number, GREY) for number in clusters]


def _is_wide(character: str) -> bool:
    return character.isupper() or character in "mw@%" or unicodedata.east_asian_width(character) in "WF"
