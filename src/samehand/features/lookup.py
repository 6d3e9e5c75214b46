"""Look many hashes up at once."""

import numpy as np
from numpy.typing import NDArray


class HashTable:
    """Sorted hashes, entered by their top bits: several times quicker than a binary search."""

    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        bits = len(hashes).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._hashes = np.append(hashes, np.uint64(2**64 - 1))
        sizes = np.bincount((hashes >> self._shift).astype(np.intp), minlength=2**bits)
        self._entries = (np.cumsum(sizes) - sizes).astype(np.int32)

    def find(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Which keys are in the table, and at which rows."""
        rows = self._entries.take((keys >> self._shift).view(np.int64)).astype(np.intp)
        met = self._hashes.take(rows)
        early = np.flatnonzero(met < keys)
        while len(early):
            rows[early] += 1
            met[early] = self._hashes[rows[early]]
            early = early[met[early] < keys[early]]
        found = np.flatnonzero((met == keys) & (rows < len(self._hashes) - 1))
        return found, rows.take(found)
