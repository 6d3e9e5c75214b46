"""The candidates of one attribution, and what their known texts teach."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.features.extractor import FeatureExtractor
from samehand.progress import Progress
from samehand.tasks.attribution.result import DecidingHabit
from samehand.tasks.attribution.ridge import Ridge
from samehand.tasks.features import CONTENT, STYLE, Counts, Space, count, likeness
from samehand.tasks.texts import evenly, pieces
from samehand.verifier.calibration import LENGTHS, Doubles

PIECE = 800  # words; a longer text is the mean of its pieces
MOST_PIECES = 6000  # of all candidates: the fit takes their cube in time, and 1 GB
_SHOWN = 6


@dataclass(frozen=True)
class Known:
    """One row a known text. Texts of one work are left out together."""

    names: list[str]  # of the candidates
    texts: list[str]
    authors: NDArray[np.intp]
    works: NDArray[np.intp]
    unread: float  # the share of the text that there was no room for

    @classmethod
    def of(cls, texts: Sequence[str], authors: Sequence[str], works: Sequence[str]) -> Known:
        """The candidates with the most text are thinned evenly, until all fit in `MOST_PIECES`."""
        names, labels = np.unique(np.array(authors, object), return_inverse=True)
        cut = [
            [
                (row, part)
                for row in np.flatnonzero(labels == own).tolist()
                for part in pieces(texts[row], PIECE)
            ]
            for own in range(len(names))
        ]
        sizes = np.array(list(map(len, cut)))
        most = next((n for n in range(sizes.max(), 1, -1) if np.minimum(sizes, n).sum() <= MOST_PIECES), 1)
        kept: dict[int, str] = {}
        for row, part in (own[at] for own in cut for at in evenly(len(own), most)):
            kept[row] = kept.get(row, "") + part
        groups = np.unique([f"{labels[row]} {works[row]}" for row in kept], return_inverse=True)[1]
        unread = 1 - np.minimum(sizes, most).sum() / sizes.sum()
        return cls(names.tolist(), list(kept.values()), labels[list(kept)], groups, float(unread))

    @cached_property
    def testable(self) -> NDArray[np.bool_]:
        """The texts whose author has another work to be known by."""
        owners = self.authors[np.unique(self.works, return_index=True)[1]]
        return np.bincount(owners)[self.authors] > 1

    def by(self, author: int, without: int = -1) -> list[str]:
        return [self.texts[row] for row in np.flatnonzero((self.authors == author) & (self.works != without))]


@dataclass(frozen=True)
class Scored:
    """One row a text, one column a candidate."""

    scores: Doubles
    style: Doubles  # the same, with no name, rare word or topic word
    words: NDArray[np.int64]


class Pieces:
    """Texts, counted piece by piece."""

    def __init__(
        self,
        texts: Sequence[str],
        extractor: FeatureExtractor,
        english: bool,
        content: bool,
        progress: Progress,
    ) -> None:
        cut = [pieces(text, PIECE) for text in texts]
        parts = [part for own in cut for part in own]
        self.owners = np.repeat(np.arange(len(cut)), list(map(len, cut)))
        self.counts: Counts = count(parts, extractor, english=english, content=content, progress=progress)
        self.words = np.bincount(self.owners, self.counts.words).astype(np.int64)
        self.sums = csr_array((np.ones(len(parts), np.float32), (self.owners, np.arange(len(parts)))))
        self.means = csr_array(self.sums / self.sums.sum(1)[:, None])

    def scored(self, scores: Doubles, style: Doubles) -> Scored:
        weights = reach(self.words)[:, None]
        return Scored(weights * (self.means @ scores), weights * (self.means @ style), self.words)


def reach(words: NDArray[np.int64]) -> Doubles:
    """A cosine's signal grows with the root of the length while its noise stays, and so does its weight."""
    return np.sqrt(np.clip(words, 1, LENGTHS[-1]) / LENGTHS[-1])


class Separator:
    """Learns what tells the candidates apart. Without `content` it sees style alone."""

    def __init__(
        self, known: Known, extractor: FeatureExtractor, *, english: bool, content: bool, progress: Progress
    ) -> None:
        self._names, self._reader = known.names, (extractor, english, content, progress)
        self._known = own = Pieces(known.texts, *self._reader)
        self._space = Space.of(own.counts)
        self._vectors = self._space.vectors(own.counts)
        self._authors = known.authors[own.owners]
        progress("Learning the candidates", 0, 1)
        kernels = self._kernels(self._vectors)
        self._ridges = [Ridge.fit(kernel, self._authors, known.works[own.owners]) for kernel in kernels]
        self.left_out = own.scored(self._ridges[-1].left_out, self._ridges[0].left_out)
        progress("Learning the candidates", 1, 1)

    def read(self, texts: Sequence[str]) -> Questioned:
        counted = Pieces(texts, *self._reader)
        vectors = self._space.vectors(counted.counts)
        scores = [
            ridge.scores(kernel) for ridge, kernel in zip(self._ridges, self._kernels(vectors), strict=True)
        ]
        return Questioned(counted, vectors, counted.scored(scores[-1], scores[0]))

    def habits(self, texts: Questioned, rivals: NDArray[np.intp]) -> Iterator[tuple[DecidingHabit, ...]]:
        """For each text, the small words and marks that most favour `rivals[:, 0]` over `rivals[:, 1]`."""
        columns, spellings = self._space.columns["habits"], self._known.counts.spellings["habits"]
        members = csr_array(np.eye(len(self._names), dtype=np.float32)[self._authors].T)
        usual = (members @ self._known.counts.families["habits"][:, columns]).toarray()
        usual *= 1000 / np.maximum(members @ self._known.counts.words, 1)[:, None]
        uses = texts.pieces.sums @ texts.pieces.counts.families["habits"][:, columns]
        centre = self._vectors["habits"].mean(0)
        for row, ((first, second), pull) in enumerate(
            zip(rivals, self._pulls("habits", texts, rivals, centre), strict=True)
        ):
            rates = _dense_row(uses, row) * 1000 / max(texts.scored.words[row], 1)
            # Only what a reader can check: the text's rate is nearer the one candidate's than the other's.
            pull *= np.abs(rates - usual[first]) < np.abs(rates - usual[second])
            yield tuple(
                DecidingHabit(
                    spellings[columns[at]],
                    *(round(float(r[at]), 1) for r in (rates, usual[first], usual[second])),
                )
                for at in _strongest(pull, columns, spellings)
            )

    def topic_words(self, texts: Questioned, rivals: NDArray[np.intp]) -> Iterator[tuple[str, ...]]:
        """Likewise, the names, rare words and topic words."""
        columns, spellings = self._space.columns["words"], self._known.counts.spellings["words"]
        for pull in self._pulls("words", texts, rivals, 0.0):
            yield tuple(spellings[columns[at]] for at in _strongest(pull, columns, spellings))

    def _pulls(
        self, family: str, texts: Questioned, rivals: NDArray[np.intp], centre: Doubles | float
    ) -> Iterator[Doubles]:
        weights = np.ascontiguousarray((self._vectors[family].T @ self._ridges[-1].duals).T)
        vectors = texts.pieces.means @ texts.vectors[family]
        for row, (first, second) in enumerate(rivals):
            yield (_dense_row(vectors, row) - centre) * (weights[first] - weights[second])

    def _kernels(self, vectors: dict[str, csr_array]) -> list[NDArray[np.float32]]:
        """Style alone, then with content if that was counted."""
        style = likeness(vectors, self._vectors, STYLE)
        return [style, style + likeness(vectors, self._vectors, CONTENT)] if "words" in vectors else [style]


@dataclass(frozen=True)
class Questioned:
    pieces: Pieces
    vectors: dict[str, csr_array]
    scored: Scored


def _dense_row(table: csr_array, row: int) -> Doubles:
    dense, cells = np.zeros(table.shape[1]), slice(*table.indptr[row : row + 2])
    dense[table.indices[cells]] = table.data[cells]
    return dense


def _strongest(pull: Doubles, columns: NDArray[np.intp], spellings: dict[int, str]) -> list[int]:
    helping = np.flatnonzero(pull > 0)
    order = helping[np.argsort(-pull[helping])[: 10 * _SHOWN]]
    return [at for at in order if columns[at] in spellings][:_SHOWN]
