"""Where a text lies among the kinds of writing that the model was trained on.

The place comes from rates of function words and marks (Biber 1988), and not from the style encoder, which is
trained to look past the kind.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.array_types import Floats
from samehand.features.lexicon import Lexicon
from samehand.features.passages import Passages

# Tuned on the calibration authors: past the first four, axes tell sites and topics apart more than kinds.
_KIND_AXES, _AXES = 4, 48


@dataclass(frozen=True)
class Registers:
    columns: NDArray[np.int32]  # for each symbol, the row of its outline in `axes`
    axes: Floats  # along which a genre's texts vary alike; the first ones best part the genres
    centres: Floats  # (genres, axes)

    @classmethod
    def fit(cls, passages: Passages, genres: NDArray[np.intp], lexicon: Lexicon) -> Registers:
        """Fisher's discriminant axes."""
        from scipy.linalg import eigh

        columns = np.unique(lexicon.outlines, return_inverse=True)[1].astype(np.int32)
        rates = _rates(passages, columns).toarray()
        spread = rates.std(0) + 1e-4
        rates /= spread
        present, genres = np.unique(genres, return_inverse=True)
        centres = np.array([rates[genres == genre].mean(0) for genre in range(len(present))])
        within = np.cov((rates - centres[genres]).T, bias=True) + 0.01 * np.eye(len(spread))
        axes = eigh(np.cov(centres[genres].T, bias=True), within)[1][:, ::-1][:, :_AXES]
        return cls(columns, (axes / spread[:, None]).astype(np.float32), (centres @ axes).astype(np.float32))

    def locate(self, passages: Passages) -> tuple[Floats, Floats]:
        """Each text's place along the axes that part kinds, and its log distance from the nearest genre."""
        places = _rates(passages, self.columns) @ self.axes
        squares = (places**2).sum(1)[:, None] - 2 * places @ self.centres.T + (self.centres**2).sum(1)
        return places[:, :_KIND_AXES], np.log(np.maximum(squares.min(1), 1e-6)) / 2


def distance(first: Floats, second: Floats) -> Floats:
    """Row by row, the log distance between two texts' places."""
    return np.log(((first - second) ** 2).sum(1) + 1e-6) / 2


def _rates(passages: Passages, columns: NDArray[np.int32]) -> csr_array:
    shares = (passages.symbols > 0) / np.maximum(passages.sizes, 1).astype(np.float32)[passages.owners]
    return csr_array(
        (shares, columns.take(passages.symbols), passages.bounds), (len(passages), columns.max() + 1)
    )
