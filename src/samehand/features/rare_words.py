"""Names, rare words and topic words that two texts share. They show a common subject, not a common hand."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.features.lexicon import Lexicon
from samehand.features.sparse import over_rows
from samehand.text import Shape, Tokens

SCORES = ("rarest_name", "shared_names", "separate_names", "rarest_word", "shared_words", "separate_words")
_KEY_BITS = 40


def rarity(
    tokens: Tokens, symbols: NDArray[np.int32], authors: NDArray[np.int32], lexicon: Lexicon
) -> NDArray[np.float32]:
    """For a word that style channels don't see, -log of the share of training authors who use it; else 0."""
    hidden = lexicon.is_placeholder.take(lexicon.styles.take(symbols)) & (symbols > 0)
    hidden &= tokens.is_word & (tokens.shapes != Shape.NUMBER)
    return np.log((lexicon.population + 2) / (authors + 1), dtype=np.float32) * hidden


@dataclass(frozen=True)
class RareWords:
    """One row a passage, one column a word, and the word's rarity as the value."""

    names: csr_array
    words: csr_array

    @classmethod
    def of(
        cls, tokens: Tokens, rarities: NDArray[np.float32], rows: NDArray[np.intp], size: int
    ) -> RareWords:
        """`rows` gives each token's passage."""

        def table(chosen: NDArray[np.bool_]) -> csr_array:
            places = np.flatnonzero(chosen & (rarities > 0))
            keys = (tokens.hashes[places] >> np.uint64(64 - _KEY_BITS)).astype(np.int64)
            cells, firsts = np.unique(rows[places] << _KEY_BITS | keys, return_index=True)
            bounds = np.searchsorted(cells, np.arange(size + 1) << _KEY_BITS)
            return csr_array((rarities[places[firsts]], keys[firsts], bounds), (size, 2**_KEY_BITS))

        small = tokens.shapes == Shape.LOWER
        return cls(table(~small), table(small))

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> RareWords:
        return RareWords(self.names[rows], self.words[rows])

    def score(self, other: RareWords) -> NDArray[np.float32]:
        """Row by row, the `SCORES`."""
        return np.column_stack([*_overlap(self.names, other.names), *_overlap(self.words, other.words)])


def _overlap(first: csr_array, second: csr_array) -> list[NDArray[np.float32]]:
    """The rarest shared word, the weight of all shared ones, and how much each side has if none is shared."""
    both = first.minimum(second)
    rarest = over_rows(np.maximum, both.data, both.indptr)
    shared, *totals = (over_rows(np.add, side.data**2, side.indptr) for side in (both, first, second))
    return [
        rarest**2 / 10,
        np.log1p(shared / 20),
        np.log1p((np.minimum(*totals) - shared).clip(0) / 20) / (1 + shared / 20),
    ]


def shared_words(
    tokens: Tokens, rarities: NDArray[np.float32], second: NDArray[np.bool_], *, names_only: bool = False
) -> list[str]:
    """The words on both sides of one pair, rarest first. `second` marks the second side's tokens.

    An English lexicon finds every word of another language rare, so there only names say anything: words
    with a capital inside a sentence, which never come without it.
    """
    small, rare = tokens.shapes == Shape.LOWER, rarities > 0
    if names_only:
        rare &= np.roll(tokens.is_word, 1) & ~np.isin(tokens.hashes, tokens.hashes[small])
    keys = tokens.hashes + ~small
    here, there = (np.flatnonzero(rare & side) for side in (~second, second))
    places = here[np.intersect1d(keys[here], keys[there], return_indices=True)[1]]
    return [tokens.spelling(place) for place in places[np.lexsort((places, -rarities[places]))]]
