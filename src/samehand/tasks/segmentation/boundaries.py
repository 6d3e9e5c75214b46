"""How much the two sides of each paragraph break differ, against the rest of the document."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from samehand.array_types import Doubles
from samehand.features.multilingual.identification import ENGLISH
from samehand.features.sparse import count_rows
from samehand.progress import Progress, silent
from samehand.tasks.ratios import StyleRatios, style_ratios
from samehand.tasks.segmentation.paragraphs import narration
from samehand.tasks.texts import CHARACTERS, languages_of, main_language, pieces
from samehand.tasks.vectors import FeatureCounter, Tfidf
from samehand.text import Shape, normalise, tokenise
from samehand.verifier.model import Model

Places = NDArray[np.intp]
Windows = NDArray[np.intp]  # rows of three boundaries: the start of the text before, the place, and the end

WIDE, NEAR, NEXT = 1500, 200, 30  # the words on each side that are compared
_MEASURES = "patterns", "encoder", "dialogue", "cohesion", "names"
FEATURES = (
    *(f"{reach} {measure}" for reach in ("wide", "near", "next") for measure in _MEASURES),
    "length",
    "length squared",
)
_SHRINKAGE = 50  # words on each side, as which the document's mean similarity counts
_BLOCK = 300  # breaks whose similarities are worked out together


class Boundaries:
    """Boundary `i` is the start of paragraph `i`. No window reaches past the stretch that is asked about."""

    def __init__(self, paragraphs: Sequence[str], model: Model, progress: Progress = silent) -> None:
        self.paragraphs, self.model = [normalise(paragraph) for paragraph in paragraphs], model
        self.languages = languages_of(pieces(" ".join(self.paragraphs), 300), model.extractor)
        tokens = tokenise(self.paragraphs)
        words = np.flatnonzero(tokens.is_word)
        self.starts = np.searchsorted(words, tokens.bounds)  # the words before each boundary
        self._characters = np.cumsum([(0, 0), *((len(p), len(narration(p))) for p in self.paragraphs)], 0)
        kinds, columns = np.unique(tokens.hashes[words], return_inverse=True)
        self._uses = count_rows(tokens.owners[words], columns, (len(paragraphs), len(kinds)))
        small = tokens.shapes[words] == Shape.LOWER
        inside = tokens.is_word[words - 1] & (tokens.ends - tokens.starts > 2)[words]
        self._is_name = (np.bincount(columns, small) == 0) & (np.bincount(columns, inside) > 0)
        self._cohesion = cache(self._cohesion_of)

        english = main_language(self.languages) == ENGLISH
        counter = FeatureCounter.fit(self.paragraphs, model.extractor, english=english)
        counts = counter.count([[paragraph] for paragraph in self.paragraphs], progress)
        patterns = Tfidf.fit(counts.views, {"patterns": 1}, ["patterns"]).transform(counts.views)["patterns"]
        sizes = np.diff(self.starts).clip(1)
        roots = np.sqrt(sizes)[:, None]
        self._patterns = _Kernel(
            csr_array(patterns[:, np.unique(patterns.indices)] * roots), sizes, _SHRINKAGE
        )
        self._styles = _Kernel(counts.styles * roots, roots[:, 0], _SHRINKAGE**0.5)

    def features(self, first: int, stop: int, places: Places, widest: int = WIDE) -> Doubles:
        """The `FEATURES` of some boundaries inside these paragraphs."""
        columns = []
        for windows in (self.windows(first, stop, places, reach) for reach in (widest, NEAR, NEXT)):
            characters = np.diff(self._characters[windows], axis=1)
            columns += [
                np.subtract(*np.log(self._patterns.means(windows) + 1e-9)),
                np.subtract(*self._styles.means(windows)),
                np.abs(np.diff(characters[..., 1] / characters[..., 0].clip(1)))[:, 0],
                *np.transpose([self._cohesion(*window) for window in windows.tolist()]),
            ]
        sides = np.diff(self.starts[self.windows(first, stop, places, widest)]).clip(1)
        length = np.log(2 / (1 / sides).sum(1) / 400)
        return np.column_stack([*columns, length, length**2])

    def ratios(self, windows: Windows) -> StyleRatios:
        """The verifier's, between the two sides of each window."""
        texts, most = self.paragraphs, int(2 * WIDE * CHARACTERS)
        pairs = [([" ".join(texts[a:b])[-most:]], [" ".join(texts[b:c])[:most]]) for a, b, c in windows]
        return style_ratios(pairs, self.model)

    def windows(self, first: int, stop: int, places: Places, reach: int = WIDE) -> Windows:
        before = np.searchsorted(self.starts, self.starts[places] - reach, "right") - 1
        after = np.searchsorted(self.starts, self.starts[places] + reach)
        return np.column_stack([before.clip(first, places - 1), places, after.clip(places + 1, stop)])

    def _cohesion_of(self, before: int, place: int, after: int) -> tuple[float, float]:
        """Whether seldom used words, and names, recur across the break as often as chance would have them."""
        uses: csr_array = self._uses
        cells = slice(uses.indptr[before], uses.indptr[after])
        kinds, columns, spread = np.unique(uses.indices[cells], return_inverse=True, return_counts=True)
        late = np.bincount(columns[uses.indptr[place] - cells.start :], minlength=len(kinds))
        share = np.clip(late.sum() / max(spread.sum(), 1), 0.01, 0.99)
        expected = (1 - share**spread - (1 - share) ** spread) * (spread > 1)
        both = (late > 0) & (late < spread)
        seldom, names = (spread <= 8) / np.sqrt(spread), self._is_name[kinds]
        return (
            float(np.log((both @ seldom + 2) / (expected @ seldom + 2))),
            float(np.log((np.sum(both & names) + 0.5) / (expected @ names + 0.5))),
        )


class _Kernel:
    """The terms of a kernel change-point statistic (Harchaoui and Cappé 2007). One row a paragraph."""

    def __init__(self, vectors: Any, weights: NDArray[Any], shrinkage: float) -> None:
        self._vectors, self._weights, self._prior = vectors, weights.astype(float), shrinkage**2
        pairs = self._weights.sum() ** 2 - self._weights @ self._weights
        self._mean = max((vectors.sum(0) ** 2).sum() - (vectors**2).sum(), 0) / max(pairs, 1)

    def means(self, windows: Windows) -> Doubles:
        """(2, windows): the mean similarity of two paragraphs on one side, and on opposite sides."""
        parts = []
        for block in np.array_split(windows, -(-len(windows) // _BLOCK)):
            rows = slice(block.min(), block.max())
            gram, weights = self._vectors[rows] @ self._vectors[rows].T, self._weights[rows]
            sums, pairs = (
                _block_sums(table, block - block.min())
                for table in (gram.toarray() if issparse(gram) else gram, np.outer(weights, weights))
            )
            parts.append((sums + self._prior * self._mean) / (pairs + self._prior))
        before, after, across = np.hstack(parts)
        return np.array([(before + after) / 2, across])


def _block_sums(table: Doubles, windows: Windows) -> Doubles:
    """Off the diagonal: the sums within each window's first side, within its second, and across them."""
    np.fill_diagonal(table, 0)
    totals, (a, b, c) = np.pad(table.cumsum(0).cumsum(1), (1, 0)), windows.T
    spans = (a, b, a, b), (b, c, b, c), (a, b, b, c)
    return np.array([totals[q, s] - totals[p, s] - totals[q, r] + totals[p, r] for p, q, r, s in spans])
