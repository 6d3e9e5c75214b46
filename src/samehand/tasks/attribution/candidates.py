"""The candidates of one attribution, and their known texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samehand.tasks.texts import evenly, pieces

PIECE = 800  # words; a longer text is the mean of its pieces
MOST_PIECES = 6000  # of all candidates: the fit takes their cube in time, and 1 GB


@dataclass(frozen=True)
class Candidates:
    """One row a known text. Texts of one work are left out together."""

    names: list[str]  # of the candidates
    texts: list[str]
    authors: NDArray[np.intp]
    works: NDArray[np.intp]
    unread: float  # the share of the text that there was no room for

    @classmethod
    def of(cls, texts: Sequence[str], authors: Sequence[str], works: Sequence[str]) -> Candidates:
        """The candidates with the most text are thinned evenly, until all fit in `MOST_PIECES`."""
        names, labels = np.unique(np.array(authors, object), return_inverse=True)
        by_author: list[list[tuple[int, str]]] = [[] for _ in names]
        for row, text in enumerate(texts):
            by_author[labels[row]] += [(row, piece) for piece in pieces(text, PIECE)]
        sizes = np.array(list(map(len, by_author)))
        most = next((n for n in range(sizes.max(), 1, -1) if np.minimum(sizes, n).sum() <= MOST_PIECES), 1)
        kept: dict[int, str] = {}
        for row, piece in (rows[at] for rows in by_author for at in evenly(len(rows), most)):
            kept[row] = kept.get(row, "") + piece
        groups = np.unique([f"{labels[row]} {works[row]}" for row in kept], return_inverse=True)[1]
        unread = 1 - np.minimum(sizes, most).sum() / sizes.sum()
        return cls(names.tolist(), list(kept.values()), labels[list(kept)], groups, float(unread))

    @cached_property
    def testable(self) -> NDArray[np.intp]:
        """The texts that can be left out: their author has another work, and a rival."""
        owners = self.authors[np.unique(self.works, return_index=True)[1]]
        return np.flatnonzero((np.bincount(owners)[self.authors] > 1) & (len(self.names) > 1))

    def by(self, author: int) -> list[str]:
        return [self.texts[row] for row in np.flatnonzero(self.authors == author)]
