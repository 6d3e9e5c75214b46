"""Feature blocks into a classifier: the pipeline that most recipes are."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from scipy.special import expit
from sklearn.base import ClassifierMixin, clone

from samehand.array_types import Doubles, Integers
from samehand.recipes.augmentation import Augmenter
from samehand.recipes.base import Estimator, TextPairs, scores_of
from samehand.recipes.blocks.block import Block, FeatureTable
from samehand.recipes.extras import require

_NEIGHBOURS = 5


class Featured(ClassifierMixin, Estimator):
    """Added and synthetic pairs are made inside `fit`, so they never reach a fold that is being scored."""

    blocks: Sequence[Block]
    classifier: Any
    augmenters: Sequence[Augmenter] = ()
    smote: bool = False
    seed: int = 0

    def fit(self, X: TextPairs, y: Integers) -> Self:
        pairs, labels = list(X), np.asarray(y)
        for augmenter in self.augmenters:
            added, added_labels = augmenter.added(pairs, labels)
            pairs, labels = pairs + added, np.concatenate([labels, added_labels])
        self.table_ = FeatureTable(self.blocks)
        features = self.table_.fit_transform(pairs)
        if self.smote and (neighbours := min(_NEIGHBOURS, np.bincount(labels).min() - 1)):
            smote = require("imblearn.over_sampling").SMOTE(k_neighbors=neighbours, random_state=self.seed)
            features, labels = smote.fit_resample(features, labels)
        self.classifier_, self.classes_ = clone(self.classifier).fit(features, labels), np.arange(2)
        squares = features.power(2) if issparse(features) else features**2
        self.spreads_ = np.sqrt((np.ravel(squares.mean(0)) - np.ravel(features.mean(0)) ** 2).clip(0))
        self.losses_ = getattr(self.classifier_, "losses_", {})
        return self

    def decision_function(self, X: TextPairs) -> Doubles:
        return scores_of(self.classifier_, self.table_.transform(X))

    def predict_proba(self, X: TextPairs) -> Doubles:
        same = expit(self.decision_function(X))
        return np.column_stack([1 - same, same])

    def importances(self) -> dict[str, float]:
        """Log odds for one standard deviation of each feature; or, for trees, its share of the gain."""
        if hasattr(self.classifier_, "coef_"):
            values = self.classifier_.coef_[0] * self.spreads_
        elif hasattr(self.classifier_, "feature_importances_"):
            values = self.classifier_.feature_importances_
        else:
            values = self._sensitivities()
        return dict(zip(self.table_.names(), values.tolist(), strict=True))

    def _sensitivities(self) -> Doubles:
        """For any other classifier: how its score moves over one standard deviation about zero."""
        steps = np.diag(self.spreads_ / 2)
        return scores_of(self.classifier_, steps) - scores_of(self.classifier_, -steps)
