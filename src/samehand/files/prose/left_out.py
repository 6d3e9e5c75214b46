"""A text's prose, and a record of what was left out of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

WIDEST_WRAP = 130  # characters; a longer line is a whole paragraph
SENTENCE_ENDS = (".", "!", "?", ":", "…", ")", "]", '"', "”", "’", "»")

COMMENTS = "comments"
NOTES = "footnotes and endnotes"


@dataclass(frozen=True)
class LeftOut:
    """Something in a file that is not its author's prose, such as "Gutenberg licence", and its length."""

    kind: str
    words: int


@dataclass(frozen=True)
class Prose:
    text: str
    left_out: tuple[LeftOut, ...] = ()


class LeftOutCounter:
    """Counts the words left out, by kind."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()

    def add(self, kind: str, text: str) -> None:
        if words := sum(any(map(str.isalnum, word)) for word in text.split()):
            self._words[kind] += words

    def add_uncounted(self, kind: str) -> None:
        """Record something whose words can't be counted, such as a scanned page."""
        self._words[kind] += 0

    def include(self, parts: Iterable[LeftOut]) -> None:
        for part in parts:
            self._words[part.kind] += part.words

    def left_out(self) -> tuple[LeftOut, ...]:
        return tuple(LeftOut(kind, words) for kind, words in self._words.items())
