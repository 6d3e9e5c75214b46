"""The words that each of two authors prefers and avoids: Craig's Zeta (Craig and Kinney 2009)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from samehand.text.ngrams import lower_words

SHOWN = 20
_LONGEST, _SHORTEST = 2000, 100  # words in a segment; Craig has the longest
_SEGMENTS = 10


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

    @classmethod
    def of(cls, authors: tuple[str, str], found: Sequence[Marker], size: int, top: int = SHOWN) -> Zeta:
        preferred = [marker for marker in found if marker.first > marker.second]
        avoided = sorted((marker for marker in found if marker.first < marker.second), key=_lead)
        return cls(authors, tuple(preferred[:top]), tuple(avoided[:top]), size)


def zeta(authors: tuple[str, str], first: Sequence[str], second: Sequence[str]) -> Zeta:
    words = [list(map(lower_words, texts)) for texts in (first, second)]
    least = min(sum(map(len, side)) for side in words)
    size = max(min(segment_size(least), least), 1)
    return Zeta.of(authors, markers(*(segments(side, size) for side in words)), size)


def segment_size(words: int) -> int:
    """For a smaller side of so many words."""
    return min(max(words // _SEGMENTS, _SHORTEST), _LONGEST)


def segments(texts: Iterable[Sequence[str]], size: int) -> Iterator[Sequence[str]]:
    """Each text's words, `size` at a time. What is left of each is pooled, so that short texts count too."""
    rest: list[str] = []
    for words in texts:
        whole = len(words) - len(words) % size
        yield from (words[at : at + size] for at in range(0, whole, size))
        rest += words[whole:]
    yield from (rest[at : at + size] for at in range(0, len(rest) - size + 1, size))


def markers(first: Iterable[Iterable[str]], second: Iterable[Iterable[str]]) -> list[Marker]:
    """Every word in either side's segments, from the highest Zeta to the lowest."""
    here, there = _shares(first), _shares(second)
    found = (Marker(word, here.get(word, 0.0), there.get(word, 0.0)) for word in sorted(here | there))
    return sorted(found, key=lambda marker: -_lead(marker))


def _lead(marker: Marker) -> float:
    return round(marker.first - marker.second, 9)  # so that equal leads stay in the alphabet's order


def _shares(parts: Iterable[Iterable[str]]) -> dict[str, float]:
    found, total = Counter[str](), 0
    for part in parts:
        found.update(set(part))
        total += 1
    return {word: count / total for word, count in found.items()}
