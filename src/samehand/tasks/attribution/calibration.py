"""From the candidates' scores to probabilities, by how often such scores were right on the known texts."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from samehand.verifier.calibration import Doubles

_UNTESTED = 10.0, 1.0  # the weights where no known text can be left out; fitted on training authors
_RATIO_SPREAD = 0.5  # how far the known texts may move the weight of the verifier's ratio from 1


def fit_sharpness(scores: Doubles, ratios: Doubles, authors: NDArray[np.intp]) -> Doubles:
    """The weights, in a softmax, of left-out scores and of natural log ratios."""
    if not len(authors):
        return np.array(_UNTESTED)
    spread = np.array([(scores - scores.mean(1, keepdims=True)).std() + 1e-12, 1])
    evidence = np.dstack([scores, ratios]) / spread
    # Every author weighs the same, and targets are smoothed (Platt 1999): ten right of ten is not certainty.
    weights, doubt = 1 / np.bincount(authors)[authors], 2 / (len(authors) + 2)
    targets = np.eye(scores.shape[1])[authors] * (1 - doubt) + doubt / scores.shape[1]
    targets *= (weights / weights.mean())[:, None]

    def loss(fitted: Doubles) -> float:
        prior = ((fitted[1] - 1) / _RATIO_SPREAD) ** 2 / 2
        return float(prior - (targets * log_softmax(evidence @ fitted, axis=1)).sum())

    return minimize(loss, np.ones(2), bounds=[(0, 20), (0, 2)]).x / spread


def tempered(chances: Doubles, tested: int) -> Doubles:
    """No surer than the tests allow: by the rule of succession, or 99% on the verifier's word."""
    doubt = 1 / max(tested + 2, 100)
    return chances * (1 - doubt) + doubt / chances.shape[1]
