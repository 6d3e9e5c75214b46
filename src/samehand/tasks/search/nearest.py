"""The search among keys."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from samehand.batches.workers import cores
from samehand.features.encoder import Floats
from samehand.tasks.search.sketches import Keys

_SHARD = 60_000  # keys


class Nearest:
    """Faiss's flat indexes, which learn nothing from their keys that a removal would leave behind.

    Rows are dealt out to shards like cards, so each has its share of any query's best. Short lists from each
    cost less than one long one, and use every core.
    """

    def __init__(self, parts: Iterable[Keys], count: int) -> None:
        self._shards: list[Any] = []
        shards, done = max(count // _SHARD, 1), 0
        for keys in parts:
            while len(self._shards) < shards:
                kind = faiss.ScalarQuantizer.QT_8bit_direct_signed
                self._shards.append(
                    faiss.IndexScalarQuantizer(keys.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
                )
            for first in range(min(shards, len(keys))):
                codes = keys[first::shards].view(np.uint8) ^ np.uint8(128)
                self._shards[(done + first) % shards].add_sa_codes(codes)
            done += len(keys)

    def find(self, queries: Keys, count: int) -> tuple[Floats, NDArray[np.int64]]:
        """For each query, about the `count` largest products and their rows, in no order."""
        shards, asked = len(self._shards), queries.astype(np.float32)

        def search(at: int) -> tuple[Floats, NDArray[np.int64]]:
            products, rows = self._shards[at].search(asked, min(count // shards + 1, self._shards[at].ntotal))
            return products, rows * shards + at

        # Or each of these threads would start a team of its own.
        with ThreadPoolExecutor(
            min(cores(), shards), initializer=faiss.omp_set_num_threads, initargs=(1,)
        ) as pool:
            products, rows = zip(*pool.map(search, range(shards)), strict=True)
        return np.hstack(products), np.hstack(rows)
