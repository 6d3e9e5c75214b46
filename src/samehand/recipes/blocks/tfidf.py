"""Features from TF-IDF vectors of words, characters or lemmas."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from samehand.array_types import Doubles
from samehand.recipes.base import TextPairs, passages
from samehand.recipes.blocks.block import Block, cosines
from samehand.recipes.nlp.lemmas import lemmatise
from samehand.recipes.nlp.vectorizers import character_tfidf, fit_vocabulary


class WordDistances(Block):
    size: int = 20_000

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.tfidf_ = fit_vocabulary(TfidfVectorizer(max_features=self.size), passages(X))
        return self

    def transform(self, X: TextPairs) -> Doubles:
        vectors = self.tfidf_.transform(passages(X))
        return np.column_stack([cosines(vectors), sparse.linalg.norm(vectors[::2] - vectors[1::2], axis=1)])

    def names(self) -> list[str]:
        return ["TF-IDF cosine", "TF-IDF Euclidean"]


class CharacterCosine(Block):
    shortest: int = 4
    longest: int = 4
    size: int = 3000

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.tfidf_ = fit_vocabulary(character_tfidf(self.shortest, self.longest, self.size), passages(X))
        return self

    def transform(self, X: TextPairs) -> Any:
        return cosines(self.tfidf_.transform(passages(X)))[:, None]

    def names(self) -> list[str]:
        return ["character n-gram cosine"]


class CharacterProducts(CharacterCosine):
    """The cosine's term for each n-gram, so that a classifier can weigh them; and their sum."""

    scaled: ClassVar[bool] = False

    def transform(self, X: TextPairs) -> Any:
        vectors = self.tfidf_.transform(passages(X))
        return sparse.hstack([vectors[::2].multiply(vectors[1::2]), cosines(vectors)[:, None]], "csr")

    def names(self) -> list[str]:
        return [*(f"n-gram {gram!r}" for gram in self.tfidf_.get_feature_names_out()), *super().names()]


class Lemmas(Block):
    """TF-IDF of the lemmas of both passages together, and the cosine between the two."""

    scaled: ClassVar[bool] = False
    longest: int = 2
    size: int = 5000
    min_df: int = 2
    max_df: float = 0.8

    def fit(self, X: TextPairs, y: object = None) -> Self:
        tfidf = TfidfVectorizer(
            token_pattern=r"\S+",
            ngram_range=(1, self.longest),
            max_features=self.size,
            min_df=self.min_df,
            max_df=self.max_df,
        )
        self.tfidf_ = fit_vocabulary(tfidf, [" ".join(map(lemmatise, pair)) for pair in X])
        return self

    def transform(self, X: TextPairs) -> Any:
        apart = cosines(self.tfidf_.transform(map(lemmatise, passages(X))))
        together = self.tfidf_.transform(" ".join(sorted(map(lemmatise, pair))) for pair in X)
        return sparse.hstack([together, apart[:, None]], "csr")

    def names(self) -> list[str]:
        return [*(f"lemma {term!r}" for term in self.tfidf_.get_feature_names_out()), "lemma cosine"]
