"""The verifier's ratios as the tasks use them: style alone, whatever the model was fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.progress import Progress, silent
from samehand.verifier.calibration import NOVELTY_FLAGS, Doubles
from samehand.verifier.model import Model
from samehand.verifier.pairs import Pair, pair_features

_SOFT_BOUND = 4


@dataclass(frozen=True)
class Ratios:
    """One row a pair, in log10."""

    cautious: Doubles  # as `compare` gives it
    plain: Doubles  # against ordinary strangers, and not scaled down for doubts
    trust: Doubles  # from 0 to 1
    doubts: list[str]  # the weightiest, or ""


def ratios(pairs: Sequence[Pair], model: Model, progress: Progress = silent) -> Ratios:
    if not pairs:
        return Ratios(np.zeros(0), np.zeros(0), np.zeros(0), [])
    weighing = model.style_only.ratios(pair_features(pairs, model.extractor, progress=progress, topic=False))
    trust = weighing.trust.min(1)
    return Ratios(
        cautious=weighing.log10_lr,
        plain=_SOFT_BOUND * np.tanh(weighing.raw_llr / _SOFT_BOUND),
        trust=trust.min(1),
        doubts=[NOVELTY_FLAGS[own.argmin()] if own.min() < 0.5 else "" for own in trust],
    )
