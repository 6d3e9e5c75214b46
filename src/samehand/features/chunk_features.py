"""Features of each chunk of a text, in any language. They add up, so any side is a sum of rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from samehand.array_types import Floats, Indices
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.lexicon import Lexicon
from samehand.features.lookup import HashTable
from samehand.features.multilingual.any_language import Outline
from samehand.features.passages import GAP_WIDTH, Passages
from samehand.features.sparse import count_rows
from samehand.text.tokens import scramble

COUNTED_VIEWS = ("words", "patterns", "letters")
VIEW_BITS = 20  # each view's features are hashed to so many bits, above which stands the view's number

_FREQUENT, _COMMONEST = 300, 60  # words that are spelt out in runs of two tokens, and in runs of three
_LETTERS = 4
_REGISTER_AXES = 12  # of 4, 12 and 48, the best at telling the training populations apart


@dataclass(frozen=True)
class FrequentWords:
    """The words that most of a population's writers use most. Names are never among them."""

    hashes: NDArray[np.uint64]  # sorted
    ranks: Indices

    @classmethod
    def of(cls, outlines: Sequence[Outline]) -> FrequentWords:
        """Each passage is one writer. A root of each one's uses keeps one person's subject out."""
        hashes, weights = [], []
        for outline in outlines:
            plain = outline.is_plain & outline.kept
            words, columns = np.unique(outline.tokens.hashes[plain], return_inverse=True)
            uses = count_rows(outline.owners[plain], columns, (outline.size, len(words)))
            hashes.append(words)
            weights.append(np.bincount(uses.indices, uses.data**0.25, len(words)))
        words, columns = np.unique(np.concatenate(hashes), return_inverse=True)
        best = np.argsort(-np.bincount(columns, np.concatenate(weights)).round(3), kind="stable")[:_FREQUENT]
        return cls(words[np.sort(best)], np.argsort(best))

    def rank(self, hashes: NDArray[np.uint64]) -> Indices:
        ranks = np.full(len(hashes), _FREQUENT)
        found, rows = HashTable(self.hashes).find(hashes)
        ranks[found] = self.ranks[rows]
        return ranks


@dataclass(frozen=True)
class ChunkFeatures:
    """One row a chunk, in the order of the passages and of their texts."""

    encodings: Floats  # with no columns outside English
    registers: Floats  # likewise: the sum of its tokens' places among the kinds of writing
    counts: csr_array
    passages: Indices
    texts: Indices
    tokens: Indices
    words: Indices

    @classmethod
    def of(
        cls,
        batch: TokenizedBatch,
        outline: Outline,
        frequent: FrequentWords,
        extractor: FeatureExtractor | None,
    ) -> ChunkFeatures:
        """From a batch with all its marks, and its outline. Without an extractor there are no encodings."""
        chunks, size = batch.chunks, len(batch.chunks)
        ids = chunks.ids[np.arange(len(batch.owners)) + GAP_WIDTH * batch.tokens.owners]
        encodings = registers = np.zeros((size, 0), np.float32)
        if extractor:
            seen = batch.passages.seen_as(extractor.lexicon.styles)
            encodings = extractor.encoder.encode(Passages(seen.symbols, chunks.bounds))
            symbols, kinds = batch.passages.symbols, extractor.registers
            uses = (symbols > 0).astype(np.float32), kinds.columns.take(symbols), chunks.bounds
            registers = csr_array(uses, (size, len(kinds.axes))) @ kinds.axes[:, :_REGISTER_AXES]
        rows, columns = [], []
        for view, runs in enumerate(_runs(replace(outline, owners=ids, size=size), frequent)):
            for keys, owners in runs:
                rows.append(owners)
                columns.append(
                    (scramble(keys) >> np.uint64(64 - VIEW_BITS)).astype(np.intp) | view << VIEW_BITS
                )
        counts = count_rows(
            np.concatenate(rows), np.concatenate(columns), (size, len(COUNTED_VIEWS) << VIEW_BITS)
        )
        tokens, words = (
            np.bincount(ids[batch.kept & kind], minlength=size) for kind in (True, batch.tokens.is_word)
        )
        return cls(encodings, registers, counts, chunks.sides, chunks.texts, tokens, words)

    @classmethod
    def join(cls, parts: Sequence[ChunkFeatures]) -> ChunkFeatures:
        """With the passages and texts numbered on."""

        def joined(name: str, *, numbered: bool = False) -> Indices:
            columns = [getattr(part, name) for part in parts]
            firsts = np.cumsum([0, *(column[-1] + 1 if numbered else 0 for column in columns[:-1])])
            return np.concatenate([column + first for column, first in zip(columns, firsts, strict=True)])

        return cls(
            np.concatenate([part.encodings for part in parts]),
            np.concatenate([part.registers for part in parts]),
            vstack([part.counts for part in parts], "csr"),
            joined("passages", numbered=True),
            joined("texts", numbered=True),
            joined("tokens"),
            joined("words"),
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def by_passage(self) -> list[Indices]:
        return np.split(np.arange(len(self)), np.flatnonzero(np.diff(self.passages)) + 1)

    def adding(self, groups: Sequence[Indices]) -> csr_array:
        """The matrix that sums each group of rows."""
        rows, bounds = np.concatenate(groups), np.cumsum([0, *map(len, groups)])
        return csr_array((np.ones(len(rows), np.float32), rows, bounds), (len(groups), len(self)))

    def with_columns(self, places: NDArray[np.int32], width: int) -> ChunkFeatures:
        """`places` has the new number of each column, counted from 1, or 0 to drop it."""
        columns = places.take(self.counts.indices)
        kept = np.flatnonzero(columns)
        bounds = np.searchsorted(kept, self.counts.indptr).astype(np.int32)
        counts = csr_array((self.counts.data.take(kept), columns.take(kept) - 1, bounds), (len(self), width))
        return replace(self, counts=counts)


def with_all_marks(batch: TokenizedBatch, lexicon: Lexicon) -> TokenizedBatch:
    """A paired batch, with the marks that only one side uses put back.

    A population shows how far such marks vary, and to take them out would make both sides odd alike.
    """
    if not batch.one_sided.any():
        return batch
    symbols = lexicon.read(batch.tokens)[0] * ~(batch.ignored | batch.copied | batch.repeated)
    passages = Passages.of(symbols, batch.tokens.bounds, _first_texts(batch))
    return replace(batch, passages=passages, one_sided=np.zeros_like(batch.one_sided))


def _first_texts(batch: TokenizedBatch) -> Indices:
    bounds = batch.tokens.bounds - np.searchsorted(np.flatnonzero(batch.one_sided), batch.tokens.bounds)
    return np.searchsorted(bounds + GAP_WIDTH * np.arange(len(bounds)), batch.passages.bounds)


def _runs(outline: Outline, frequent: FrequentWords) -> list[list[tuple[NDArray[np.uint64], Indices]]]:
    """For each of the `COUNTED_VIEWS`, the hash and the owner of every use of a feature."""
    tokens, plain = outline.tokens, outline.is_plain
    ranks = frequent.rank(tokens.hashes)
    spelt = plain & (ranks < _FREQUENT)
    masked = outline.seen(spelt) + (tokens.shapes * spelt).astype(np.uint64)
    masked = np.where(outline.is_small & ~spelt, tokens.endings, masked)
    patterns = (masked, 1), (masked, 2), (outline.seen(plain & (ranks < _COMMONEST)), 3)
    return [
        [outline.runs(outline.seen(plain), 1)],
        [outline.runs(keys, length) for keys, length in (*patterns, (outline.seen(outline.is_mark), 4))],
        [outline.letters(_LETTERS)],
    ]
