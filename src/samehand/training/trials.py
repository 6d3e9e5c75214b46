"""Trials with known answers for the tasks, made from any texts with authors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.verifier.authors import Text


@dataclass(frozen=True)
class Splice:
    paragraphs: list[str]
    change: int | None  # where the second text starts


def whole_works(texts: Sequence[Text]) -> dict[str, list[str]]:
    """Each author's works, with the parts of each joined."""
    parts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for text in texts:
        parts[text.author][text.work].append(text.text)
    return {author: ["\n".join(work) for work in works.values()] for author, works in parts.items()}


def passage(text: str, words: int, rng: np.random.Generator) -> list[str]:
    """Whole paragraphs from a random place, of at least so many words if the text has them."""
    paragraphs = [line for line in text.split("\n") if line.strip()]
    starts = np.cumsum([0, *(len(paragraph.split()) for paragraph in paragraphs)])
    first = rng.integers(max(np.searchsorted(starts, starts[-1] - words, "right"), 1))
    return paragraphs[first : np.searchsorted(starts, starts[first] + words)]


def splice(first: str, second: str | None, words: int, rng: np.random.Generator) -> Splice:
    """So many words in all, joined somewhere in the middle half; or, with no `second`, of one text."""
    if second is None:
        return Splice(passage(first, words, rng), None)
    before = passage(first, int(words * rng.uniform(0.25, 0.75)), rng)
    after = passage(second, max(words - len(" ".join(before).split()), words // 5), rng)
    return Splice(before + after, len(before))
