"""A collection's texts as TF-IDF vectors, over the features that a reference population uses."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from samehand.array_types import Floats, Indices
from samehand.features.batch import TokenizedBatch
from samehand.features.chunk_features import COUNTED_VIEWS, VIEW_BITS, ChunkFeatures, FrequentWords
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.any_language import Keys, Outline
from samehand.features.sparse import count_rows, over_rows
from samehand.progress import Progress, silent
from samehand.text.tokens import code_points, run_hashes, scramble
from samehand.threads import in_batches

Views = dict[str, csr_array]  # for each kind of feature, one row a passage

_VERBATIM_BITS = 21


@dataclass(frozen=True)
class FeatureCounts:
    """One row a passage."""

    views: Views
    styles: Floats  # the encoder's vectors; no columns if it was not used
    words: NDArray[np.int64]
    # For the columns of the view "tokens": the spelling, and whether it is a frequent word or a mark.
    spellings: dict[int, tuple[str, bool]] = field(repr=False)


@dataclass(frozen=True)
class FeatureCounter:
    """Counts the `COUNTED_VIEWS`. With `verbatim`, also words and characters as typed, names included."""

    extractor: FeatureExtractor
    frequent: FrequentWords
    encode: bool
    verbatim: bool

    @classmethod
    def fit(
        cls, texts: Sequence[str], extractor: FeatureExtractor, english: bool = False, verbatim: bool = False
    ) -> FeatureCounter:
        """With `english`, the encoder is used, and no topic word can be among the frequent words."""

        def outline(batch: list[str]) -> Outline:
            lexicon = extractor.lexicon
            whole = Outline.of(TokenizedBatch.of([[text] for text in batch], lexicon))
            is_topic = english & lexicon.is_placeholder[lexicon.habits[lexicon.read(whole.tokens)[0]]]
            return replace(whole, kept=whole.kept & ~is_topic)

        return cls(extractor, FrequentWords.of(list(in_batches(outline, texts, len))), english, verbatim)

    def count(self, passages: Sequence[Sequence[str]], progress: Progress = silent) -> FeatureCounts:
        """A passage is one or more texts."""
        parts, done = [], 0
        for part in in_batches(self._count, passages, lambda texts: sum(map(len, texts))):
            parts.append(part)
            progress("Reading texts", done := done + len(part.words), len(passages))
        return FeatureCounts(
            {name: vstack([part.views[name] for part in parts], "csr") for name in parts[0].views},
            np.concatenate([part.styles for part in parts]),
            np.concatenate([part.words for part in parts]),
            {column: spelling for part in parts for column, spelling in part.spellings.items()},
        )

    def _count(self, passages: list[Sequence[str]]) -> FeatureCounts:
        batch = TokenizedBatch.of(passages, self.extractor.lexicon)
        outline = Outline.of(batch)
        chunks = ChunkFeatures.of(batch, outline, self.frequent, self.extractor if self.encode else None)
        adding, styles = chunks.adding(chunks.by_passage()), np.zeros((len(passages), 0), np.float32)
        if self.encode:
            styles = self.extractor.head.apply(adding @ chunks.encodings, adding @ chunks.tokens)[0]
        # In place of `adding @ chunks.counts`, which takes time for every one of the columns.
        cells = chunks.counts.data, chunks.counts.indices, chunks.counts.indptr[adding.indptr]
        counts = csr_array(cells, (len(passages), chunks.counts.shape[1]))
        counts.sum_duplicates()
        views = {
            name: counts[:, view << VIEW_BITS : view + 1 << VIEW_BITS]
            for view, name in enumerate(COUNTED_VIEWS)
        }
        spellings = {}
        for name, (keys, rows) in _verbatim_runs(outline) if self.verbatim else ():
            columns = (scramble(keys) >> np.uint64(64 - _VERBATIM_BITS)).astype(np.intp)
            views[name] = count_rows(rows, columns, (len(passages), 2**_VERBATIM_BITS))
            if name == "tokens":
                spellings = self._spellings(outline, columns)
        return FeatureCounts(views, styles, outline.count(outline.tokens.is_word), spellings)

    def _spellings(self, outline: Outline, columns: Indices) -> dict[int, tuple[str, bool]]:
        distinct, firsts = np.unique(columns, return_index=True)
        places = np.flatnonzero(outline.kept)[firsts]
        is_habit = outline.is_mark[places] | np.isin(outline.tokens.hashes[places], self.frequent.hashes)
        rows = zip(map(outline.tokens.spelling, places), is_habit.tolist(), strict=True)
        return dict(zip(distinct.tolist(), rows, strict=True))


@dataclass(frozen=True)
class Tfidf:
    """Each view becomes a unit vector, scaled so that a product of two rows weighs the views as asked."""

    weights: Mapping[str, float]
    idf: dict[str, Floats]
    binary: Container[str]  # the views that keep only whether a feature occurs; the rest, its root count

    @classmethod
    def fit(cls, views: Views, weights: Mapping[str, float], binary: Container[str] = ()) -> Tfidf:
        idf = {}
        for name in weights:
            size, width = views[name].shape
            by_frequency = 1 + np.log((size + 1) / np.arange(1, size + 2), dtype=np.float32)
            idf[name] = by_frequency.take(np.bincount(views[name].indices, minlength=width))
        return cls(weights, idf, binary)

    def transform(self, views: Views) -> Views:
        vectors = {}
        for name, weight in self.weights.items():
            counts = views[name]
            values = (1 if name in self.binary else np.sqrt(counts.data)) * self.idf[name].take(
                counts.indices
            )
            lengths = np.sqrt(over_rows(np.add, values**2, counts.indptr) / weight + 1e-12)
            values /= np.repeat(lengths, np.diff(counts.indptr))
            vectors[name] = csr_array((values, counts.indices, counts.indptr), counts.shape)
        return vectors


def _verbatim_runs(outline: Outline) -> Iterator[tuple[str, tuple[Keys, Indices]]]:
    """Each view's name, with the hash and the passage of every use of a feature."""
    tokens = outline.tokens
    yield "tokens", outline.runs(tokens.hashes + tokens.shapes, 1)
    yield "token pairs", outline.runs(tokens.hashes, 2)
    points = code_points(tokens.text).astype(np.uint64)
    owners = np.repeat(np.append(-1, outline.owners), np.diff(tokens.starts, prepend=0, append=len(points)))
    for length in 3, 4:
        keys = run_hashes(points, length)
        firsts = owners[: len(keys)]
        inside = (firsts == owners[length - 1 :]) & (firsts >= 0)
        yield f"{length} characters", (keys[inside], firsts[inside])
