"""The indexed collection as a population: how alike two passages are, beyond what its texts all share."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from samehand.array_types import Doubles
from samehand.features.extractor import FeatureExtractor
from samehand.tasks.vectors import FeatureCounter, Tfidf, Views

_WEIGHTS = {"patterns": 0.55, "words": 0.18, "letters": 0.27}  # chosen on forum posts, speeches and blogs


class Cohort:
    """A sample of the collection, which gives the frequent words, the IDF, the mean and the spread."""

    def __init__(self, texts: Sequence[str], extractor: FeatureExtractor) -> None:
        self._counter = FeatureCounter.fit(texts, extractor)
        views = self._counter.count([[text] for text in texts]).views
        self._tfidf = Tfidf.fit(views, _WEIGHTS)
        vectors = self._joined(views)
        self._mean = vectors.mean(0)
        self._mean_square = float(self._mean @ self._mean)
        cosines = self._cosines(vectors, vectors[np.roll(np.arange(len(texts)), 1)])
        # From the median deviation, since some of the sample's texts share an author or are copies.
        self._spread = max(1.48 * float(np.median(np.abs(cosines - np.median(cosines)))), 1e-3)

    def vectors(self, passages: Sequence[Sequence[str]]) -> csr_array:
        return self._joined(self._counter.count(passages).views)

    def scores(self, first: csr_array, second: csr_array) -> Doubles:
        """Row by row, the cosine about the mean, in standard deviations of the sample's pairs."""
        return self._cosines(first, second) / self._spread

    def _cosines(self, first: csr_array, second: csr_array) -> Doubles:
        here, there = first @ self._mean, second @ self._mean
        products = (first * second).sum(1) - here - there + self._mean_square
        squares = [np.maximum(1 - 2 * side + self._mean_square, 1e-6) for side in (here, there)]
        return products / np.sqrt(squares[0] * squares[1])

    def _joined(self, views: Views) -> csr_array:
        return hstack(list(self._tfidf.transform(views).values()), "csr")
