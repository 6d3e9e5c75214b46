"""A text's prose, and the account of what was left out of it."""

from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class LeftOut:
    """Something in a file that is not its author's prose, such as "Gutenberg licence", and its length."""

    kind: str
    words: int


@dataclass(frozen=True)
class Prose:
    text: str
    left_out: tuple[LeftOut, ...] = ()


class Tally:
    """Counts the words left out, by kind."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()

    def add(self, kind: str, text: str) -> None:
        self._words[kind] += sum(any(map(str.isalnum, word)) for word in text.split())

    def left_out(self) -> tuple[LeftOut, ...]:
        return tuple(LeftOut(kind, words) for kind, words in self._words.items() if words)
