"""A system's answers for a stream of pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from samehand.analysis.systems import System, require_fitted
from samehand.array_types import Doubles, Integers
from samehand.batches import parallel_map, with_progress
from samehand.comparison.compare import verdict
from samehand.errors import SamehandError
from samehand.files import LeftOut, Pairs
from samehand.progress import Progress, silent, watching
from samehand.verifier.base_estimator import BaseVerifier
from samehand.verifier.model import probability
from samehand.verifier.population.model import AdaptedModel, reference_use, weighed_batches


@dataclass(frozen=True)
class Predictions:
    """For one part of the input."""

    pairs: Pairs
    log10_lr: Doubles
    left_out: list[tuple[LeftOut, ...]]  # of each pair that lost any text
    reference_use: Counter[str]
    system: System

    @cached_property
    def labels(self) -> Integers:
        return self.system.decide(self.log10_lr)

    def table(self, *, scores: bool, clues: bool) -> dict[str, Any]:
        system, columns = self.system, {"ID": self.pairs.ids, "LABEL": self.labels}
        if scores:
            columns["PROBABILITY"] = system.probability(self.log10_lr).round(6)
            columns["LOG10_LR"] = self.log10_lr.round(6) + 0
            columns["VERDICT"] = list(map(verdict, self.log10_lr.tolist()))
        if clues and hasattr(system, "clues"):
            columns["CLUES"] = ["; ".join(remarks) for remarks in system.clues(self.pairs.cleaned())]
        return columns

    def for_pan(self) -> Iterable[tuple[str, float]]:
        """PAN's problems are balanced, and a ratio of 1 becomes its 0.5 for no answer."""
        return zip(self.pairs.ids, probability(self.log10_lr, 0.5).tolist(), strict=True)


def predictions(
    system: System, parts: Iterable[Pairs], scheduler: str | None = None, progress: Progress = silent
) -> Iterator[Predictions]:
    """A recipe works in this process, since its libraries use the cores themselves."""
    require_fitted(system)
    if isinstance(system, BaseVerifier):
        done = parallel_map(partial(_scored, system), parts, scheduler)
    elif scheduler is None:
        # A recipe may take hours or cost money, so the whole input is checked first.
        done = ((part, _scored(system, part, progress)) for part in list(parts))
    else:
        raise SamehandError("--scheduler is for the verifier, not for recipes.\nLeave it out.")
    return (
        Predictions(part, *scored, system)
        for part, scored in with_progress(done, "Labelling pairs", progress)
    )


def _scored(
    system: System, pairs: Pairs, progress: Progress = silent
) -> tuple[Doubles, list[tuple[LeftOut, ...]], Counter[str]]:
    pairs = pairs.cleaned()
    left_out = list(filter(None, pairs.left_out))
    if not (isinstance(system, BaseVerifier) and isinstance(model := system.current_model, AdaptedModel)):
        with watching(progress):
            return system.log10_lr(pairs), left_out, Counter()
    parts = list(weighed_batches(model, pairs.sides, system.ignore, progress, topic=model.weighs_topic))
    ratios = np.concatenate([np.zeros(0), *(part.ratios.log10_lr for part in parts)])
    return ratios, left_out, reference_use(parts)
