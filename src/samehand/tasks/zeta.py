"""The words that each of two authors prefers and avoids: Craig's Zeta (Craig and Kinney 2009)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.tasks.texts import CHARACTERS, pieces
from samehand.text import tokenise

_SEGMENT = 2000  # words, as Craig has it; less where that would leave an author few segments
_SEGMENTS = 10
_SHOWN = 20


@dataclass(frozen=True)
class Marker:
    """A word, and the share of each author's segments that have it."""

    word: str
    first: float
    second: float

    @property
    def zeta(self) -> float:
        """From 0 (only the second author's, and always) to 2 (only the first's)."""
        return self.first + 1 - self.second


@dataclass(frozen=True)
class Zeta:
    authors: tuple[str, str]
    preferred: tuple[Marker, ...]  # by the first author, and avoided by the second
    avoided: tuple[Marker, ...]
    segment_words: int


def zeta(
    authors: tuple[str, str], first: Sequence[str], second: Sequence[str], *, english: bool = True
) -> Zeta:
    least = min(sum(map(len, texts)) for texts in (first, second)) / CHARACTERS
    size = int(np.clip(least / _SEGMENTS, 100, _SEGMENT))
    here, there = (_shares(texts, size, english) for texts in (first, second))
    markers = [Marker(word, here.get(word, 0), there.get(word, 0)) for word in sorted(here | there)]
    preferred = sorted((marker for marker in markers if marker.zeta > 1), key=lambda marker: -marker.zeta)
    avoided = sorted((marker for marker in markers if marker.zeta < 1), key=lambda marker: marker.zeta)
    return Zeta(authors, tuple(preferred[:_SHOWN]), tuple(avoided[:_SHOWN]), size)


def _shares(texts: Sequence[str], size: int, english: bool) -> dict[str, float]:
    """The texts are joined, so that segments have one length however long the texts are."""
    segments, found = pieces(" ".join(texts), size), Counter[str]()
    for segment in segments:
        tokens = tokenise([segment]) if english else tokenise([segment]).elided()
        found.update({tokens.spelling(place).lower() for place in np.flatnonzero(tokens.is_word).tolist()})
    return {word: count / len(segments) for word, count in found.items()}
