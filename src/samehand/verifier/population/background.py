"""What is usual in a population, and how alike two sides are once that is taken away.

A score is the cosine of two sides' deviations from the population's mean, over the spread of each side's
cosines with a cohort (S-norm; Matějka and others, 2017). Any of the population's authors can be left out of
the mean and the cohort, which is how its own texts serve as trials.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.features.chunk_features import COUNTED_VIEWS, VIEW_BITS, ChunkFeatures, Indices
from samehand.features.encoder import Floats
from samehand.verifier.calibration import Doubles

VIEWS = ("encoder", *COUNTED_VIEWS)

# Chosen on training authors of 16 populations in six languages.
_USED_BY, _LEAST_USERS = 0.2, 3  # a feature that fewer of the authors use is someone's subject
_WIDTHS = (1500, 4500, 4500)  # the most features in each of the `COUNTED_VIEWS`
_PIECE = 16  # chunks that are counted together
_WINSORISED = 2.5  # standard deviations, so that a formula which two texts share cannot outweigh the rest
_SAMPLES, _COHORT = 800, 240  # pieces
_TINY = np.float32(1e-12)


@dataclass(frozen=True)
class Sides:
    """One row a side."""

    vectors: Floats
    squares: Floats  # (sides, `VIEWS`): the squared length, or for a very long side the mean of its blocks'
    towards: Floats  # (sides, `VIEWS`, authors): the product with each author's offset
    cohort: Floats  # (sides, `VIEWS`, authors): the sum of squared products with each author's cohort rows
    tokens: Doubles  # in a block
    several: Doubles  # 0 for one text, and towards 1 as their number grows


@dataclass(frozen=True)
class Scores:
    """One row a pair, one column for each of the `VIEWS`."""

    cosines: Doubles
    normalised: Doubles
    squares: Doubles  # (pairs, 2 sides, `VIEWS`): the squared distance from the population's mean
    tokens: Doubles  # (pairs, 2 sides)
    several: Doubles  # (pairs, 2 sides)

    def __len__(self) -> int:
        return len(self.cosines)

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> Scores:
        return Scores(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Background:
    columns: Indices  # of the counts that are used
    edges: Indices  # of the `VIEWS` in a vector
    piece: Indices  # (1,): in chunks
    sizes: Doubles  # the logarithms of the fewest and the most tokens in a piece
    means: Floats  # (3, features): a quadratic in a piece's log size, on which roots of counts depend
    scales: Floats  # one over the root of each feature's standard deviation
    offsets: Floats  # (authors, features): each one's mean deviation
    cohort: Floats  # unit vectors in each view, author by author
    members: Indices  # each author's rows in the cohort

    @classmethod
    def fit(cls, chunks: ChunkFeatures, rng: np.random.Generator) -> tuple[Background, ChunkFeatures]:
        """Each passage is one author. Also gives the chunks with only the columns that are used."""
        authors, columns = chunks.by_passage(), _shared_columns(chunks)
        counted = np.searchsorted(columns, np.arange(len(COUNTED_VIEWS) + 1) << VIEW_BITS)
        piece = int(np.clip(np.median([len(own) for own in authors]), 2, _PIECE))
        empty = np.zeros(0, np.float32)
        edges = np.append(0, chunks.encodings.shape[1] + counted)
        start = cls(
            columns, edges, np.array([piece]), np.zeros(2), empty, empty, empty, empty, np.zeros(0, int)
        )
        chunks = start.selected(chunks)

        each = max(_SAMPLES // len(authors), 4)
        sizes = np.rint(np.geomspace(1, piece, each)).astype(int)
        vectors, tokens = start._pieces(chunks, [window(own, n, rng) for own in authors for n in sizes])
        start = replace(start, sizes=np.log(np.quantile(tokens, [0, 1])))
        basis = start._basis(tokens)
        means = np.linalg.pinv(basis, 1e-3) @ vectors
        vectors -= basis @ means
        spread = vectors.std(0)
        floors = np.repeat(
            [0.2 * own.mean() if len(own) else 0 for own in start._split(spread)], np.diff(edges)
        )
        scales = ((spread + floors + _TINY) ** -0.5).astype(np.float32)
        start = replace(start, means=means, scales=scales)
        offsets = start._scaled(vectors).reshape(len(authors), each, -1).mean(1)
        start = replace(start, offsets=offsets)

        members = np.clip([len(own) // piece for own in authors], 1, max(_COHORT // len(authors), 1))
        rows = [
            window(part, piece, rng)
            for own, n in zip(authors, members, strict=True)
            for part in np.array_split(own, n)
        ]
        return replace(start, cohort=start._unit(start._deviations(chunks, rows)), members=members), chunks

    @property
    def authors(self) -> int:
        return len(self.offsets)

    @property
    def used(self) -> NDArray[np.bool_]:
        """Which of the `VIEWS` have any features."""
        return np.diff(self.edges) > 0

    def selected(self, chunks: ChunkFeatures) -> ChunkFeatures:
        return chunks.with_columns(self._places, len(self.columns))

    def sides(self, chunks: ChunkFeatures, sides: Sequence[Indices], longest: int) -> Sides:
        """Each side is some rows of `selected` chunks.

        A side of more than `longest` chunks is scored as the mean of blocks that are no longer, so that its
        scores stay in the range that the calibration has seen.
        """
        blocks, of_block = _divided(sides, longest)
        pieces, of_piece = _divided(blocks, int(self.piece[0]))
        vectors = _means(self._deviations(chunks, pieces), of_piece)
        squares = _means(np.column_stack([_dots(own, own) for own in self._split(vectors)]), of_block)
        vectors = _means(vectors, of_block)
        starts = np.cumsum(self.members) - self.members
        views = list(zip(*map(self._split, (vectors, self.offsets, self.cohort)), strict=True))
        shares = [np.bincount(chunks.texts[own] - chunks.texts[own].min()) / len(own) for own in sides]
        return Sides(
            vectors,
            squares,
            towards=np.stack([own @ offsets.T for own, offsets, _ in views], 1),
            cohort=np.stack([np.add.reduceat((own @ rows.T) ** 2, starts, 1) for own, _, rows in views], 1),
            tokens=np.array([chunks.tokens[own].sum() for own in sides]).clip(1) / np.bincount(of_block),
            several=np.array([1 - own @ own for own in shares]),
        )

    def scores(
        self, first: Sides, second: Sides, rows: tuple[Indices, Indices], left_out: NDArray[np.bool_]
    ) -> Scores:
        """Of the pairs that `rows` picks. `left_out` is (pairs, authors)."""
        products = np.stack(list(self._products(first, second, *rows)), 1)
        # To leave authors out of the mean moves both sides by a share of those authors' offsets.
        shares = (left_out / np.maximum(self.authors - left_out.sum(1), 1)[:, None]).astype(np.float32)
        shift = np.column_stack([_dots(shares @ gram, shares) for gram in self._grams])
        kept, both = (~left_out).astype(np.float32), list(zip((first, second), rows, strict=True))
        towards = np.stack([np.einsum("pva,pa->pv", side.towards[at], shares) for side, at in both], 1)
        spreads = np.stack([np.einsum("pva,pa->pv", side.cohort[at], kept) for side, at in both], 1)
        plain = np.stack([side.squares[at] for side, at in both], 1) + _TINY
        squares = np.maximum(plain + 2 * towards + shift[:, None], _TINY).astype(float)
        cosines = (products + towards.sum(1) + shift) / np.sqrt(squares.prod(1))
        spreads = np.sqrt(spreads / plain / np.maximum(kept @ self.members, 1)[:, None, None])
        return Scores(
            cosines,
            cosines * (1 / np.maximum(spreads, 1e-3)).mean(1),
            squares,
            np.column_stack([side.tokens[at] for side, at in both]),
            np.column_stack([side.several[at] for side, at in both]),
        )

    def author_scores(self, sides: Sides) -> Scores:
        """Each side against each author in turn, whose offset stands for known texts of the usual length."""
        squares, count = np.array([gram.diagonal() for gram in self._grams]) + _TINY, len(sides.tokens)
        others = (sides.cohort.sum(2, keepdims=True) - sides.cohort).clip(0) / (
            len(self.cohort) - self.members
        )
        along = (sides.towards + squares / (self.authors - 1)) / np.sqrt(squares)
        own = np.repeat(sides.squares + _TINY, self.authors, 0)

        def rows(table: Floats | Doubles) -> Doubles:
            return table.swapaxes(1, 2).reshape(-1, len(VIEWS)).astype(float)

        return Scores(
            rows(along) / np.sqrt(own),
            rows(along / np.sqrt(others + _TINY)),
            np.stack([own, np.tile(squares.T, (count, 1))], 1).astype(float),
            np.column_stack(
                [np.repeat(sides.tokens, self.authors), np.full(len(own), np.exp(self.sizes[1]))]
            ),
            np.column_stack([np.repeat(sides.several, self.authors), np.full(len(own), 0.5)]),
        )

    @cached_property
    def _places(self) -> NDArray[np.int32]:
        places = np.zeros(len(COUNTED_VIEWS) << VIEW_BITS, np.int32)
        places[self.columns] = 1 + np.arange(len(self.columns))
        return places

    @cached_property
    def _grams(self) -> list[Floats]:
        return [own @ own.T for own in self._split(self.offsets)]

    def _products(self, first: Sides, second: Sides, rows: Indices, columns: Indices) -> Iterator[Floats]:
        for here, there in zip(self._split(first.vectors), self._split(second.vectors), strict=True):
            if len(rows) > 2 * max(len(here), len(there)):
                yield (here @ there.T)[rows, columns]
            else:
                yield _dots(here[rows], there[columns])

    def _split(self, vectors: Floats) -> list[Floats]:
        return [vectors[..., start:stop] for start, stop in pairwise(self.edges)]

    def _unit(self, vectors: Floats) -> Floats:
        for own in self._split(vectors):
            own /= np.sqrt(_dots(own, own) + _TINY)[:, None]
        return vectors

    def _basis(self, tokens: Doubles) -> Floats:
        sizes = np.log(tokens).clip(*self.sizes) - self.sizes.mean()
        return np.column_stack([np.ones(len(sizes)), sizes, sizes**2]).astype(np.float32)

    def _pieces(self, chunks: ChunkFeatures, pieces: Sequence[Indices]) -> tuple[Floats, Doubles]:
        adding = chunks.adding(pieces)
        counts, width = adding @ chunks.counts, chunks.encodings.shape[1]
        roots = np.sqrt(counts.data), counts.indices + width, counts.indptr
        vectors = csr_array(roots, (len(pieces), self.edges[-1])).toarray()
        vectors[:, :width] = adding @ chunks.encodings
        return self._unit(vectors), np.maximum(adding @ chunks.tokens, 1.0)

    def _deviations(self, chunks: ChunkFeatures, pieces: Sequence[Indices]) -> Floats:
        vectors, tokens = self._pieces(chunks, pieces)
        vectors -= self._basis(tokens) @ self.means
        return self._scaled(vectors)

    def _scaled(self, deviations: Floats) -> Floats:
        limits = _WINSORISED / self.scales**2
        deviations.clip(-limits, limits, out=deviations)
        deviations *= self.scales
        return deviations


def window(rows: Indices, size: int, rng: np.random.Generator) -> Indices:
    """So many neighbouring rows, or all."""
    start = int(rng.random() * (max(len(rows) - size, 0) + 1))
    return rows[start : start + size]


def _shared_columns(chunks: ChunkFeatures) -> Indices:
    counts, users = chunks.counts, np.zeros(chunks.counts.shape[1], np.int32)
    authors = chunks.by_passage()
    for own in authors:
        users[counts.indices[counts.indptr[own[0]] : counts.indptr[own[-1] + 1]]] += 1
    shared = np.flatnonzero(users >= max(_USED_BY * len(authors), _LEAST_USERS))
    views = [shared[shared >> VIEW_BITS == view] for view in range(len(COUNTED_VIEWS))]
    commonest = (
        own[np.argsort(-users[own], kind="stable")[:most]] for own, most in zip(views, _WIDTHS, strict=True)
    )
    return np.sort(np.concatenate(list(commonest)))


def _divided(sides: Sequence[Indices], most: int) -> tuple[list[Indices], Indices]:
    """Each in equal parts of at most so many rows, and whose each part is."""
    parts = [[own] if len(own) <= most else np.array_split(own, -(-len(own) // most)) for own in sides]
    return [part for own in parts for part in own], np.repeat(np.arange(len(sides)), list(map(len, parts)))


def _means(rows: Floats, owners: Indices) -> Floats:
    if len(owners) == owners[-1] + 1:
        return rows
    shares = (1 / np.bincount(owners)[owners]).astype(np.float32)
    return csr_array((shares, (owners, np.arange(len(owners))))) @ rows


def _dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
