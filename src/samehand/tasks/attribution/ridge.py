"""What separates some candidates: kernel ridge regression, whose leave-out answers cost no second fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv

from samehand.array_types import Doubles, Floats

_PENALTY = 0.1  # as a share of the kernel's diagonal; accuracy is level from 0.05 to 0.2


@dataclass(frozen=True)
class Ridge:
    """Scores are how far a text lies towards a candidate, beyond where the other candidates' texts do."""

    duals: Doubles  # (rows, candidates)
    offsets: Doubles
    left_out: Doubles  # each known row's scores, with its whole document left out
    absent: Doubles  # each known row's highest score, with its author left out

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

        def without(groups: NDArray[np.intp]) -> Doubles:
            """Exactly what a fit without each row's group would say (An, Liu and Venkatesh 2007)."""
            scores = targets.copy()
            for rows in np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]):
                scores[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])
            return scores

        left_out = without(documents)
        # A candidate with more text fits more of anyone's, so each is measured from its own strangers.
        lengths = np.sqrt(np.maximum((duals * (targets - penalties[:, None] * duals)).sum(0), 1e-12))
        strangers = weights[:, None] * (targets < 0)
        offsets = (left_out * strangers).sum(0) / np.maximum(strangers.sum(0), 1e-12)
        absent = ((without(authors) - offsets) / lengths).max(1, where=targets < 0, initial=-1)
        return cls(duals / lengths, offsets / lengths, (left_out - offsets) / lengths, absent)

    def scores(self, kernel: Floats) -> Doubles:
        """From the kernel between new rows and the known ones."""
        return kernel @ self.duals - self.offsets
