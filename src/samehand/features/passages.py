"""Texts as the style channels see them: symbols, end to end, with gaps between."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# No step of any channel reaches further than this, so that a text never sees its neighbour.
GAP_WIDTH = 4


@dataclass(frozen=True)
class Passages:
    """Passage `i` has the symbols from `bounds[i]` to `bounds[i + 1]`. It may be several texts of one author.

    Every text ends with a gap.
    """

    symbols: NDArray[np.int32]
    bounds: NDArray[np.intp]

    @classmethod
    def of(
        cls, symbols: NDArray[np.int32], text_bounds: NDArray[np.intp], firsts: NDArray[np.intp]
    ) -> Passages:
        """Join texts. Passage `i` is made of those from `firsts[i]` to `firsts[i + 1]`."""
        gapped = np.insert(symbols, np.repeat(text_bounds[1:], GAP_WIDTH), 0)
        return cls(gapped, text_bounds[firsts] + GAP_WIDTH * firsts)

    @classmethod
    def each(cls, texts: Sequence[NDArray[np.int32]]) -> Passages:
        """One passage a text."""
        bounds = np.cumsum([0, *map(len, texts)])
        return cls.of(np.concatenate(texts, dtype=np.int32), bounds, np.arange(len(bounds)))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """Symbols in each passage, without gaps."""
        return self.count(self.symbols > 0)

    def count(self, marked: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many marked places each passage has."""
        return np.add.reduceat(marked, self.bounds[:-1], dtype=np.int64)

    def seen_as(self, symbols: NDArray[np.int32]) -> Passages:
        """The same passages with each symbol replaced by its entry in a table."""
        return Passages(symbols.take(self.symbols), self.bounds)
