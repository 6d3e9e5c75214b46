"""How far apart two sides are, in units of how much each varies within itself.

A side is cut into chunks, and each chunk is a unit vector. An analysis of variance then parts the variation
within texts, between one side's texts, and between the sides. Only differences are used, so whatever both
sides share cancels, and no population's mean is needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.array_types import Floats, Indices
from samehand.features.sparse import count_cells, over_rows, run_starts
from samehand.features.vectors import unit

CHUNK = 64  # tokens
VIEWS = ("encoder", "pattern", "word")  # the encoder's vectors, the habits' patterns, and function words
SEVERAL_TEXTS = "several_texts"
DISTANCE_SCORES = (
    *(f"{view}_{kind}" for kind in ("nearness", "spread", "pooled_nearness") for view in VIEWS),
    *(f"{view}_exclusive" for view in VIEWS[1:]),
    SEVERAL_TEXTS,
)

# For each view, a usual value among the calibration authors. Much larger ones count as logarithms.
_DISTANCES, _SPREADS, _EXCLUSIVE = (0.08, 0.025, 0.04), (0.15, 0.03, 0.05), (0.002, 0.005)
_USES = (170, 35)  # of features, in a chunk
_TRACE = 0.07  # a feature is one side's alone if the other has less than this share of its weight


@dataclass(frozen=True)
class Chunks:
    """Equal parts of each side: at least two, so that it has a variance. What was left out takes no room."""

    ids: Indices  # of each place
    sides: Indices  # of each chunk
    texts: Indices  # of each chunk: the one that holds its middle. Numbered in order, with none skipped

    @classmethod
    def of(cls, kept: NDArray[np.bool_], bounds: Indices, text_bounds: Indices) -> Chunks:
        """Side `i` has the places from `bounds[i]` to `bounds[i + 1]`, and likewise each text."""
        places = np.flatnonzero(kept)
        before = np.searchsorted(places, bounds)
        sizes = np.diff(before)
        counts = np.clip(np.rint(sizes / CHUNK), np.clip(sizes, 1, 2), None).astype(np.intp)
        sides = np.repeat(np.arange(len(sizes)), counts)
        steps = np.arange(len(sides)) - (np.cumsum(counts) - counts)[sides]
        starts, middles = (
            np.append(places, 0)[before[sides] + (2 * steps + half) * sizes[sides] // (2 * counts[sides])]
            for half in (0, 1)
        )
        starts[steps == 0] = bounds[:-1]
        new = run_starts(sides) | run_starts(np.searchsorted(text_bounds, middles, "right"))
        ids = np.repeat(np.arange(len(sides)), np.diff(starts, append=len(kept)))
        return cls(ids, sides, np.cumsum(new) - 1)

    def __len__(self) -> int:
        return len(self.sides)

    @cached_property
    def bounds(self) -> Indices:
        """Chunk `i` has the places from `bounds[i]` to `bounds[i + 1]`."""
        return np.searchsorted(self.ids, np.arange(len(self) + 1))

    @cached_property
    def counts(self) -> Indices:
        """Each side's chunks."""
        return np.bincount(self.sides)

    @cached_property
    def text_counts(self) -> Indices:
        """Each text's chunks."""
        return np.bincount(self.texts)

    @cached_property
    def text_sides(self) -> Indices:
        return self.sides[run_starts(self.texts)]


@dataclass(frozen=True)
class Variation:
    """One row a side."""

    means: Floats | csr_array
    # The mean's squared length, sums of squares within and between texts, and the counts that go with them:
    moments: NDArray[np.float64]

    @classmethod
    def of_vectors(cls, vectors: Floats, chunks: Chunks) -> Variation:
        """From one row a chunk."""
        vectors = unit(vectors)
        by_text = np.add.reduceat(vectors, np.flatnonzero(run_starts(chunks.texts)))
        means = np.add.reduceat(by_text, np.flatnonzero(run_starts(chunks.text_sides)))
        means /= chunks.counts[:, None]
        a, b, c = (np.einsum("ij,ij->i", rows, rows) for rows in (vectors, by_text, means))
        return cls(means, _moments(a, b, c, chunks))

    @classmethod
    def of_counts(cls, places: Indices, columns: Indices, width: int, chunks: Chunks) -> Variation:
        """From the place and column of each use of a feature. A chunk is the roots of its counts."""
        ids = chunks.ids.take(places)
        uses = np.bincount(ids, minlength=len(chunks))
        cells = count_cells(ids, columns, chunks.sides, width)
        values = np.sqrt(cells.counts / uses.astype(np.float32).take(cells.parts))
        means = cells.summed(values)
        means.data /= np.repeat(chunks.counts.astype(np.float32), np.diff(means.indptr))
        squares = over_rows(np.add, means.data**2, means.indptr)
        if len(chunks.text_counts) == len(chunks.counts):
            by_text: NDArray[Any] = squares * chunks.counts**2
        else:
            texts = chunks.texts.take(cells.parts)
            starts = np.flatnonzero(cells.starts | run_starts(texts))
            by_text = np.bincount(texts[starts], np.add.reduceat(values, starts) ** 2, chunks.texts[-1] + 1)
        return cls(means, _moments(uses > 0, by_text, squares, chunks))

    def __getitem__(self, rows: Indices | slice) -> Variation:
        return Variation(self.means[rows], self.moments[rows])

    def compare(self, other: Variation) -> Floats:
        """Row by row, the distance between the sides and the spread among each side's own texts.

        Both are variance components (Searle, Casella and McCulloch, 1992, on the unbalanced one-way model),
        over the variance within texts. Sampling noise adds nothing to either, on average, at any length.
        """
        if isinstance(self.means, csr_array):
            both = self.means.multiply(other.means)
            products = over_rows(np.add, both.data, both.indptr)
        else:
            products = np.einsum("ij,ij->i", self.means, other.means)
        squares, within, between, chunks, texts, sizes = np.stack([self.moments.T, other.moments.T], axis=1)
        pooled = np.maximum(within.sum(0) / np.maximum((chunks - texts).sum(0), 1), 1e-3)
        variances = (within + pooled) / (chunks - texts + 1)
        distance = squares.sum(0) - 2 * products - (variances / chunks).sum(0)
        spread = (between - (texts - 1) * variances).sum(0) / np.maximum(sizes.sum(0), 1)
        return (np.column_stack([distance, spread]) / pooled[:, None]).astype(np.float32)

    def exclusive(self, other: Variation, uses: int) -> NDArray[np.float64]:
        """Row by row, the squared weight of the features that recur on one side and not on the other.

        An inserted formula or a replaced word gives much of this. Two authors differ a little in everything.
        """
        chance = (0.05 + 3 / self.moments[:, 3] + 3 / other.moments[:, 3]) / uses
        total = np.zeros(len(chance))
        for here, there in (self.means, other.means), (other.means, self.means):
            assert isinstance(here, csr_array)
            at = np.flatnonzero(
                here.data > np.repeat(np.sqrt(chance, dtype=np.float32), np.diff(here.indptr))
            )
            if len(at):
                rows = np.searchsorted(here.indptr, at, "right") - 1
                left = np.maximum(here.data[at] - there[rows, here.indices[at]] / _TRACE, 0)
                total += np.bincount(rows, np.maximum(left**2 - chance[rows], 0), len(chance))
        return total

    @property
    def texts(self) -> NDArray[np.float64]:
        """How many texts each side has, where one that is a small part of it counts for less."""
        return 1 / (1 - self.moments[:, -1] / self.moments[:, 3])


def distance_scores(first: Sequence[Variation], second: Sequence[Variation]) -> Floats:
    """Row by row, the `DISTANCE_SCORES` of two sides, each given in the three `VIEWS`."""
    distances, spreads = np.stack([a.compare(b) for a, b in zip(first, second, strict=True)]).T
    exclusive = np.column_stack(
        [a.exclusive(b, n) for a, b, n in zip(first[1:], second[1:], _USES, strict=True)]
    )
    # 0 for one text a side, and towards 1 as their number grows.
    several = 1 - 1 / np.maximum(first[0].texts, second[0].texts)[:, None]
    nearness = -np.arcsinh(distances / _DISTANCES)
    columns = (
        nearness,
        several * np.arcsinh(spreads / _SPREADS),
        several * nearness,
        np.arcsinh(exclusive / _EXCLUSIVE),
    )
    return np.hstack([*columns, several], dtype=np.float32)


def _moments(
    of_chunks: NDArray[Any], of_texts: NDArray[Any], of_means: Floats, chunks: Chunks
) -> NDArray[np.float64]:
    """From the squared lengths of each chunk, of each text's sum, and of each side's mean."""
    total = np.bincount(chunks.sides, of_chunks)
    texts = np.bincount(chunks.text_sides, of_texts / chunks.text_counts)
    sizes = chunks.counts - np.bincount(chunks.text_sides, chunks.text_counts**2) / chunks.counts
    between = texts - chunks.counts * of_means
    return np.column_stack(
        [of_means, total - texts, between, chunks.counts, np.bincount(chunks.text_sides), sizes]
    )
