"""What the tasks take from a model: ratios of style alone, and their fitted weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.array_types import Doubles
from samehand.progress import Progress, silent
from samehand.verifier.model import Model
from samehand.verifier.pairs import Pair, pair_features
from samehand.verifier.storage import load_model

_SOFT_BOUND = 4


@dataclass(frozen=True)
class StyleRatios:
    """One row a pair."""

    log10_lr: Doubles  # as `compare` gives it
    raw_llr: Doubles  # before the distance limits it, and scaled by the trust
    trust: Doubles  # from 0 to 1: how ordinary the texts are
    uses_lists: Doubles  # 1 if word lists scored the pair, whose raw ratios are on another scale


def style_ratios(pairs: Sequence[Pair], model: Model, progress: Progress = silent) -> StyleRatios:
    if not pairs:
        return StyleRatios(*np.zeros((4, 0)))
    features = pair_features(pairs, model.extractor, progress=progress, topic=False)
    ratios = model.style_only.ratios(features)
    trust = ratios.trust.min((1, 2))
    raw_llr = trust * _SOFT_BOUND * np.tanh(ratios.raw_llr / _SOFT_BOUND)
    return StyleRatios(ratios.log10_lr, raw_llr, trust, features.uses_lists.astype(float))


def task_weights(model: Model, task: str, features: Sequence[str]) -> Doubles:
    """The model's, or the shipped model's if it has none for these features."""
    weights = model.tasks.get(task, {})
    if weights.keys() != set(features):
        weights = load_model().tasks[task]
    return np.array([weights[name] for name in features])
