"""The settings of Delta: its features, distance and linkage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from samehand.errors import SamehandError
from samehand.files import Collection
from samehand.files.escaping import quoted
from samehand.recipes.delta import DeltaClassifier, Distance, NgramFrequencies, check_distance
from samehand.tasks.clustering.tree import LINKAGES
from samehand.tasks.texts import in_samples
from samehand.text.ngrams import Unit, check_ngrams, ngram_name

MOST_TREES = 100
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?")


@dataclass(frozen=True)
class DeltaSettings:
    """stylo's settings, with its defaults. Several numbers for `mfw` ask for a consensus tree."""

    mfw: int | Sequence[int] = 100
    culling: float = 0.0
    distance: Distance = "burrows"
    features: Unit = "words"
    ngram_size: int = 1
    sample_size: int | None = None
    linkage: str = "ward.D"
    consensus: float = 0.5

    def __post_init__(self) -> None:
        check_distance(self.distance)
        check_ngrams(self.features, self.ngram_size)
        given: Any = self.mfw if hasattr(self.mfw, "__len__") else [self.mfw]
        if len(given) > MOST_TREES and not isinstance(given, str):
            raise SamehandError(
                f"A consensus takes at most {MOST_TREES} trees, one for each number of words.\n"
                "Narrow the range, or take longer steps through it."
            )
        counts = list(given)
        if not counts or not all(isinstance(count, Integral) and int(count) > 0 for count in counts):
            raise SamehandError(
                f"Delta cannot use {self.mfw!r} words.\nAsk for at least one word, in whole numbers."
            )
        if self.linkage not in LINKAGES:
            raise SamehandError(
                f"There is no linkage called {self.linkage!r}.\nChoose {', '.join(LINKAGES)}."
            )
        if not 0.5 <= self.consensus <= 1:
            raise SamehandError(
                f"The consensus strength is {self.consensus:g}.\nGive a share of the trees from 0.5 to 1."
            )

    @property
    def counts(self) -> list[int]:
        """Each number of most frequent words, from the least."""
        return sorted(set(map(int, [self.mfw] if isinstance(self.mfw, int | Integral) else self.mfw)))

    def sampled(self, texts: Collection) -> Collection:
        return texts if self.sample_size is None else in_samples(texts, self.sample_size)

    def counter(self) -> NgramFrequencies:
        return NgramFrequencies(self.counts[-1], self.culling, self.features, self.ngram_size)

    def classifier(self) -> DeltaClassifier:
        """For `attribute` and `segment`."""
        if len(self.counts) > 1:
            raise SamehandError(
                "A range of most frequent words makes a consensus tree, which is for cluster.\n"
                "Give one number."
            )
        return DeltaClassifier(self.counts[0], self.culling, self.distance, self.features, self.ngram_size)

    def __str__(self) -> str:
        counts = " to ".join(f"{count:,}" for count in dict.fromkeys([self.counts[0], self.counts[-1]]))
        samples = f", samples of {self.sample_size:,} words" if self.sample_size else ""
        return (
            f"Delta ({self.distance}, {counts} most frequent {ngram_name(self.features, self.ngram_size)}, "
            f"culling {self.culling:g}%{samples})"
        )


def parse_mfw(text: str, step: int | None = None) -> range:
    """From "500" or "100-1000". The step is stylo's 100, or a quarter of a range that spans under 200."""
    if not (found := _RANGE.fullmatch(text)) or int(found[1]) > int(found[2] or found[1]):
        raise SamehandError(
            f"{quoted(text)} is not a number of most frequent words.\n"
            "Give one such as 500, or a rising range such as 100-1000."
        )
    least, most = int(found[1]), int(found[2] or found[1])
    if step is None:
        step = 100 if most - least >= 200 else max((most - least) // 4, 1)
    elif not 1 <= step <= most - least:
        raise SamehandError(
            f"A step of {step} does not fit in {quoted(text)}.\n"
            "Give a range such as 100-1000, and a step from 1 to its span."
        )
    return range(least, most + 1, step)
