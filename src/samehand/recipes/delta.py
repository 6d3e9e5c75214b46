"""Delta (Burrows 2002; cosine Delta, Smith and Aldridge 2011), for verification and attribution."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.metrics.pairwise import paired_distances, pairwise_distances

from samehand.errors import SamehandError
from samehand.recipes.part import Part
from samehand.recipes.words import split_words
from samehand.verifier.calibration import Doubles

Distance = Literal["burrows", "cosine"]
DISTANCES = {"burrows": "manhattan", "cosine": "cosine"}


class WordFrequencies(TransformerMixin, Part):
    """The most frequent words of a corpus. `culling` keeps those in at least that percentage of its texts."""

    words: int = 150
    culling: float = 0.0

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        if self.words < 1 or not 0 <= self.culling <= 100:
            raise SamehandError(
                f"Delta cannot use {self.words} words with culling {self.culling}.\n"
                "Ask for at least one word, and culling from 0 to 100."
            )
        counts = [Counter(split_words(text)) for text in X]
        totals: Counter[str] = Counter()
        for own in counts:
            totals.update(own)
        spread = Counter(word for own in counts for word in own)
        kept = [word for word in totals if 100 * spread[word] >= self.culling * len(X)]
        self.words_ = sorted(kept, key=lambda word: (-totals[word], word))[: self.words]
        if not self.words_:
            raise SamehandError(f"No word is in {self.culling:g}% of the texts.\nLower the culling.")
        table = self._table(counts)
        spreads = table.std(0, ddof=min(len(X) - 1, 1))  # the sample's, as R's scale() has it
        self.means_, self.spreads_ = table.mean(0), np.where(spreads > 1e-12, spreads, np.inf)
        return self

    def frequencies(self, X: Sequence[str]) -> Doubles:
        """The frequency table: one row a text, one column for each of `words_`, in percent of the text."""
        return self._table([Counter(split_words(text)) for text in X])

    def transform(self, X: Sequence[str]) -> Doubles:
        """The frequencies as z-scores."""
        return (self.frequencies(X) - self.means_) / self.spreads_

    def _table(self, counts: Sequence[Counter[str]]) -> Doubles:
        table = np.array([[own.get(word, 0) for word in self.words_] for own in counts], float)
        return 100 * table / np.array([[max(own.total(), 1)] for own in counts])


def deltas(
    first: Doubles, second: Doubles, distance: Distance = "cosine", *, paired: bool = False
) -> Doubles:
    """Between rows of z-scores: each with each, or, if `paired`, row by row."""
    if distance not in DISTANCES:
        raise SamehandError(f"There is no Delta called {distance!r}.\nChoose {' or '.join(DISTANCES)}.")
    found = (paired_distances if paired else pairwise_distances)(first, second, metric=DISTANCES[distance])
    return found / first.shape[1] if distance == "burrows" else found


class DeltaClassifier(ClassifierMixin, Part):
    """Texts to authors, by Delta to the mean of each author's texts.

    Probabilities are a softmax whose sharpness is fitted by leaving out each known text in turn, so they
    suit questioned texts of the known ones' length. If no author has two texts, it stays mild.
    """

    words: int = 150
    culling: float = 0.0
    distance: Distance = "cosine"

    def fit(self, X: Sequence[str], y: Any) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.frequencies_ = WordFrequencies(self.words, self.culling).fit(X)
        scores, counts = self.frequencies_.transform(X), np.bincount(labels)
        self.centres_ = np.array([scores[labels == author].mean(0) for author in range(len(counts))])
        rows = np.flatnonzero(counts[labels] > 1)
        self.sharpness_ = 1.0
        if len(rows):
            own, others = labels[rows], counts[labels[rows], None] - 1
            without = (self.centres_[own] * (others + 1) - scores[rows]) / others
            distances = deltas(scores[rows], self.centres_, self.distance)
            distances[np.arange(len(rows)), own] = deltas(scores[rows], without, self.distance, paired=True)
            self.sharpness_ = _sharpness(distances, own)
        return self

    def distances(self, X: Sequence[str]) -> Doubles:
        """One row a text, one column for each of `classes_`."""
        return deltas(self.frequencies_.transform(X), self.centres_, self.distance)

    def predict_proba(self, X: Sequence[str]) -> Doubles:
        return softmax(-self.sharpness_ * self.distances(X), axis=1)

    def predict(self, X: Sequence[str]) -> Any:
        return self.classes_[self.distances(X).argmin(1)]


def _sharpness(distances: Doubles, labels: Any) -> float:
    # Smoothed targets (Platt 1999), so that a few texts all placed rightly don't give certainty.
    doubt = 2 / (len(labels) + 2)
    targets = np.eye(distances.shape[1])[labels] * (1 - doubt) + doubt / distances.shape[1]

    def loss(log_sharpness: float) -> float:
        return -(targets * log_softmax(-np.exp(log_sharpness) * distances, axis=1)).sum()

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 7), method="bounded").x))
