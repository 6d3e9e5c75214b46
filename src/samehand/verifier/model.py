"""A model: the trained channels, their calibration, and how its decisions are cut."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samehand.errors import SamehandError
from samehand.features.extractor import FeatureExtractor
from samehand.progress import Progress, silent
from samehand.verifier.calibration import Calibration, Doubles, Weighing
from samehand.verifier.pairs import Pair, PairFeatures, pair_feature_batches

DECISIVE = 1.0  # the log10 ratio that a verdict needs, either way


@dataclass(frozen=True, eq=False)
class Model:
    extractor: FeatureExtractor = field(repr=False)
    calibration: Calibration = field(repr=False)
    name: str
    prior: float = 0.5
    threshold: float = 0.5  # `predict` says 1 above this probability
    about: dict[str, Any] = field(default_factory=dict, repr=False)  # how it was made
    languages: Calibration | None = field(
        default=None, repr=False
    )  # for other languages; None is the shipped

    @cached_property
    def weighs_topic(self) -> bool:
        return any(own.weighs_topic for own in (self.calibration, self.languages) if own)

    def weigh(self, pairs: PairFeatures) -> Weighing:
        """Each pair by the calibration of its own path: English, or language-independent."""
        if pairs.foreign is None:
            return self.calibration.weigh(pairs)
        from samehand.verifier import languages

        return languages.weigh(pairs, self.calibration, self.languages)

    def log10_lr(
        self, pairs: Sequence[Pair], ignore: Sequence[str] = (), progress: Progress = silent
    ) -> Doubles:
        parts = pair_feature_batches(pairs, self.extractor, ignore, progress, topic=self.weighs_topic)
        return np.concatenate([np.zeros(0), *(self.weigh(part).log10_lr for part in parts)])

    def probability(self, log10_lr: ArrayLike) -> Doubles:
        return probability(log10_lr, self.prior)

    def decide(self, log10_lr: ArrayLike) -> NDArray[np.int64]:
        return (self.probability(log10_lr) > self.threshold).astype(np.int64)

    def adapted(
        self, pairs: PairFeatures, labels: ArrayLike, *, topic: bool = True, worth: float = 1.0
    ) -> Model:
        """This model with its weights, prior and threshold fitted to labelled pairs, each `worth` so many."""
        from samehand.verifier.fitting import best_threshold
        from samehand.verifier.languages import adapt_both

        truth = check_classes(labels, "The labels")
        english, other = adapt_both(self.calibration, self.languages, pairs, truth, topic=topic, worth=worth)
        fitted = replace(self, calibration=english, languages=other)
        prior = float(truth.mean())
        threshold = best_threshold(probability(fitted.weigh(pairs).log10_lr, prior), truth)
        return replace(
            fitted,
            name=f"{self.name}, fitted to {len(truth):,} pairs",
            prior=prior,
            threshold=threshold,
        )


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
