"""Choose the patterns of the habits channel, and weigh each by how well authors keep it between works."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from samehand.array_types import Indices
from samehand.features.habits import PIECE, Habits, patterns
from samehand.features.lexicon import Lexicon
from samehand.features.passages import Passages
from samehand.features.vectors import unit
from samehand.progress import Progress
from samehand.training.works import Works

_MOST_PATTERNS = 60_000
_DIRECTIONS = 24


def train_habits(works: Works, lexicon: Lexicon, rng: np.random.Generator, progress: Progress) -> Habits:
    """A pattern's weight grows with its variance between authors, and falls with its variance in all."""
    samples, writers = _samples(works, rng)
    batches = [Passages.each(samples[first : first + 500]) for first in range(0, len(samples), 500)]
    uses = np.concatenate([np.unique(patterns(Passages.each([sample]), lexicon)[1]) for sample in samples])
    hashes, spread = np.unique(uses, return_counts=True)
    hashes = np.sort(
        hashes[np.argsort(-spread, kind="stable")[: min(_MOST_PATTERNS, (spread > 2).sum() + 1)]]
    )
    habits = Habits(hashes, np.ones(len(hashes), np.float32), np.zeros((len(hashes), 0), np.float32))
    rows = []
    for batch in batches:
        rows.append(habits.counts(batch, lexicon, batch.owners, len(batch)).sqrt())
        progress("Weighing habits", len(rows), len(batches))
    rates = _unit_rows(vstack(rows, format="csr"))
    rates *= np.float32(np.sqrt(PIECE))

    # Two samples of one writer never share a work, so their covariance is the writer's alone.
    by_writer, by_genre = _members(writers), _members(works.genres[writers])
    counts, genre_counts = by_writer.sum(1), by_genre.sum(1)
    means = (by_genre @ rates).toarray() / genre_counts[:, None]
    shares = 1 / (counts * np.maximum(counts - 1, 1))
    squares, sample_shares = rates.power(2), shares @ by_writer
    products = shares @ (by_writer @ rates).power(2) - sample_shares @ squares
    pairs = by_genre.multiply(sample_shares * ((counts - 1) @ by_writer)).tocsr()
    between = products - 2 * ((pairs @ rates).toarray() * means).sum(0) + pairs.sum(1) @ means**2
    between /= pairs.sum()
    total = (squares.sum(0) - genre_counts @ means**2) / len(writers)
    weights = ((np.maximum(between, 0) + 1e-4) ** 0.7 / (total + 0.005) ** 1.2).astype(np.float32)
    weights /= weights.mean()

    habits = replace(habits, weights=weights)
    return replace(habits, genres=_genre_directions(habits, batches, works.genres[writers], lexicon))


def _genre_directions(
    habits: Habits, batches: Sequence[Passages], genres: Indices, lexicon: Lexicon
) -> NDArray[np.float32]:
    """The main directions of the genres' mean profiles. A short piece has another mean than a long one."""
    centres = []
    for length in 48, 200, PIECE:
        sums, first = np.zeros((genres.max() + 1, len(habits.hashes)), np.float32), 0
        for batch in batches:
            pieces = batch.owners + np.arange(len(batch.symbols)) // length
            rows = (
                habits.counts(batch, lexicon, pieces, pieces[-1] + 1).sqrt().multiply(habits.weights).tocsr()
            )
            genre_of = np.zeros(rows.shape[0], np.intp)
            genre_of[pieces] = genres[first + batch.owners]
            sums[: genre_of.max() + 1] += (_members(genre_of) @ _unit_rows(rows)).toarray()
            first += len(batch)
        centres.append(unit(sums) * np.sqrt(np.bincount(genres))[:, None])
    directions = np.linalg.svd(np.vstack(centres).astype(np.float32), full_matrices=False)[2][:_DIRECTIONS]
    return np.ascontiguousarray(directions.T)


def _samples(works: Works, rng: np.random.Generator) -> tuple[list[NDArray[np.int32]], Indices]:
    """A piece from each long work, and from each of two halves of a writer's short ones."""
    samples, writers = [], []
    for writer, (first, stop) in enumerate(pairwise(works.firsts)):
        parts = int(np.clip(works.lengths[first:stop].sum() // PIECE, 2, 12))
        for part in np.array_split(np.arange(first, stop), min(parts, stop - first)):
            symbols = works.symbols[works.bounds[part[0]] : works.bounds[part[-1] + 1]]
            start = rng.integers(max(len(symbols) - PIECE, 1))
            samples.append(symbols[start : start + PIECE])
            writers.append(writer)
    return samples, np.array(writers)


def _members(groups: Indices) -> csr_array:
    return csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def _unit_rows(rows: csr_array) -> csr_array:
    return rows.multiply(1 / np.sqrt(rows.power(2).sum(1) + 1e-9)[:, None]).tocsr()
