"""The search among keys."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.evidence.encoder import Floats
from samehand.tasks.search.sketches import Keys


class Nearest:
    """Faiss's flat index. It is exact, and learns nothing from its keys that a removal would leave behind."""

    def __init__(self, parts: Iterable[Keys], count: int) -> None:
        import faiss

        parts = iter(parts)
        first = next(parts)
        width = first.shape[1]
        self._index: Any = faiss.IndexScalarQuantizer(
            width, faiss.ScalarQuantizer.QT_8bit_direct_signed, faiss.METRIC_INNER_PRODUCT
        )
        self._index.codes.resize(count * width)  # or it would grow by steps, to twice the size
        self._index.codes.resize(0)
        for keys in chain([first], parts):
            self._index.add_sa_codes(keys.view(np.uint8) ^ np.uint8(128))

    def find(self, queries: Keys, count: int) -> tuple[Floats, NDArray[np.int64]]:
        """For each query, the largest products and their rows, largest first."""
        return self._index.search(queries.astype(np.float32), min(count, self._index.ntotal))
