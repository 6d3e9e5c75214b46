"""Score every candidate for a text, by ridge regression on the known texts, and say which words decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.array_types import Doubles, Floats
from samehand.features.extractor import FeatureExtractor
from samehand.features.vectors import unit
from samehand.progress import Progress
from samehand.tasks.attribution.candidates import PIECE, Candidates
from samehand.tasks.attribution.result import DecidingHabit
from samehand.tasks.attribution.ridge import Ridge
from samehand.tasks.texts import pieces
from samehand.tasks.vectors import FeatureCounter, FeatureCounts, Tfidf, Views
from samehand.verifier.calibration import LENGTHS

# Each view's weight in the kernel. Chosen on forum posts, articles, speeches, blogs and news.
_STYLE = {"patterns": 2.5}
_CONTENT = {"tokens": 3.0, "token pairs": 2.0, "3 characters": 3.0, "4 characters": 1.0}
_ENCODER = 0.3, 0.2  # likewise, with each of those
_DENSE = 30  # a feature in one piece of so many is multiplied as part of a dense block
_SHOWN = 6


@dataclass(frozen=True)
class PieceCounts:
    """Texts, counted piece by piece."""

    counts: FeatureCounts
    owners: NDArray[np.intp]  # each piece's text
    sums: csr_array  # adds up each text's pieces

    @classmethod
    def of(cls, texts: Sequence[str], counter: FeatureCounter, progress: Progress) -> PieceCounts:
        cut = [pieces(text, PIECE) for text in texts]
        owners = np.repeat(np.arange(len(cut)), list(map(len, cut)))
        sums = csr_array((np.ones(len(owners), np.float32), (owners, np.arange(len(owners)))))
        return cls(counter.count([[piece] for parts in cut for piece in parts], progress), owners, sums)

    @property
    def words(self) -> NDArray[np.int64]:
        return np.bincount(self.owners, self.counts.words).astype(np.int64)

    def by_text(self, scores: Doubles) -> Doubles:
        """The mean of each text's pieces. A cosine's signal grows with the root of the length."""
        weights = np.sqrt(self.words.clip(1, LENGTHS[-1]) / LENGTHS[-1]) / np.bincount(self.owners)
        return weights[:, None] * (self.sums @ scores)


@dataclass(frozen=True)
class Ranking:
    """One row a text, one column a candidate."""

    scores: Doubles
    style: Doubles  # the same, with no name, rare word or topic word
    stranger_z: Doubles  # the best style score, against those of known pieces whose author is left out
    pieces: PieceCounts


class Ranker:
    """Without `content` it sees style alone."""

    def __init__(
        self, known: Candidates, extractor: FeatureExtractor, english: bool, content: bool, progress: Progress
    ) -> None:
        self._counter = FeatureCounter.fit(known.texts, extractor, english=english, verbatim=True)
        self._progress, self._known = progress, PieceCounts.of(known.texts, self._counter, progress)
        counts, self._authors = self._known.counts, known.authors[self._known.owners]
        weights = _STYLE | _CONTENT if content else _STYLE
        self._tfidf = Tfidf.fit(counts.views, weights, weights if content else ())
        self._vectors = self._tfidf.transform(counts.views)
        progress("Learning the candidates", 0, 1)
        works = known.works[self._known.owners]
        self._ridges = [Ridge.fit(kernel, self._authors, works) for kernel in self._kernels(counts)]
        self.left_out = self._known.by_text(self._ridges[-1].left_out)
        absent, shares = self._ridges[0].absent, 1 / np.bincount(self._authors)[self._authors]
        mean = np.average(absent, weights=shares)
        self._strangers = mean, np.average((absent - mean) ** 2, weights=shares) ** 0.5 + 1e-6
        progress("Learning the candidates", 1, 1)

    def rank(self, texts: Sequence[str]) -> Ranking:
        counted = PieceCounts.of(texts, self._counter, self._progress)
        kernels = zip(self._ridges, self._kernels(counted.counts), strict=True)
        ridge_scores = [ridge.scores(kernel) for ridge, kernel in kernels]
        scores = list(map(counted.by_text, ridge_scores))
        mean, spread = self._strangers
        means = counted.sums @ ridge_scores[0] / np.bincount(counted.owners)[:, None]
        return Ranking(scores[-1], scores[0], (means.max(1) - mean) / spread, counted)

    def habits(self, ranking: Ranking, rivals: NDArray[np.intp]) -> Iterator[tuple[DecidingHabit, ...]]:
        """For each text, the frequent words and marks that most favour `rivals[:, 0]` over `rivals[:, 1]`.

        They are ordered by the log likelihood ratio of the text's count, under each one's Poisson rate.
        """
        columns, spellings = self._tokens(habits=True)
        members = csr_array(np.eye(self._authors.max() + 1, dtype=np.float32)[self._authors].T)
        known = (members @ self._known.counts.views["tokens"][:, columns]).toarray()
        totals = np.maximum(members @ self._known.counts.words, 1)[:, None]
        asked = (ranking.pieces.sums @ ranking.pieces.counts.views["tokens"][:, columns]).toarray()
        for uses, words, pair in zip(asked, ranking.pieces.words.clip(1), rivals, strict=True):
            rates = 1000 * np.vstack([uses / words, known[pair] / totals[pair]])
            first, second = (known[pair] + 1) / totals[pair]
            llr = uses * np.log(first / second) - words * (first - second)
            # Only what a reader can check: the text's rate is nearer the one candidate's than the other's.
            llr *= np.abs(rates[0] - rates[1]) < np.abs(rates[0] - rates[2])
            yield tuple(DecidingHabit(spellings[at], *rates[:, at].round(1).tolist()) for at in _largest(llr))

    def topic_words(self, ranking: Ranking, rivals: NDArray[np.intp]) -> Iterator[tuple[str, ...]]:
        """Likewise, the names and rare words that add most to the difference of the two scores."""
        columns, spellings = self._tokens(habits=False)
        known, duals = self._vectors["tokens"][:, columns], self._ridges[-1].duals
        asked = ranking.pieces.sums @ ranking.pieces.counts.views["tokens"][:, columns]
        for row, (first, second) in enumerate(rivals):
            used = asked.indices[slice(*asked.indptr[row : row + 2])] if first != second else []
            weights = known[:, used].T @ (duals[:, first] - duals[:, second]) if len(used) else np.zeros(0)
            yield tuple(spellings[used[at]] for at in _largest(weights))

    def _tokens(self, *, habits: bool) -> tuple[list[int], list[str]]:
        spellings = self._known.counts.spellings
        columns = [column for column, (_, is_habit) in spellings.items() if is_habit == habits]
        return columns, [spellings[column][0] for column in columns]

    def _kernels(self, counts: FeatureCounts) -> list[Floats]:
        """Against the known pieces: by style alone, and then with content if that is used."""
        known = self._known.counts
        vectors = self._vectors if counts is known else self._tfidf.transform(counts.views)
        here, there = (unit(side.styles - known.styles.mean(0)) for side in (counts, known))
        parts = zip((_STYLE, _CONTENT)[: len(vectors)], _ENCODER, strict=False)
        return list(
            accumulate(_kernel(vectors, self._vectors, [*views]) + w * here @ there.T for views, w in parts)
        )


def _kernel(first: Views, second: Views, names: Sequence[str]) -> Floats:
    total = np.zeros((first[names[0]].shape[0], second[names[0]].shape[0]), np.float32)
    for here, there in ((first[name], second[name]) for name in names):
        columns, rows = np.unique(there.indices, return_counts=True)
        common = rows * _DENSE > max(there.shape[0], 300)
        total += (here[:, columns[~common]] @ there[:, columns[~common]].T).toarray()
        for block in np.array_split(columns[common], 1 + common.sum() // 4000):
            dense = there[:, block].toarray()
            total += (dense if here is there else here[:, block].toarray()) @ dense.T
    return total


def _largest(values: Doubles) -> list[int]:
    return [at for at in np.argsort(-values, kind="stable")[:_SHOWN].tolist() if values[at] > 0]
