"""BertAA (Fabien, Villatoro-Tello, Motlicek and Parida 2020), for attribution and for pairs."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.recipes.base import Estimator
from samehand.recipes.fine_tuning import TransformerClassifier
from samehand.recipes.nlp.splitting import split_pieces
from samehand.recipes.nlp.vectorizers import character_tfidf
from samehand.recipes.stacking import Stacked
from samehand.recipes.style_measures import StyleMeasures

BERT_CASED = "google-bert/bert-base-cased"
NGRAMS = 2, 3, 3000  # the shortest, the longest, and how many
_WORDS_A_TOKEN = 0.7


def bertaa(bert: Any, style: Any, ngrams: Any, holdout: float, seed: int | None) -> Stacked:
    """BERT, and a logistic regression on each of two sets of features, all into a last one."""

    def regression() -> LogisticRegression:
        return LogisticRegression(class_weight="balanced", max_iter=1000)

    members = {
        "bert": bert,
        "style": make_pipeline(style, StandardScaler(), regression()),
        "n-grams": make_pipeline(ngrams, regression()),
    }
    return Stacked(members, make_pipeline(StandardScaler(), regression()), holdout, seed)


class BertAAClassifier(ClassifierMixin, Estimator):
    """Texts to authors. A long text is cut into pieces that BERT can read, and their answers are averaged.

    The last regression is fitted to each author's last pieces, which the three members never see.
    """

    model: str = BERT_CASED
    tokens: int = 256
    epochs: int = 5
    batch: int = 16
    rate: float = 3e-5
    holdout: float = 0.2
    device: str = ""
    seed: int = 0

    def fit(self, X: Sequence[str], y: Any) -> Self:
        pieces, owners = self._pieces(X)
        authors = np.asarray(y)[owners]
        self.classes_, counts = np.unique(authors, return_counts=True)
        if len(counts) < 2 or counts.min() < 2:
            raise SamehandError(
                f"bertaa needs two or more authors, each with two texts or {2 * self._words} words, "
                f"and {self.classes_[counts.argmin()]} has too little or no rival.\n"
                "Give more known text, or use another method."
            )
        bert = TransformerClassifier(
            (self.model,), self.tokens, self.epochs, self.batch, self.rate, self.device, self.seed
        )
        self.stack_ = bertaa(bert, StyleMeasures(), character_tfidf(*NGRAMS), self.holdout, None)
        self.stack_.fit(pieces, authors)
        return self

    def predict_proba(self, X: Sequence[str]) -> Doubles:
        pieces, owners = self._pieces(X)
        total = np.zeros((len(X), len(self.classes_)))
        np.add.at(total, owners, self.stack_.predict_proba(pieces))
        return total / total.sum(1, keepdims=True)

    def predict(self, X: Sequence[str]) -> Any:
        return self.classes_[self.predict_proba(X).argmax(1)]

    @property
    def _words(self) -> int:
        return max(int(self.tokens * _WORDS_A_TOKEN), 1)

    def _pieces(self, texts: Sequence[str]) -> tuple[list[str], Any]:
        cut = [split_pieces(text, self._words) for text in texts]
        return [piece for pieces in cut for piece in pieces], np.repeat(range(len(cut)), list(map(len, cut)))
