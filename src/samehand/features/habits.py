"""Small habits: which function words, marks, capitals and word endings a writer uses, and in what order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from samehand.features.lexicon import Lexicon
from samehand.features.lookup import HashTable
from samehand.features.passages import Passages
from samehand.features.sparse import count_cells, count_rows, over_rows
from samehand.text.tokens import scramble

# A passage is the mean of its halves, or of pieces of about this many symbols. A cosine between whole novels
# is high whoever wrote them; the mean cosine between their pieces is not.
PIECE = 1200
_SYMBOL_BITS = 20


def patterns(passages: Passages, lexicon: Lexicon) -> tuple[NDArray[np.intp], NDArray[np.uint64]]:
    """Where each pattern starts, and its hash: one or two style symbols, or three outlines."""
    styles = lexicon.habits.take(passages.symbols)
    outlines = lexicon.outlines.take(passages.symbols) * (styles > 0)
    places, keys = [], []
    for symbols, length in (styles, 1), (styles, 2), (outlines, 3):
        count = len(symbols) - length + 1
        key, whole = np.zeros(count, np.uint64), np.ones(count, bool)
        for step in range(length):
            key = key << np.uint64(_SYMBOL_BITS) | symbols[step : step + count].astype(np.uint64)
            whole &= symbols[step : step + count] > 0
        places.append(np.flatnonzero(whole))
        keys.append(key[whole])
    return np.concatenate(places), scramble(np.concatenate(keys))


def cut(passages: Passages) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The piece that each place is in. Passage `i` has the pieces from `firsts[i]` to `firsts[i + 1]`."""
    sizes = passages.sizes
    pieces = np.maximum(np.rint(sizes / PIECE), 2).astype(np.intp)
    firsts, owners = np.concatenate([[0], np.cumsum(pieces)]), passages.owners
    # Gaps take no room, so what was left out cannot move a cut.
    seen = np.cumsum(passages.symbols > 0) - (np.cumsum(sizes) - sizes)[owners]
    steps = np.maximum(seen - 1, 0) * pieces[owners] // np.maximum(sizes, 1)[owners]
    return firsts[owners] + steps, firsts


@dataclass(frozen=True)
class HabitVectors:
    means: csr_array
    usual: NDArray[np.float32]  # how much of `means` lies along each direction that a whole genre shares
    steadiness: NDArray[np.float32]  # the mean cosine between the passage's own pieces

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> HabitVectors:
        return HabitVectors(self.means[rows], self.usual[rows], self.steadiness[rows])

    def score(self, other: HabitVectors) -> NDArray[np.float32]:
        """Row by row, the cosine of what is left when the habits of whole genres are taken away."""
        both = self.means.multiply(other.means)
        return over_rows(np.add, both.data, both.indptr) - (self.usual * other.usual).sum(1)


@dataclass(frozen=True)
class Habits:
    hashes: NDArray[np.uint64]  # of the patterns, sorted
    weights: NDArray[np.float32]  # large for one that an author keeps from work to work
    genres: NDArray[np.float32]  # (patterns, directions), orthonormal

    @cached_property
    def table(self) -> HashTable:
        return HashTable(self.hashes)

    def find(self, passages: Passages, lexicon: Lexicon) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The place and the column of each use of a pattern."""
        places, keys = patterns(passages, lexicon)
        found, columns = self.table.find(keys)
        return places.take(found), columns

    def extract(
        self, passages: Passages, places: NDArray[np.intp], columns: NDArray[np.intp]
    ) -> HabitVectors:
        """From what `find` gives."""
        piece, firsts = cut(passages)
        pieces = np.diff(firsts)
        owners = np.repeat(np.arange(len(pieces)), pieces)
        cells = count_cells(piece.take(places), columns, owners, len(self.hashes))
        values = np.sqrt(cells.counts) * self.weights.take(cells.columns)
        by_piece = coo_array((values, (cells.parts, cells.columns)), (len(owners), len(self.hashes)))
        usual = by_piece @ self.genres
        left = np.bincount(cells.parts, values**2, len(owners)) - (usual**2).sum(1)
        shares = (1 / (np.sqrt(np.maximum(left, 1e-6)) * pieces[owners])).astype(np.float32)
        means = cells.summed(values * shares.take(cells.parts))
        usual = np.add.reduceat(usual * shares[:, None], firsts[:-1])
        square = over_rows(np.add, means.data**2, means.indptr) - (usual**2).sum(1)
        alone = np.add.reduceat(left * shares**2, firsts[:-1])
        return HabitVectors(means, usual, ((square - alone) * pieces / (pieces - 1)).astype(np.float32))

    def counts(self, passages: Passages, lexicon: Lexicon, rows: NDArray[np.intp], size: int) -> csr_array:
        """How often each pattern occurs in each of `size` rows, given the row of every place."""
        places, columns = self.find(passages, lexicon)
        return count_rows(rows.take(places), columns, (size, len(self.hashes)))
