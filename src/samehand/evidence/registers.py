"""Where a text lies among the kinds of writing that the model was trained on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.evidence.encoder import Floats

_AXES = 8


@dataclass(frozen=True)
class Registers:
    whitening: Floats  # to axes along which a genre's texts vary alike; the first ones best part the genres
    centres: Floats  # (genres, axes)

    @classmethod
    def fit(cls, encodings: Floats, genres: NDArray[np.intp]) -> Registers:
        """Fisher's discriminant axes."""
        from scipy.linalg import eigh

        present, genres = np.unique(genres, return_inverse=True)
        centres = np.array([encodings[genres == genre].mean(0) for genre in range(len(present))])
        within = np.cov((encodings - centres[genres]).T, bias=True)
        within += (0.01 * within.diagonal().mean() + 1e-9) * np.eye(len(within))
        whitening = eigh(np.cov(centres[genres].T, bias=True), within)[1][:, ::-1].astype(np.float32)
        return cls(whitening, centres @ whitening)

    def locate(self, encodings: Floats) -> tuple[Floats, Floats]:
        """Each text's place along the axes that part genres, and its log distance from the nearest one."""
        places = encodings @ self.whitening
        squares = (places**2).sum(1)[:, None] - 2 * places @ self.centres.T + (self.centres**2).sum(1)
        return places[:, :_AXES], np.log(np.maximum(squares.min(1), 1e-6)) / 2


def distance(first: Floats, second: Floats) -> Floats:
    """Row by row, the log distance between two texts' places."""
    return np.log(((first - second) ** 2).sum(1) + 1e-6) / 2
