"""The impostors method: does a text stay nearest to one candidate over random feature subsets?

Koppel and Winter (2014).

Verification and attribution both use this.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import vstack
from sklearn.base import ClassifierMixin

from samehand.array_types import Doubles
from samehand.progress import tracked
from samehand.recipes.base import Estimator
from samehand.recipes.nlp.vectorizers import character_tfidf, fit_vocabulary


class FeatureDraws(Estimator):
    """TF-IDF of character 4-grams, and a random share of them for each round, the same for every text."""

    rounds: int = 100
    share: float = 0.5
    features: int = 20_000
    seed: int = 0

    def fit(self, texts: Sequence[str]) -> Self:
        self.tfidf_ = fit_vocabulary(character_tfidf(4, 4, self.features, dtype=np.float32), texts)
        shape = len(self.tfidf_.vocabulary_), self.rounds
        self.masks_ = np.random.default_rng(self.seed).random(shape) < self.share
        return self

    def profiles(self, texts: Sequence[str]) -> tuple[Any, Doubles]:
        """Each text's vector, and its sum in each round."""
        vectors = self.tfidf_.transform(texts)
        return vectors, vectors @ self.masks_.astype(np.float32)

    def similarities(self, vector: Any, rivals: Any, rival_sums: Doubles) -> Doubles:
        """The min-max similarity of one text to each rival, in each round."""
        masks = self.masks_[vector.indices].astype(np.float32)
        shared = np.minimum(rivals[:, vector.indices].toarray(), vector.data) @ masks
        return shared / np.maximum(vector.data @ masks + rival_sums - shared, 1e-9)


def wins(similarities: Doubles) -> Doubles:
    """The share of rounds that each rival wins. A tie is shared."""
    best = similarities >= similarities.max(0) - 1e-7
    return (best / best.sum(0)).mean(1)


class ImpostorsClassifier(ClassifierMixin, Estimator):
    """Texts to authors. Each author's texts are joined, and stand as impostors for the other authors.

    `impostors` are texts by none of them: the rounds that these win count for nobody.
    """

    impostors: Sequence[str] = ()
    rounds: int = 100
    share: float = 0.5
    features: int = 20_000
    seed: int = 0

    def fit(self, X: Sequence[str], y: Any) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.draws_ = FeatureDraws(self.rounds, self.share, self.features, self.seed)
        self.draws_.fit([*X, *self.impostors])
        joined = [
            " ".join(X[at] for at in np.flatnonzero(labels == label).tolist())
            for label in range(len(self.classes_))
        ]
        self.rivals_, self.sums_ = self.draws_.profiles([*joined, *self.impostors])
        return self

    def win_shares(self, X: Sequence[str]) -> Doubles:
        """The share of rounds won by each of `classes_`."""
        vectors = self.draws_.profiles(X)[0]
        rows = tracked("Trying impostors", range(len(X)))
        shares = [wins(self.draws_.similarities(vectors[at], self.rivals_, self.sums_)) for at in rows]
        return np.array(shares)[:, : len(self.classes_)]

    def predict_proba(self, X: Sequence[str]) -> Doubles:
        """The win shares, smoothed and scaled to sum to 1. They rank authors, and are not calibrated."""
        shares = self.win_shares(X) + 1 / self.rounds
        return shares / shares.sum(1, keepdims=True)

    def predict(self, X: Sequence[str]) -> Any:
        return self.classes_[self.win_shares(X).argmax(1)]


class ImpostorPool(Estimator):
    """Verification: the `nearest` texts of a pool are the impostors, and each round draws some."""

    draws: FeatureDraws
    nearest: int = 250
    drawn: int = 25

    def fit(self, texts: Sequence[str]) -> Self:
        self.vectors_, self.sums_ = self.draws.fit(texts).profiles(texts)
        ranks = np.random.default_rng(self.draws.seed).random(
            (min(self.nearest, len(texts)), self.draws.rounds)
        )
        self.chosen_ = ranks.argsort(0) < self.drawn
        return self

    def scores(self, texts: Sequence[str]) -> Doubles:
        """For texts `2i` and `2i + 1`, the share of rounds in which each prefers the other."""
        vectors, sums = self.draws.profiles(texts)
        shares = np.zeros(len(texts))
        for at in tracked("Trying impostors", range(len(texts))):
            vector, other = vectors[at], vectors[at ^ 1]
            similarity = self.vectors_ @ vstack([other, vector]).toarray().T
            apart = similarity.max(1) < 0.999  # a text in the pool is not its own impostor
            near = np.argsort(-similarity[:, 0], kind="stable")
            near = near[apart[near]][: len(self.chosen_)]
            rivals = vstack([other, self.vectors_[near]])
            found = self.draws.similarities(vector, rivals, np.vstack([sums[at ^ 1], self.sums_[near]]))
            found[1:][~self.chosen_[: len(near)]] = -1
            shares[at] = wins(found)[0]
        return shares.reshape(-1, 2).mean(1)
