"""Delta (Burrows 2002) and its variants, for verification and attribution."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, Self, get_args

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.metrics.pairwise import paired_distances, pairwise_distances

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.recipes.base import Estimator
from samehand.recipes.nlp.splitting import split_words
from samehand.text.ngrams import Unit, lower_words, ngram_name, ngrams

Distance = Literal["burrows", "cosine", "eder", "minmax"]


class WordFrequencies(TransformerMixin, Estimator):
    """The most frequent words of a corpus. `culling` keeps those in at least that percentage of its texts."""

    words: int = 150
    culling: float = 0.0

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        self.fit_frequencies(X)
        return self

    def fit_frequencies(self, X: Sequence[str]) -> Doubles:
        """Fit, and give these texts' `frequencies`."""
        if self.words < 1 or not 0 <= self.culling <= 100:
            raise SamehandError(
                f"Delta cannot use {self.words} words with culling {self.culling}.\n"
                "Ask for at least one word, and culling from 0 to 100."
            )
        counts = list(map(self._count, X))
        totals: Counter[str] = Counter()
        for counter in counts:
            totals.update(counter)
        spread = Counter(word for counter in counts for word in counter)
        kept = [word for word in totals if 100 * spread[word] >= self.culling * len(X)]
        self.words_ = sorted(kept, key=lambda word: (-totals[word], word))[: self.words]
        if not totals:
            raise SamehandError(f"The texts have no {self._name} to count.\nGive longer texts.")
        if not self.words_:
            raise SamehandError(f"No word is in {self.culling:g}% of the texts.\nLower the culling.")
        table = self._table(counts)
        spreads = table.std(0, ddof=min(len(X) - 1, 1))  # the sample's, as R's scale() has it
        self.means_, self.spreads_ = table.mean(0), np.where(spreads > 1e-12, spreads, np.inf)
        return table

    def frequencies(self, X: Sequence[str]) -> Doubles:
        """The frequency table: one row a text, one column for each of `words_`, in percent of the text."""
        return self._table(list(map(self._count, X)))

    def transform(self, X: Sequence[str]) -> Doubles:
        """The frequencies as z-scores."""
        return self.z_scores(self.frequencies(X))

    def z_scores(self, frequencies: Doubles) -> Doubles:
        return (frequencies - self.means_) / self.spreads_

    def scaled(self, frequencies: Doubles, distance: Distance) -> Doubles:
        """What `deltas` takes: z-scores, or for min-max the frequencies themselves."""
        return frequencies if distance == "minmax" else self.z_scores(frequencies)

    @property
    def _name(self) -> str:
        return "words"

    def _count(self, text: str) -> Counter[str]:
        return Counter(split_words(text))

    def _table(self, counts: Sequence[Counter[str]]) -> Doubles:
        table = np.array([[counter.get(word, 0) for word in self.words_] for counter in counts], float)
        return 100 * table / np.array([[max(counter.total(), 1)] for counter in counts])


class NgramFrequencies(WordFrequencies):
    """The same for runs of words or of characters. `words_` holds the n-grams."""

    features: Unit = "words"
    ngram_size: int = 1

    @property
    def _name(self) -> str:
        return ngram_name(self.features, self.ngram_size)

    def _count(self, text: str) -> Counter[str]:
        return Counter(ngrams(lower_words(text), self.features, self.ngram_size))


def deltas(
    first: Doubles, second: Doubles, distance: Distance = "cosine", *, paired: bool = False
) -> Doubles:
    """Between rows of `scaled` frequencies, commonest word first: each with each, or `paired` row by row."""
    check_distance(distance)
    between = paired_distances if paired else pairwise_distances
    if distance == "cosine":  # Smith and Aldridge 2011
        return between(first, second, metric="cosine")
    weights = eder_weights(first.shape[1]) if distance == "eder" else 1.0
    apart = between(first * weights, second * weights, metric="manhattan")
    if distance == "minmax":
        # 1 - sum(min) / sum(max) (Ružička; Kestemont and others 2016), as max = (a + b + |a - b|) / 2.
        both = first.sum(1) + second.sum(1) if paired else np.add.outer(first.sum(1), second.sum(1))
        return 2 * apart / np.maximum(both + apart, 1e-12)
    return apart / first.shape[1] if distance == "burrows" else apart


def eder_weights(count: int) -> Doubles:
    """(n - i + 2) / n for the word of rank i, as stylo's dist.eder has it."""
    return (count + 1 - np.arange(count)) / count


def check_distance(distance: str) -> None:
    if distance not in get_args(Distance):
        raise SamehandError(
            f"There is no Delta called {distance!r}.\nChoose {', '.join(get_args(Distance))}."
        )


class DeltaClassifier(ClassifierMixin, Estimator):
    """Texts to authors, by Delta to the mean of each author's texts.

    Probabilities are a softmax whose temperature is fitted by leaving out each known text in turn, so they
    suit questioned texts of the known ones' length. If no author has two texts, it stays at 1.
    """

    words: int = 150
    culling: float = 0.0
    distance: Distance = "cosine"
    features: Unit = "words"
    ngram_size: int = 1

    def fit(self, X: Sequence[str], y: Any) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.frequencies_ = counter = NgramFrequencies(
            self.words, self.culling, self.features, self.ngram_size
        )
        scores, counts = counter.scaled(counter.fit_frequencies(X), self.distance), np.bincount(labels)
        self.centres_ = np.array([scores[labels == author].mean(0) for author in range(len(counts))])
        rows = np.flatnonzero(counts[labels] > 1)
        # Eder's Delta is a sum where the others are means, and is larger by the sum of its weights.
        unit = eder_weights(scores.shape[1]).sum() if self.distance == "eder" else 1.0
        self.sharpness_ = 1 / unit
        if len(rows):
            true_labels, others = labels[rows], counts[labels[rows], None] - 1
            without = (self.centres_[true_labels] * (others + 1) - scores[rows]) / others
            distances = deltas(scores[rows], self.centres_, self.distance)
            distances[np.arange(len(rows)), true_labels] = deltas(
                scores[rows], without, self.distance, paired=True
            )
            self.sharpness_ = _sharpness(distances / unit, true_labels) / unit
        return self

    def distances(self, X: Sequence[str]) -> Doubles:
        """One row a text, one column for each of `classes_`."""
        scores = self.frequencies_.scaled(self.frequencies_.frequencies(X), self.distance)
        return deltas(scores, self.centres_, self.distance)

    def predict_proba(self, X: Sequence[str]) -> Doubles:
        return softmax(-self.sharpness_ * self.distances(X), axis=1)

    def predict(self, X: Sequence[str]) -> Any:
        return self.classes_[self.distances(X).argmin(1)]


def _sharpness(distances: Doubles, labels: Any) -> float:
    # Smoothed targets (Platt 1999), so that a few texts all placed rightly don't give certainty.
    smoothing = 2 / (len(labels) + 2)
    targets = np.eye(distances.shape[1])[labels] * (1 - smoothing) + smoothing / distances.shape[1]

    def loss(log_sharpness: float) -> float:
        return -(targets * log_softmax(-np.exp(log_sharpness) * distances, axis=1)).sum()

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 7), method="bounded").x))
