"""What a model remembers of its calibration authors, so that an answer can be set beside theirs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.named_habits import NAMES, count_habits
from samehand.threads import in_batches

_LEAST_WORDS = 500  # of a writer whose rates mean something
_SAMPLE = 30_000  # characters of each writer


@dataclass(frozen=True)
class WriterRates:
    """One row a writer. It holds no text and no name."""

    habits: NDArray[np.uint8]  # the columns' names as lines of UTF-8, since a later version may name others
    rates: Floats  # per 1,000 words
    registers: Floats

    @classmethod
    def of(cls, writers: Sequence[Sequence[str]], extractor: FeatureExtractor) -> WriterRates:
        """From each writer's texts."""

        def rows(samples: list[list[str]]) -> tuple[Floats, Floats]:
            batch = TokenizedBatch.of(samples, extractor.lexicon)
            features = extractor.extract(batch)
            enough = features.words >= _LEAST_WORDS
            rates = 1000 * count_habits(batch)[enough] / features.words[enough, None]
            return rates.astype(np.float32), features.register[enough]

        parts = in_batches(rows, map(_sample, writers), lambda texts: sum(map(len, texts)))
        rates, registers = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        return cls(np.frombuffer("\n".join(NAMES).encode(), np.uint8), rates, registers)

    @property
    def names(self) -> list[str]:
        return self.habits.tobytes().decode().split("\n")


@dataclass(frozen=True)
class TrialRecord:
    """One row a pair whose authors are known, with its ratio when its population was left out."""

    log10_lr: Floats
    lengths: Floats
    same: NDArray[np.bool_]
    several_texts: NDArray[np.bool_]  # on the known side
    populations: NDArray[np.uint16]
    names: NDArray[np.uint8]  # of the populations, as lines of UTF-8
    authors: NDArray[np.int64]  # (1,): how many gave same-author pairs

    @property
    def population_names(self) -> list[str]:
        return self.names.tobytes().decode().split("\n")


def _sample(texts: Sequence[str]) -> list[str]:
    """An equal part of each text, so that no one work stands for its writer."""
    share = max(_SAMPLE // len(texts), 1000)
    return [text[:share] for text in texts[: _SAMPLE // 100]]
