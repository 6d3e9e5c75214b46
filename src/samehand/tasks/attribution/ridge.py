"""What separates some candidates: kernel ridge regression, whose leave-out answers cost no second fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv

from samehand.features.encoder import Floats
from samehand.verifier.calibration import Doubles

_PENALTY = 0.2  # as a share of a text's likeness to itself; accuracy is level from 0.1 to 0.5


@dataclass(frozen=True)
class Ridge:
    """Scores are how far a text lies towards a candidate, beyond where the other candidates' texts do."""

    duals: Doubles  # (rows, candidates)
    offsets: Doubles
    left_out: Doubles  # each known row's scores, with its whole document left out

    @classmethod
    def fit(cls, kernel: Floats, authors: NDArray[np.intp], documents: NDArray[np.intp]) -> Ridge:
        """Every candidate weighs the same, however many rows it has."""
        sizes = np.bincount(authors)
        weights, scale = 1 / sizes[authors], max(float(kernel.diagonal().mean()), 1e-6)
        penalties = _PENALTY * scale * weights.mean() / weights
        targets = np.eye(len(sizes))[authors] - 1 / len(sizes)
        system = kernel.astype(float)
        system[np.diag_indices_from(system)] += penalties
        inverse = inv(system, overwrite_a=True, assume_a="pos")
        duals = inverse @ targets

        # Exactly what a fit without the document would say (An, Liu and Venkatesh 2007).
        left_out = targets.copy()
        for rows in np.split(np.argsort(documents, kind="stable"), np.cumsum(np.bincount(documents))[:-1]):
            left_out[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])

        # A candidate with more text fits more of anyone's, so each is measured from its own strangers.
        lengths = np.sqrt(np.maximum((duals * (targets - penalties[:, None] * duals)).sum(0), 1e-12))
        strangers = weights[:, None] * (targets < 0)
        offsets = (left_out * strangers).sum(0) / np.maximum(strangers.sum(0), 1e-12)
        return cls(duals / lengths, offsets / lengths, (left_out - offsets) / lengths)

    def scores(self, kernel: Floats) -> Doubles:
        """From the likeness of new rows to the known ones."""
        return kernel @ self.duals - self.offsets
