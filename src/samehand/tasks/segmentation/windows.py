"""The windows of a rolling attribution (Eder 2016)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from samehand.errors import SamehandError
from samehand.text import tokenise

MOST_WINDOWS = 5000
_MOST_WORDS = 20_000_000  # in all the windows together, which are held in memory
_STEPS = 4  # a window moves on by this part of itself
_SIZES = 400, 2000  # its least and most words
_NAMING = 1000  # its least if a stranger may have written it: a shorter one seldom earns a name


class Stretch(NamedTuple):
    """From word `start` up to word `stop`."""

    start: int
    stop: int
    text: str
    heading: str = ""  # if it is an act or a scene


def check_window(window: int | None, step: int | None) -> None:
    for name, words in ("window", window), ("step", step):
        if words is not None and (not isinstance(words, int) or words < 1):
            raise SamehandError(f"The {name} is {words!r}.\nGive a number of words above 0.")


def rolling_windows(text: str, window: int | None, step: int | None, closed: bool) -> list[Stretch]:
    """The last ends with the text, and may follow the one before it by less than a step."""
    tokens = tokenise([text])
    edges = np.append(tokens.starts[tokens.is_word], len(tokens.text))
    words, edges[0] = len(edges) - 1, 0
    if window and window > words:
        raise SamehandError(
            f"The text has {words:,} words, and a window needs {window:,}.\nGive a smaller one."
        )
    size = window or max(min(max(words // 10, _SIZES[0] if closed else _NAMING), _SIZES[1]), step or 0)
    if step and step > size:
        raise SamehandError(
            f"A step of {step:,} words would pass over text between windows of {size:,}.\n"
            "Give a step no longer than the window."
        )
    last = max(words - size, 0)
    starts = [*range(0, last, step or max(size // _STEPS, 1)), last]
    if (window or step) and (len(starts) > MOST_WINDOWS or len(starts) * size > _MOST_WORDS):
        raise SamehandError(
            f"That makes {len(starts):,} windows of {size:,} words, and the limit is {MOST_WINDOWS:,}, "
            f"or {_MOST_WORDS:,} words in all.\nGive a longer step."
        )
    spans = ((start, min(start + size, words)) for start in starts)
    return [Stretch(a, b, tokens.text[edges[a] : edges[b] if words else None]) for a, b in spans]


def named_windows(parts: Sequence[str], headings: Sequence[str], starts: Sequence[int]) -> list[Stretch]:
    rows = zip(pairwise(starts), parts, headings, strict=True)
    return [Stretch(start, stop, part, heading) for (start, stop), part, heading in rows]
