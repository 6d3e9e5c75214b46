"""What is usual in a population, and how alike two sides are once that is taken away.

The directions in which one author's texts vary most, such as the share of dialogue, are projected out
(nuisance attribute projection). A score is the cosine of two sides' deviations from the population's mean,
over the spread of each side's cosines with a cohort (S-norm). The encoder's own score is normalised likewise.

An edition or a tool moves a few features far, and an author moves many a little. So there is also a trimmed
score, without the features in which a side deviates most.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.array_types import Doubles, Floats, Indices
from samehand.features.chunk_features import COUNTED_VIEWS, VIEW_BITS, ChunkFeatures
from samehand.features.networks.encoder import Head
from samehand.features.vectors import principal_axes

VIEWS = ("encoder", *COUNTED_VIEWS)

# Chosen on training authors of 16 populations in six languages.
_USED_BY, _LEAST_USERS = 0.2, 3  # a feature that fewer of the authors use is someone's subject
_WIDTHS = (1500, 4500, 4500)  # the most features in each of the `COUNTED_VIEWS`
_PIECE = 16  # chunks that are counted together
_FLOOR = 0.2  # of a view's mean standard deviation, added to each feature's
_WINSORISED = 2.5  # standard deviations, so that a formula which two texts share cannot outweigh the rest
_NUISANCES = 10  # directions in each view
_TRIMMED = 0.03  # the share of a side's features that the trimmed score leaves out
_SAMPLES, _FOLD_SAMPLES, _COHORT = 800, 400, 240  # pieces
_GROUPED = (
    0.28  # the cosine of the nearest authors: to 0.24 in populations of one kind, from 0.3 in mixed ones
)
_TINY = np.float32(1e-12)


def _none() -> NDArray[Any]:
    return np.zeros(0)


@dataclass(frozen=True)
class Sides:
    """One row a side."""

    vectors: Floats
    trimmed: Floats  # the same, with 0 for the largest of each view
    squares: Floats  # (sides, `VIEWS`): the squared length, or for a very long side the mean of its blocks'
    towards: Floats  # (sides, `VIEWS`, authors): the product with each author's offset
    cohort: Floats  # (sides, `VIEWS`, authors): the sum of squared products with each author's cohort rows
    gains: Doubles  # (sides, `VIEWS`)
    styles: Floats  # the head's vector and its bias
    cohort_styles: (
        Floats  # (sides, 2, authors): the sums of the head's scores with the cohort, and of squares
    )
    tokens: Doubles  # in a block
    several: Doubles  # 0 for one text, and towards 1 as their number grows


@dataclass(frozen=True)
class Scores:
    """One row a pair, one column for each of the `VIEWS`."""

    normalised: Doubles  # with a last column for the head's score
    trimmed: Doubles  # (pairs,): the mean over the `COUNTED_VIEWS`
    distances: Doubles  # squared, between the sides
    squares: Doubles  # (pairs, 2 sides, `VIEWS`): the squared distance from the population's mean
    tokens: Doubles  # (pairs, 2 sides)
    several: Doubles  # (pairs, 2 sides)
    novelty: Doubles  # (pairs,): 0 until `Novelty` has measured it
    ceiling: Doubles  # (pairs,): on the log10 ratio, if the model sets one

    def __len__(self) -> int:
        return len(self.normalised)

    @classmethod
    def join(cls, parts: Sequence[Scores]) -> Scores:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> Scores:
        return Scores(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Background:
    columns: Indices  # of the counts that are used
    edges: Indices  # of the `VIEWS` in a vector
    piece: Indices  # (1,): in chunks
    head: Head | None  # the encoder's, in English
    shared: NDArray[np.bool_]  # which features enough of these authors use
    sizes: Doubles = field(default_factory=_none)  # the logarithms of the fewest and most tokens in a piece
    # (3, features): a quadratic in a piece's log size, on which the roots of counts depend.
    means: Floats = field(default_factory=_none)
    scales: Floats = field(default_factory=_none)  # one over the root of each feature's standard deviation
    nuisances: Floats = field(default_factory=_none)  # (directions, features): orthonormal in each view
    offsets: Floats = field(default_factory=_none)  # (authors, features): each one's mean deviation
    gains: Doubles = field(default_factory=_none)  # (3, `VIEWS`): how much of it shows in a piece, as `means`
    cohort: Floats = field(default_factory=_none)  # unit vectors in each view, author by author
    cohort_styles: Floats = field(default_factory=_none)  # the same pieces by the head, each with its bias
    members: Indices = field(default_factory=_none)  # each author's rows in the cohort

    @classmethod
    def fit(
        cls, chunks: ChunkFeatures, head: Head | None, rng: np.random.Generator
    ) -> tuple[Background, ChunkFeatures]:
        """Each passage is one author. Also gives the chunks with only the columns that are used."""
        authors, columns = chunks.by_passage(), _shared_columns(chunks)
        counted = np.searchsorted(columns, np.arange(len(COUNTED_VIEWS) + 1) << VIEW_BITS)
        piece = int(np.clip(np.median([len(rows) for rows in authors]), 2, _PIECE))
        edges = np.append(0, chunks.encodings.shape[1] + counted)
        start = cls(columns, edges, np.array([piece]), head, np.ones(edges[-1], bool))
        chunks = start.selected(chunks)
        return start._fitted(chunks, authors, _SAMPLES, rng), chunks

    def without(self, held: NDArray[np.bool_], chunks: ChunkFeatures, rng: np.random.Generator) -> Background:
        """As if it had been fitted to the other authors of its own `selected` chunks."""
        everyone = chunks.by_passage()
        authors = [rows for rows, is_held in zip(everyone, held, strict=True) if not is_held]
        before, after = (
            np.append(np.full(self.edges[1], len(group)), _users(chunks, group))
            for group in (everyone, authors)
        )
        least = [users.min(initial=len(everyone)) * (1 - held.mean()) for users in self._split(before)]
        needed = np.repeat(least, np.diff(self.edges)).clip(min(_LEAST_USERS, len(authors)), len(authors))
        start = Background(self.columns, self.edges, self.piece, self.head, after >= needed)
        return start._fitted(chunks, authors, _FOLD_SAMPLES, rng)

    def _fitted(
        self, chunks: ChunkFeatures, authors: Sequence[Indices], samples: int, rng: np.random.Generator
    ) -> Background:
        start, piece = self._centred(chunks, authors, samples, rng), int(self.piece[0])
        members = np.clip([len(rows) // piece for rows in authors], 1, max(_COHORT // len(authors), 1))
        rows = [
            window(part, piece, rng)
            for rows, count in zip(authors, members, strict=True)
            for part in np.array_split(rows, count)
        ]
        cohort, styles = start._unit(start._deviations(chunks, rows)), start._styles(chunks, rows)
        return replace(start, cohort=cohort, cohort_styles=styles, members=members)

    def _centred(
        self, chunks: ChunkFeatures, authors: Sequence[Indices], samples: int, rng: np.random.Generator
    ) -> Background:
        """With the mean, the scales and the authors' offsets, from pieces of all sizes."""
        each = max(samples // len(authors), 4)
        sizes = np.rint(np.linspace(1, self.piece[0] ** 0.5, each) ** 2).astype(int)
        vectors, tokens = self._pieces(chunks, [window(rows, n, rng) for rows in authors for n in sizes])
        fitted = replace(self, sizes=np.log(np.quantile(tokens, [0, 1])))
        basis = fitted._basis(tokens)
        inverse = np.linalg.pinv(basis, 1e-3)
        means = inverse @ vectors
        vectors -= basis @ means
        spread = vectors.std(0)
        floors = [_FLOOR * view.sum() / max(np.count_nonzero(view), 1) for view in self._split(spread)]
        scales = (spread + np.repeat(floors, np.diff(self.edges)) + _TINY) ** -0.5
        fitted = replace(fitted, means=means, scales=scales.astype(np.float32))
        by_author = fitted._scaled(vectors).reshape(len(authors), each, -1)
        within = (by_author - by_author.mean(1, keepdims=True)).reshape(vectors.shape)
        within *= np.sqrt(tokens, dtype=np.float32)[:, None]
        fitted = replace(
            fitted, nuisances=np.hstack([principal_axes(view, _NUISANCES) for view in self._split(within)])
        )
        by_author = fitted._projected(by_author.reshape(vectors.shape)).reshape(by_author.shape)
        offsets = by_author.mean(1)
        offsets -= offsets.mean(0)
        shown = [
            np.einsum("apf,af->ap", view, offset).ravel() / (_dots(offset, offset).mean() + _TINY)
            for view, offset in zip(self._split(by_author), self._split(offsets), strict=True)
        ]
        return replace(fitted, offsets=offsets, gains=(inverse @ np.column_stack(shown)).astype(float))

    @property
    def authors(self) -> int:
        return len(self.offsets)

    @property
    def used(self) -> NDArray[np.bool_]:
        """Which of the `VIEWS` have any features."""
        return np.diff(self.edges) > 0

    @cached_property
    def is_grouped(self) -> bool:
        """Whether the authors fall into groups, as those of several kinds of writing do."""
        cosines = [gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()) + _TINY) for gram in self._grams]
        pairs = np.mean(cosines, 0, where=self.used[:, None, None])[np.triu_indices(self.authors, 1)]
        return bool(np.quantile(pairs, 0.97) + 1 / (self.authors - 1) > _GROUPED)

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
        squares = _means(np.column_stack([_dots(view, view) for view in self._split(vectors)]), of_block)
        vectors = _means(vectors, of_block)
        starts = np.cumsum(self.members) - self.members
        views = list(zip(*map(self._split, (vectors, self.offsets, self.cohort)), strict=True))
        shares = [np.bincount(chunks.texts[rows] - chunks.texts[rows].min()) / len(rows) for rows in sides]
        tokens = np.array([chunks.tokens[rows].sum() for rows in sides]).clip(1)
        styles = _means(self._styles(chunks, blocks), of_block)
        heads = styles[:, :-1] @ self.cohort_styles[:, :-1].T + styles[:, -1:] + self.cohort_styles[:, -1]
        return Sides(
            vectors,
            np.hstack([_trimmed(view) for view in self._split(vectors)]),
            squares,
            towards=np.stack([view @ offsets.T for view, offsets, _ in views], 1),
            cohort=np.stack([np.add.reduceat((view @ rows.T) ** 2, starts, 1) for view, _, rows in views], 1),
            gains=self._basis(tokens / np.bincount(of_block[of_piece])) @ self.gains,
            styles=styles,
            cohort_styles=np.add.reduceat(np.stack([heads, heads**2], 1), starts, 2),
            tokens=tokens / np.bincount(of_block),
            several=np.array([1 - share @ share for share in shares]),
        )

    def scores(
        self, first: Sides, second: Sides, rows: tuple[Indices, Indices], left_out: NDArray[np.bool_]
    ) -> Scores:
        """Of the pairs that `rows` picks. `left_out` is (pairs, authors)."""
        products = self._products(first.vectors, second.vectors, *rows)
        # To leave authors out of the mean moves both sides by a share of those authors' offsets.
        shares = (left_out / np.maximum(self.authors - left_out.sum(1), 1)[:, None]).astype(np.float32)
        shift = np.column_stack([_dots(shares @ gram, shares) for gram in self._grams])
        kept, both = (~left_out).astype(np.float32), list(zip((first, second), rows, strict=True))
        towards = np.stack([np.einsum("pva,pa->pv", side.towards[at], shares) for side, at in both], 1)
        spreads = np.stack([np.einsum("pva,pa->pv", side.cohort[at], kept) for side, at in both], 1)
        plain = np.stack([side.squares[at] for side, at in both], 1) + _TINY
        gains, cohort = np.stack([side.gains[at] for side, at in both], 1), (kept @ self.members).clip(1)
        squares = np.maximum(plain + 2 * gains * towards + gains**2 * shift[:, None], _TINY)
        products = products + (gains[:, ::-1] * towards).sum(1) + gains.prod(1) * shift
        cohort_scale = (1 / np.sqrt(spreads / plain / cohort[:, None, None]).clip(1e-3)).mean(1)
        # The longer side shows better which features are far out.
        tokens = np.column_stack([side.tokens[at] for side, at in both])
        trimmed = (
            tokens[:, :1] * self._products(first.trimmed, second.vectors, *rows)
            + tokens[:, 1:] * self._products(first.vectors, second.trimmed, *rows)
        ) / (tokens.sum(1, keepdims=True) * np.sqrt(plain.prod(1)))

        here, there = (side.styles[at] for side, at in both)
        head = _dots(here[:, :-1], there[:, :-1]) + here[:, -1] + there[:, -1]
        moments = [np.einsum("pma,pa->mp", side.cohort_styles[at], kept) / cohort for side, at in both]
        head = np.mean(
            [(head - mean) / np.sqrt((square - mean**2).clip(1e-6)) for mean, square in moments], 0
        )
        return Scores(
            np.column_stack([products / np.sqrt(squares.prod(1)) * cohort_scale, head]),
            (trimmed * cohort_scale)[:, 1:].mean(1),
            squares.sum(1) - 2 * products,
            squares,
            tokens,
            np.column_stack([side.several[at] for side, at in both]),
            np.zeros(len(tokens)),
            np.full(len(tokens), np.inf),
        )

    def author_scores(self, sides: Sides) -> Scores:
        """Each side against each author in turn, whose offset stands for known texts. For raw ratios only."""
        squares = np.array([gram.diagonal() for gram in self._grams]) + _TINY
        others = (sides.cohort.sum(2, keepdims=True) - sides.cohort).clip(0) / (
            len(self.cohort) - self.members
        )
        along = (sides.towards + squares / (self.authors - 1)) / np.sqrt(squares)
        normalised = (along / np.sqrt(others + _TINY)).swapaxes(1, 2).reshape(-1, len(VIEWS)).astype(float)
        size = len(normalised)
        return Scores(
            normalised[:, [*range(len(VIEWS)), 0]],
            np.zeros(size),
            np.zeros((size, len(VIEWS))),
            np.zeros((size, 2, len(VIEWS))),
            np.column_stack([np.repeat(sides.tokens, self.authors), np.full(size, np.exp(self.sizes[1]))]),
            np.column_stack([np.repeat(sides.several, self.authors), np.full(size, 0.5)]),
            np.zeros(size),
            np.full(size, np.inf),
        )

    @cached_property
    def _places(self) -> NDArray[np.int32]:
        places = np.zeros(len(COUNTED_VIEWS) << VIEW_BITS, np.int32)
        places[self.columns] = 1 + np.arange(len(self.columns))
        return places

    @cached_property
    def _grams(self) -> list[Floats]:
        return [view @ view.T for view in self._split(self.offsets)]

    def _products(self, first: Floats, second: Floats, rows: Indices, columns: Indices) -> Floats:
        """(pairs, `VIEWS`)"""
        views = zip(self._split(first), self._split(second), strict=True)
        if len(rows) > 2 * max(len(first), len(second)):
            return np.column_stack([(here @ there.T)[rows, columns] for here, there in views])
        return np.column_stack([_dots(here[rows], there[columns]) for here, there in views])

    def _split(self, vectors: NDArray[Any]) -> list[NDArray[Any]]:
        return [vectors[..., start:stop] for start, stop in pairwise(self.edges)]

    def _unit(self, vectors: Floats) -> Floats:
        for view in self._split(vectors):
            view /= np.sqrt(_dots(view, view) + _TINY)[:, None]
        return vectors

    def _basis(self, tokens: Doubles) -> Floats:
        sizes = np.log(tokens).clip(*self.sizes) - self.sizes.mean()
        return np.column_stack([np.ones(len(sizes)), sizes, sizes**2]).astype(np.float32)

    def _pieces(self, chunks: ChunkFeatures, pieces: Sequence[Indices]) -> tuple[Floats, Doubles]:
        adding = chunks.adding(pieces)
        counts, width = adding @ chunks.counts, chunks.encodings.shape[1]
        roots = (
            np.sqrt(counts.data) * self.shared[width:].take(counts.indices),
            counts.indices + width,
            counts.indptr,
        )
        vectors = csr_array(roots, (len(pieces), self.edges[-1])).toarray()
        vectors[:, :width] = adding @ chunks.encodings
        return self._unit(vectors), np.maximum(adding @ chunks.tokens, 1.0)

    def _styles(self, chunks: ChunkFeatures, groups: Sequence[Indices]) -> Floats:
        if self.head is None:
            return np.zeros((len(groups), 1), np.float32)
        adding = chunks.adding(groups)
        return np.column_stack(self.head.apply(adding @ chunks.encodings, adding @ chunks.tokens))

    def _deviations(self, chunks: ChunkFeatures, pieces: Sequence[Indices]) -> Floats:
        vectors, tokens = self._pieces(chunks, pieces)
        vectors -= self._basis(tokens) @ self.means
        return self._projected(self._scaled(vectors))

    def _projected(self, vectors: Floats) -> Floats:
        for view, axes in zip(self._split(vectors), self._split(self.nuisances), strict=True):
            view -= (view @ axes.T) @ axes
        return vectors

    def _scaled(self, deviations: Floats) -> Floats:
        limits = _WINSORISED / self.scales**2
        deviations.clip(-limits, limits, out=deviations)
        deviations *= self.scales
        return deviations


def window(rows: Indices, size: int, rng: np.random.Generator) -> Indices:
    """So many neighbouring rows, or all."""
    start = int(rng.random() * (max(len(rows) - size, 0) + 1))
    return rows[start : start + size]


def _trimmed(vectors: Floats) -> Floats:
    sizes, kept = np.abs(vectors), int((1 - _TRIMMED) * vectors.shape[1])
    return vectors * (sizes < np.partition(sizes, kept, 1)[:, [kept]]) if kept else vectors


def _users(chunks: ChunkFeatures, authors: Sequence[Indices]) -> NDArray[np.int32]:
    counts, users = chunks.counts, np.zeros(chunks.counts.shape[1], np.int32)
    for rows in authors:
        users[counts.indices[counts.indptr[rows[0]] : counts.indptr[rows[-1] + 1]]] += 1
    return users


def _shared_columns(chunks: ChunkFeatures) -> Indices:
    authors = chunks.by_passage()
    users = _users(chunks, authors)
    shared = np.flatnonzero(users >= max(_USED_BY * len(authors), _LEAST_USERS))
    views = [shared[shared >> VIEW_BITS == view] for view in range(len(COUNTED_VIEWS))]
    commonest = (
        view[np.argsort(-users[view], kind="stable")[:most]]
        for view, most in zip(views, _WIDTHS, strict=True)
    )
    return np.sort(np.concatenate(list(commonest)))


def _divided(sides: Sequence[Indices], most: int) -> tuple[list[Indices], Indices]:
    """Each in equal parts of at most so many rows, and whose each part is."""
    parts = [[rows] if len(rows) <= most else np.array_split(rows, -(-len(rows) // most)) for rows in sides]
    return [part for rows in parts for part in rows], np.repeat(np.arange(len(sides)), list(map(len, parts)))


def _means(rows: Floats, owners: Indices) -> Floats:
    if len(owners) == owners[-1] + 1:
        return rows
    shares = (1 / np.bincount(owners)[owners]).astype(np.float32)
    return csr_array((shares, (owners, np.arange(len(owners))))) @ rows


def _dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
