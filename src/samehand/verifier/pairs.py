"""All that the calibration is told about pairs of texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from samehand.batches import in_batches
from samehand.features.batch import TokenizedBatch
from samehand.features.encoder import Floats
from samehand.features.extractor import NOVELTY_FEATURES, SCORES, FeatureExtractor, TextFeatures
from samehand.progress import Progress, silent

# The questioned texts and the known ones. Each side has one author.
Pair = tuple[Sequence[str], Sequence[str]]

UNKNOWN_WORDS = 0.3  # past this reading of the language gauge, a text's language is looked up


@dataclass(frozen=True)
class PairFeatures:
    """One row a pair."""

    scores: Floats  # the `SCORES`
    words: NDArray[np.int64]  # on each side, without what was left out
    novelty: Floats  # (pairs, 2 sides, `NOVELTY_FEATURES`)
    copied: Floats  # the share of words that the other side has too, on the side where it is larger
    foreign: NDArray[np.void] | None = None  # `languages.FOREIGN` records, if any pair is not in English

    @classmethod
    def between(cls, first: TextFeatures, second: TextFeatures, copied: Floats | None = None) -> PairFeatures:
        """Row by row, from profiles that are already made."""
        words = np.column_stack([first.words, second.words])
        copied = np.zeros(len(first), np.float32) if copied is None else copied
        return cls(first.scores(second), words, first.pair_novelty(second), copied)

    @classmethod
    def alone(cls, profiles: TextFeatures) -> PairFeatures:
        """Each text against itself and with no scores, for the doubts about it."""
        zeros = np.zeros((len(profiles), len(SCORES)), np.float32)
        return cls(zeros, np.column_stack([profiles.words] * 2), profiles.pair_novelty(profiles), zeros[:, 0])

    @classmethod
    def of(cls, reading: TokenizedBatch, extractor: FeatureExtractor, *, topic: bool = True) -> PairFeatures:
        """From a paired reading."""
        profiles, copied = extractor.extract(reading, topic=topic), reading.words(reading.copied)
        shares = (copied / np.maximum(copied + profiles.words, 1)).astype(np.float32)
        pairs = cls.between(profiles[::2], profiles[1::2], shares.reshape(-1, 2).max(1))
        doubted = pairs.novelty[..., NOVELTY_FEATURES.index("language")].max(1) > UNKNOWN_WORDS
        if not doubted.any():
            return pairs
        from samehand.verifier.languages import measure_foreign

        return replace(pairs, foreign=measure_foreign(reading, doubted))

    @classmethod
    def join(cls, parts: Sequence[PairFeatures]) -> PairFeatures:
        columns = zip(*((part.scores, part.words, part.novelty, part.copied) for part in parts), strict=True)
        joined = cls(*map(np.concatenate, columns))
        if all(part.foreign is None for part in parts):
            return joined
        from samehand.verifier.languages import join_foreign

        return replace(joined, foreign=join_foreign(list(parts)))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> PairFeatures:
        foreign = None if self.foreign is None else self.foreign[rows]
        return PairFeatures(
            self.scores[rows], self.words[rows], self.novelty[rows], self.copied[rows], foreign
        )

    @property
    def length(self) -> NDArray[np.float64]:
        """The harmonic mean of the two sides' words: noise adds as 1/words, so the shorter side rules."""
        return 2 / (1 / np.maximum(self.words, 1)).sum(1)


def read_pair_texts(
    pairs: Sequence[Pair], extractor: FeatureExtractor, ignore: Sequence[str] = ()
) -> TokenizedBatch:
    return TokenizedBatch.of(
        [side for pair in pairs for side in pair], extractor.lexicon, paired=True, ignore=ignore
    )


def pair_feature_batches(
    pairs: Sequence[Pair],
    extractor: FeatureExtractor,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
    *,
    topic: bool = True,
) -> Iterator[PairFeatures]:
    def measure_batch(batch: list[Pair]) -> PairFeatures:
        return PairFeatures.of(read_pair_texts(batch, extractor, ignore), extractor, topic=topic)

    done = 0
    for part in in_batches(
        measure_batch, pairs, lambda pair: extractor.effort * sum(map(len, (*pair[0], *pair[1])))
    ):
        done += len(part)
        progress("Comparing pairs", done, len(pairs))
        yield part


def measure(
    pairs: Sequence[Pair],
    extractor: FeatureExtractor,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
    *,
    topic: bool = True,
) -> PairFeatures:
    return PairFeatures.join(list(pair_feature_batches(pairs, extractor, ignore, progress, topic=topic)))
