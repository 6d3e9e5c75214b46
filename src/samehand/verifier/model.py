"""A model: its feature extractor, its calibrations, and how its decisions are cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.features.extractor import FeatureExtractor
from samehand.progress import Progress, silent
from samehand.verifier.calibration import CHANNELS, NOVELTY_FLAGS, Calibration, Ratios
from samehand.verifier.pairs import Pair, PairFeatures, pair_feature_batches


@dataclass(frozen=True, eq=False)
class Model:
    extractor: FeatureExtractor = field(repr=False)
    calibration: Calibration = field(repr=False)  # for English prose
    languages: Calibration = field(repr=False)  # for the pairs that word lists score
    name: str
    prior: float = 0.5
    threshold: float = 0.5  # `predict` says 1 above this probability
    about: dict[str, Any] = field(default_factory=dict, repr=False)  # how it was made
    tasks: dict[str, dict[str, float]] = field(default_factory=dict, repr=False)  # each task's named weights

    @cached_property
    def weighs_topic(self) -> bool:
        return self.calibration.weighs_topic or self.languages.weighs_topic

    @cached_property
    def style_only(self) -> Model:
        return replace(self, calibration=self.calibration.style_only(), languages=self.languages.style_only())

    def calibration_for(self, pair: PairFeatures) -> Calibration:
        """That of one pair's language."""
        return self.languages if pair.uses_lists[0] else self.calibration

    def ratios(self, pairs: PairFeatures) -> Ratios:
        """Each pair by its language's calibration. Two languages give a ratio of 1, whatever was fitted."""
        ratios, listed, mixed = self.calibration.ratios(pairs), pairs.uses_lists, pairs.is_mixed
        if listed.any():
            others = self.languages.ratios(pairs[listed])
            for column in fields(Ratios):
                getattr(ratios, column.name)[listed] = getattr(others, column.name)
            ratios.parts[mixed, : CHANNELS.index("copied")] = ratios.raw_llr[mixed] = 0
            ratios.trust[mixed, :, NOVELTY_FLAGS.index("language")] = 0
        return ratios

    def log10_lr(
        self, pairs: Sequence[Pair], ignore: Sequence[str] = (), progress: Progress = silent
    ) -> Doubles:
        parts = pair_feature_batches(pairs, self.extractor, ignore, progress, topic=self.weighs_topic)
        return np.concatenate([np.zeros(0), *(self.ratios(part).log10_lr for part in parts)])

    def probability(self, log10_lr: ArrayLike) -> Doubles:
        return probability(log10_lr, self.prior)

    def decide(self, log10_lr: ArrayLike) -> NDArray[np.int64]:
        return (self.probability(log10_lr) > self.threshold).astype(np.int64)


def probability(log10_lr: ArrayLike, prior: float) -> Doubles:
    """Bayes' rule: the chance of one author."""
    weighed = prior * 10.0 ** np.asarray(log10_lr, float)
    return weighed / (weighed + 1 - prior)


def check_prior(prior: float) -> float:
    if not 0 < prior < 1:
        raise SamehandError(
            f"The prior is {prior}, and must lie between 0 and 1.\n"
            "Give the chance of one author before the texts are read, such as 0.5."
        )
    return float(prior)


def check_classes(labels: ArrayLike, source: str) -> NDArray[np.int64]:
    truth = np.asarray(labels, np.int64)
    if not 0 < truth.sum() < len(truth):
        kind = "1 (same author)" if truth.any() else "0 (different authors)"
        raise SamehandError(
            f"{source}: all {len(truth):,} usable labels are {kind}, and both classes are needed.\n"
            "Add pairs of the other class, or check that this is the right column."
        )
    return truth
