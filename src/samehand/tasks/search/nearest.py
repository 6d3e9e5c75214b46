"""The search among keys."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.networks.graph import Graph
from samehand.tasks.search.sketches import Keys
from samehand.threads import cores

_SHARD = 60_000  # keys
_ZERO_POINT = np.uint8(128)


class Nearest:
    """A flat search, which learns nothing from its keys that a removal would leave behind.

    Rows are dealt out to shards like cards, so each has its share of any query's best. Short lists from each
    cost less than one long one, and use every core.
    """

    def __init__(self, parts: Iterable[Keys], count: int) -> None:
        self._shards: list[NDArray[np.uint8]] = []
        shards, done = max(count // _SHARD, 1), 0
        for keys in parts:
            self._shards = self._shards or [
                np.empty((len(range(at, count, shards)), keys.shape[1]), np.uint8) for at in range(shards)
            ]
            for first in range(min(shards, len(keys))):
                (start, shard), dealt = divmod(done + first, shards), keys[first::shards]
                self._shards[shard][start : start + len(dealt)] = _unsigned(dealt)
            done += len(keys)

    def find(self, queries: Keys, count: int) -> tuple[Floats, NDArray[np.int64]]:
        """For each query, about the `count` largest products and their rows, in no order."""
        shards, asked, session = len(self._shards), np.ascontiguousarray(_unsigned(queries).T), _products()

        def search(at: int) -> tuple[Floats, NDArray[np.int64]]:
            products = session.run(None, {"keys": self._shards[at], "queries": asked})[0].T
            kept = min(count // shards + 1, len(self._shards[at]))
            rows = np.stack([np.argpartition(row, -kept)[-kept:] for row in products])
            return np.take_along_axis(products, rows, 1).astype(np.float32), rows * shards + at

        with ThreadPoolExecutor(min(cores(), shards)) as pool:
            products, rows = zip(*pool.map(search, range(shards)), strict=True)
        return np.hstack(products), np.hstack(rows)


@cache
def _products() -> Any:
    # Both sides are unsigned, since unsigned times signed bytes saturate on processors without VNNI.
    graph = Graph()
    products = graph.node("MatMulInteger", "keys", "queries", _ZERO_POINT, _ZERO_POINT)
    return graph.session({"keys": np.uint8, "queries": np.uint8}, [products])


def _unsigned(keys: Keys) -> NDArray[np.uint8]:
    return keys.view(np.uint8) ^ _ZERO_POINT
