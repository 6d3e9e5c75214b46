"""How often a stranger's text scores as high as a hit."""

from functools import lru_cache

import numpy as np

from samehand.features.encoder import Floats
from samehand.verifier.model import Model
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.standing import like_case

_STEPS = 8  # lengths to a doubling that are looked up


def stranger_rate(model: Model, log10_lr: float, pair: PairFeatures) -> float:
    """The share among the calibration's strangers of that length, with one more added.

    No true likelihood ratio is reached by more than its inverse of strangers (Royall 2000), and that is all
    that can be said where a model has no record of trials.
    """
    bound = min(10.0**-log10_lr, 1.0)
    if pair.is_foreign[0] or model.calibration.trials is None:
        return bound
    ratios = _strangers(
        model, round(_STEPS * float(np.log2(pair.length[0]))), bool(pair.has_several_texts[0])
    )
    return min(float(len(ratios) - np.searchsorted(ratios, log10_lr) + 1) / (len(ratios) + 1), bound)


@lru_cache(maxsize=128)
def _strangers(model: Model, step: int, several_texts: bool) -> Floats:
    trials = model.calibration.trials
    assert trials is not None
    return np.sort(trials.log10_lr[like_case(trials, 2 ** (step / _STEPS), several_texts) & ~trials.same])
