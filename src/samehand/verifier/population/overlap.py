"""Find the population's authors who hold a case's own text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Indices
from samehand.features.batch import TokenizedBatch
from samehand.features.copied import RUN_WORDS
from samehand.text.tokens import run_hashes, scramble

_SAMPLED = np.uint64(8)  # one run in so many is kept, by its hash
_LEAST, _PLENTY, _SHARE = 3, 24, 0.3  # of a side's sampled runs


@dataclass(frozen=True)
class Fingerprints:
    """A sample of the runs of words that only one author has (after Broder, 1997). It holds no text."""

    hashes: NDArray[np.uint64]  # sorted
    authors: Indices

    @classmethod
    def of(cls, batches: Sequence[TokenizedBatch]) -> Fingerprints:
        """Each passage is one author."""
        firsts = np.cumsum([0, *(len(batch.passages) for batch in batches)])
        found = [_sampled(batch) for batch in batches]
        hashes = np.concatenate([hashes for hashes, _ in found])
        authors = np.concatenate([owners + first for (_, owners), first in zip(found, firsts, strict=False)])
        order = np.lexsort([authors, hashes])
        hashes, authors = hashes[order], authors[order]
        new = np.append(True, (hashes[1:] != hashes[:-1]) | (authors[1:] != authors[:-1]))[: len(hashes)]
        hashes, authors = hashes[new], authors[new]
        # What three have is a form or a quotation. Two may be one text under two names.
        _, runs, holders = np.unique(hashes, return_inverse=True, return_counts=True)
        return cls(hashes[holders[runs] <= 2], authors[holders[runs] <= 2])

    def holders(self, batch: TokenizedBatch, authors: int) -> NDArray[np.bool_]:
        """(passages, authors): who has much of each passage."""
        hashes, owners = _sampled(batch)
        counts = np.zeros((len(batch.passages), authors), int)
        starts, stops = (np.searchsorted(self.hashes, hashes, side) for side in ("left", "right"))
        for rows in starts, starts + 1:
            np.add.at(counts, (owners[rows < stops], self.authors[rows[rows < stops]]), 1)
        return counts >= (_SHARE * np.bincount(owners, minlength=len(counts))).clip(_LEAST, _PLENTY)[:, None]


def _sampled(batch: TokenizedBatch) -> tuple[NDArray[np.uint64], Indices]:
    words = batch.tokens.is_word & ~batch.ignored
    hashes, texts = scramble(run_hashes(batch.tokens.hashes[words], RUN_WORDS)), batch.tokens.owners[words]
    kept = np.flatnonzero((hashes % _SAMPLED == 0) & (texts[: len(hashes)] == texts[RUN_WORDS - 1 :]))
    return hashes[kept], batch.owners[words][kept]
