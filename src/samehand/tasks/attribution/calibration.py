"""From the candidates' scores to probabilities: which candidate, and whether any."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from samehand.array_types import Doubles
from samehand.tasks.claims import ClaimScore

LN10 = float(np.log(10))
FEATURES = ("stranger z", "score", "lead", "candidates", "offset")

_USUAL_SCALE, _SCALE_SPREAD = 17.0, 0.5  # the median among training authors, and the spread of its logarithm


def fit_scale(scores: Doubles, authors: NDArray[np.intp]) -> float:
    """The factor on left-out scores, in a softmax, that predicts their authors best (temperature scaling)."""
    if not len(authors):
        return _USUAL_SCALE
    # Every author weighs the same, and targets are smoothed (Platt 1999): ten right of ten is not certainty.
    weights, smoothing = 1 / np.bincount(authors)[authors], 2 / (len(authors) + 2)
    targets = np.eye(scores.shape[1])[authors] * (1 - smoothing) + smoothing / scores.shape[1]
    targets *= (weights / weights.mean())[:, None]

    def loss(log_factor: float) -> float:
        likelihood = (targets * log_softmax(_USUAL_SCALE * np.exp(log_factor) * scores, axis=1)).sum()
        return float((log_factor / _SCALE_SPREAD) ** 2 / 2 - likelihood)

    return float(_USUAL_SCALE * np.exp(minimize_scalar(loss, bounds=(-5, 4)).x))


@dataclass(frozen=True)
class OpenSetEvidence:
    """That one of the candidates wrote each text, and no stranger. One row a text."""

    baseline: Doubles  # the natural log odds, from the verifier's ratio for the likeliest candidate
    features: Doubles

    @classmethod
    def of(
        cls, leaders: Sequence[ClaimScore], probabilities: Doubles, scores: Doubles, stranger_z: Doubles
    ) -> OpenSetEvidence:
        """`probabilities` assume that a candidate wrote the text. `scores` are the likeliest one's."""
        count = probabilities.shape[1]
        ratio, trust = np.array([(one.log10_lr, one.trust) for one in leaders]).T
        lead = np.log(count * probabilities.max(1))
        # Each candidate stands for a stranger when left out, which takes more than three of them.
        few = min(3 / count, 1)
        similarities = (1 - few) * np.arcsinh(stranger_z / 2), few * np.arcsinh(scores)
        columns = np.broadcast_arrays(*similarities, lead, np.log(count), 1)
        # One rival says nothing of strangers, so with two candidates the verifier decides alone.
        share = trust * max(1 - 2 / count, 0) ** 0.5
        return cls(LN10 * ratio - lead, share[:, None] * np.column_stack(columns))

    def log_odds(self, weights: Doubles) -> Doubles:
        """From even odds beforehand."""
        return self.baseline + self.features @ weights
