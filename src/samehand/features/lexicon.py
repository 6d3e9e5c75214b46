"""The words that a model knows, and the symbol that stands for each token.

Style channels see a placeholder for every name, rare word and topic word, so they cannot tell whether two
texts share one.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samehand.features.lookup import HashTable
from samehand.text import Shape, Tokens

# Capitalised wherever they stand, and yet nobody's name.
TITLES = frozenset(
    ["I", "O", "Mr", "Mrs", "Miss", "Dr", "Sir", "God", "OK", "Im", "Ive", "IMO", "IMHO", "BTW", "LOL"]
)
_FUNCTION_WORDS = 1024  # symbols come in order of how many authors use them
PROSE_MARKS = set(".,;:!?\"'—-()")


class Placeholder(IntEnum):
    """The first symbols: a gap, then one for each `Shape`. Common endings and the vocabulary follow."""

    GAP = 0  # between texts, and where a run was left out
    RARE_WORD = 1
    NAME = 2
    CAPITALS = 3
    NUMBER = 4
    RARE_MARK = 5


@dataclass(frozen=True)
class Lexicon:
    # Every word that several training authors used, sorted by hash:
    hashes: NDArray[np.uint64]
    authors: NDArray[np.uint16]  # (words, shapes): how many wrote it so
    symbols: NDArray[np.int32]  # (words, shapes): its symbol when so written, or 0 for a placeholder
    endings: NDArray[np.uint64]  # sorted; a rare word with one of them gets that ending's placeholder
    # Every symbol:
    spellings: NDArray[np.uint8]  # as lines of UTF-8
    shapes: NDArray[np.uint8]
    outlines: NDArray[np.int32]  # itself if a function word or a mark, else its placeholder
    styles: NDArray[np.int32]  # itself, or its placeholder if it says more of topic than of author
    habits: NDArray[np.int32]  # likewise, but stricter: this channel matches exactly. 0 for an odd mark

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def names(self) -> list[str]:
        """Each symbol's spelling."""
        return self.spellings.tobytes().decode().split("\n")

    @cached_property
    def population(self) -> int:
        """How many authors the counts come from."""
        return int(self.authors.max())

    @cached_property
    def is_placeholder(self) -> NDArray[np.bool_]:
        return np.arange(len(self)) < len(Placeholder) + len(self.endings)

    @cached_property
    def is_odd_mark(self) -> NDArray[np.bool_]:
        """Marks that belong to markup, code or figures more than to sentences."""
        marks = np.flatnonzero(self.shapes == Shape.MARK)[1:]
        odd = np.zeros(len(self), bool)
        odd[marks] = [self.names[mark] not in PROSE_MARKS for mark in marks]
        return odd

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """Words and numbers, but not gaps, marks or endings such as `'s`."""
        starts = np.concatenate([[0], np.flatnonzero(self.spellings == ord("\n")) + 1])
        return (self.shapes != Shape.MARK) & (self.spellings[starts] != ord("'"))

    @cached_property
    def surface_kinds(self) -> NDArray[np.intp]:
        """0 for a gap, 1 for a word, 2 for a number, and a number of its own for each mark."""
        kinds = np.where(self.shapes == Shape.NUMBER, 2, 1)
        marks = np.flatnonzero(self.shapes == Shape.MARK)
        kinds[marks] = 2 + np.arange(len(marks))
        kinds[Placeholder.GAP] = 0
        return kinds

    @cached_property
    def function_words(self) -> NDArray[np.intp]:
        """For a word that tells nothing of topic, a number from 1 that its letter case does not change."""
        # A word's row of `symbols` has its forms in each shape.
        small = np.zeros(len(self), np.intp)
        rows = self.symbols[self.symbols[:, Shape.LOWER] > 0]
        small[rows] = rows[:, [Shape.LOWER]]
        small[self.is_placeholder | self.is_placeholder[self.habits[small]] | ~self.is_word] = 0
        small[small >= _FUNCTION_WORDS] = 0
        return small

    @cached_property
    def _table(self) -> HashTable:
        return HashTable(self.hashes)

    def read(self, tokens: Tokens) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Each token's symbol, and how many training authors wrote it so."""
        found, rows = self._table.find(tokens.hashes)
        symbols, authors = np.zeros((2, len(tokens.hashes)), np.int32)
        forms = rows * len(Shape) + tokens.shapes.take(found)
        symbols[found], authors[found] = self.symbols.take(forms), self.authors.take(forms)
        others = np.flatnonzero(symbols == 0)
        symbols[others] = placeholders(self.endings, tokens.endings[others], tokens.shapes[others])
        return symbols, authors


def placeholders(
    common: NDArray[np.uint64], endings: NDArray[np.uint64], shapes: NDArray[np.uint8]
) -> NDArray[np.int32]:
    """What stands for tokens outside the vocabulary: their shape, or a small-letter word's ending."""
    symbols = shapes.astype(np.int32) + int(Placeholder.RARE_WORD)
    small = np.flatnonzero(shapes == Shape.LOWER)
    found, rows = HashTable(common).find(endings[small])
    symbols[small[found]] = len(Placeholder) + rows
    return symbols
