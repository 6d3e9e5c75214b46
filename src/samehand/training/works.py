"""The training texts as symbols, arranged for drawing crops quickly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Indices
from samehand.features.passages import Passages
from samehand.progress import Progress
from samehand.verifier.authors import Text

Reader = Callable[[list[str]], tuple[NDArray[np.int32], Indices]]  # texts to their symbols, and their bounds

_SAMPLED = 3_600  # symbols of a writer


@dataclass(frozen=True)
class Works:
    """Each writer's part of each work, end to end, sorted by writer. A writer is an author in one genre."""

    symbols: NDArray[np.int32]
    bounds: Indices
    writers: Indices  # of each work
    threads: Indices  # equal for strangers' parts of one work
    genres: Indices  # of each writer, numbered in the order of their names

    @classmethod
    def of(cls, texts: Sequence[Text], read: Reader, progress: Progress) -> Works:
        def key(text: Text) -> tuple[str, str, str]:
            return text.genre, text.author, text.work

        def numbered(names: Sequence[object]) -> Indices:
            numbers: dict[object, int] = {}
            return np.array([numbers.setdefault(name, len(numbers)) for name in names])

        works = [
            (name, [text.text for text in parts]) for name, parts in groupby(sorted(texts, key=key), key)
        ]
        pieces = []
        for first in range(0, len(works), 50):
            batch = [parts for _, parts in works[first : first + 50]]
            symbols, bounds = read([text for parts in batch for text in parts])
            joined = Passages.of(symbols, bounds, np.cumsum([0, *map(len, batch)]))
            pieces += np.split(joined.symbols, joined.bounds[1:-1])
            progress("Reading words", len(pieces), len(works))
        writers = numbered([name[:2] for name, _ in works])
        genres = numbered([name[0] for name, _ in works])[np.unique(writers, return_index=True)[1]]
        threads = numbered([name[::2] for name, _ in works])
        return cls(np.concatenate(pieces), np.cumsum([0, *map(len, pieces)]), writers, threads, genres)

    def __len__(self) -> int:
        return len(self.writers)

    def __getitem__(self, work: int) -> NDArray[np.int32]:
        return self.symbols[self.bounds[work] : self.bounds[work + 1]]

    @cached_property
    def lengths(self) -> Indices:
        return np.diff(self.bounds)

    @cached_property
    def firsts(self) -> Indices:
        """Writer `i` has the works from `firsts[i]` to `firsts[i + 1]`."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.writers))])

    def without_gaps(self) -> Works:
        kept = self.symbols > 0
        sizes = np.add.reduceat(kept, self.bounds[:-1], dtype=np.intp)
        return replace(self, symbols=self.symbols[kept], bounds=np.concatenate([[0], np.cumsum(sizes)]))

    def sample(
        self, shares: NDArray[np.float64], symbols: int, rng: np.random.Generator
    ) -> tuple[Works, Indices]:
        """About so many symbols, from the middles of works by writers of several; and which writers."""
        shares = shares * (np.diff(self.firsts) > 1)
        pieces: dict[int, NDArray[np.int32]] = {}
        for writer in rng.choice(
            len(shares), np.count_nonzero(shares), replace=False, p=shares / shares.sum()
        ):
            written, left = np.arange(self.firsts[writer], self.firsts[writer + 1]), _SAMPLED
            for work in rng.permutation(written):
                size = min(int(self.lengths[work]), _SAMPLED // min(len(written), 3))
                start = (self.lengths[work] - size) // 2
                pieces[work] = self[work][start : start + size]
                symbols, left = symbols - size, left - size
                if left <= 0:
                    break
            if symbols <= 0:
                break
        works = sorted(pieces)
        writers, numbers = np.unique(self.writers[works], return_inverse=True)
        chosen = [pieces[work] for work in works]
        bounds = np.cumsum([0, *map(len, chosen)])
        return Works(
            np.concatenate(chosen), bounds, numbers, self.threads[works], self.genres[writers]
        ), writers

    def shares(self, emphasis: Sequence[float]) -> NDArray[np.float64]:
        """How often to draw each writer: by the root of their output, times their genre's emphasis.

        A writer of one work is drawn less, since one work cannot tell its author's habits from its subject.
        """
        weights = np.sqrt(np.bincount(self.writers, self.lengths)) * np.array(emphasis)[self.genres]
        weights *= np.where(np.diff(self.firsts) > 1, 1, 0.4)
        return weights / weights.sum()

    def crops(self, writers: Indices, length: int, rng: np.random.Generator) -> NDArray[np.int32]:
        """A crop from one work of each writer. Where that work ends, it runs on into the writer's next."""
        works = rng.integers(self.firsts[writers], self.firsts[writers + 1])
        starts = self.bounds[works] + rng.integers(np.maximum(self.lengths[works] - length, 1))
        low, high = (self.bounds[self.firsts[writers + step]][:, None] for step in (0, 1))
        steps = np.arange(length)
        return self.symbols[low + (starts[:, None] - low + steps) % (high - low)] * (steps < high - low)
