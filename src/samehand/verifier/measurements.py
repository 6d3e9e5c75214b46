"""All that the calibration is told about pairs of texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from samehand.batches import in_batches
from samehand.evidence.encoder import Floats
from samehand.evidence.profiles import GAUGES, SCORES, Profiler, Profiles
from samehand.evidence.reading import Reading
from samehand.progress import Progress, silent

# The questioned texts and the known ones. Each side has one author.
Pair = tuple[Sequence[str], Sequence[str]]

UNKNOWN_WORDS = 0.3  # past this reading of the language gauge, a text's language is looked up


@dataclass(frozen=True)
class Measurements:
    """One row a pair."""

    scores: Floats  # the `SCORES`
    words: NDArray[np.int64]  # on each side, without what was left out
    gauges: Floats  # (pairs, 2 sides, `GAUGES`)
    copied: Floats  # the share of words that the other side has too, on the side where it is larger
    foreign: NDArray[np.void] | None = None  # `languages.FOREIGN` records, if any pair is not in English

    @classmethod
    def between(cls, first: Profiles, second: Profiles, copied: Floats | None = None) -> Measurements:
        """Row by row, from profiles that are already made."""
        words = np.column_stack([first.words, second.words])
        copied = np.zeros(len(first), np.float32) if copied is None else copied
        return cls(first.scores(second), words, first.pair_gauges(second), copied)

    @classmethod
    def alone(cls, profiles: Profiles) -> Measurements:
        """Each text against itself and with no scores, for the doubts about it."""
        zeros = np.zeros((len(profiles), len(SCORES)), np.float32)
        return cls(zeros, np.column_stack([profiles.words] * 2), profiles.pair_gauges(profiles), zeros[:, 0])

    @classmethod
    def of(cls, reading: Reading, profiler: Profiler, *, topic: bool = True) -> Measurements:
        """From a paired reading."""
        profiles, copied = profiler.profile(reading, topic=topic), reading.words(reading.copied)
        shares = (copied / np.maximum(copied + profiles.words, 1)).astype(np.float32)
        pairs = cls.between(profiles[::2], profiles[1::2], shares.reshape(-1, 2).max(1))
        doubted = pairs.gauges[..., GAUGES.index("language")].max(1) > UNKNOWN_WORDS
        if not doubted.any():
            return pairs
        from samehand.verifier.languages import measure_foreign

        return replace(pairs, foreign=measure_foreign(reading, doubted))

    @classmethod
    def join(cls, parts: Sequence[Measurements]) -> Measurements:
        columns = zip(*((part.scores, part.words, part.gauges, part.copied) for part in parts), strict=True)
        joined = cls(*map(np.concatenate, columns))
        if all(part.foreign is None for part in parts):
            return joined
        from samehand.verifier.languages import join_foreign

        return replace(joined, foreign=join_foreign(list(parts)))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> Measurements:
        foreign = None if self.foreign is None else self.foreign[rows]
        return Measurements(
            self.scores[rows], self.words[rows], self.gauges[rows], self.copied[rows], foreign
        )

    @property
    def length(self) -> NDArray[np.float64]:
        """The harmonic mean of the two sides' words: noise adds as 1/words, so the shorter side rules."""
        return 2 / (1 / np.maximum(self.words, 1)).sum(1)


def read_pair_texts(pairs: Sequence[Pair], profiler: Profiler, ignore: Sequence[str] = ()) -> Reading:
    return Reading.of([side for pair in pairs for side in pair], profiler.lexicon, paired=True, ignore=ignore)


def measure_batches(
    pairs: Sequence[Pair],
    profiler: Profiler,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
    *,
    topic: bool = True,
) -> Iterator[Measurements]:
    def measure_batch(batch: list[Pair]) -> Measurements:
        return Measurements.of(read_pair_texts(batch, profiler, ignore), profiler, topic=topic)

    done = 0
    for part in in_batches(
        measure_batch, pairs, lambda pair: profiler.effort * sum(map(len, (*pair[0], *pair[1])))
    ):
        done += len(part)
        progress("Comparing pairs", done, len(pairs))
        yield part


def measure(
    pairs: Sequence[Pair],
    profiler: Profiler,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
    *,
    topic: bool = True,
) -> Measurements:
    return Measurements.join(list(measure_batches(pairs, profiler, ignore, progress, topic=topic)))
