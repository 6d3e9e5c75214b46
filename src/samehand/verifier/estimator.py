"""The verifier as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from samehand.errors import SamehandError
from samehand.files.inputs import PathLike
from samehand.verifier.calibration import Doubles
from samehand.verifier.fitting import adapt_model
from samehand.verifier.model import Model
from samehand.verifier.pairs import pair_features
from samehand.verifier.population.storage import load_model, save_model
from samehand.verifier.samples import as_labels, as_pairs
from samehand.verifier.storage import ModelSource


class Verifier(ClassifierMixin, BaseEstimator):
    """Classifies pairs of texts: 1 for one author, 0 for two. Before `fit`, it answers as `model` does.

    Each sample is `(questioned, known)`, where `known` may be a list, or a string "a [SNIPPET] b".

    Parameters
    ----------
    model : a model's folder, or None for the shipped model.
    topic : whether `fit` may give weight to shared names, rare words and copied runs.
    C : how far `fit` may move from the model's own weights; smaller stays closer.
    """

    def __init__(self, model: ModelSource = None, *, topic: bool = True, C: float = 1.0) -> None:
        self.model = model
        self.topic = topic
        self.C = C

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the channels' weights, the prior and a macro-F1 threshold."""
        if not 0 < self.C < np.inf:
            raise SamehandError(f"C is {self.C}.\nGive a number above 0.")
        pairs, start = as_pairs(X), load_model(self.model)
        classes, labels = as_labels(y, len(pairs))
        self.model_ = adapt_model(
            start, pair_features(pairs, start.extractor), labels, topic=self.topic, sample_weight=self.C
        )
        self.classes_ = classes
        return self

    def log10_lr(self, X: Any) -> Doubles:
        """The likelihood ratios, in log10."""
        return self._model.log10_lr(as_pairs(X))

    def predict_proba(self, X: Any) -> Doubles:
        model = self._model
        same = model.probability(model.log10_lr(as_pairs(X)))
        return np.column_stack([1 - same, same])

    def decision_function(self, X: Any) -> Doubles:
        """How far each probability is above the threshold, in log odds."""
        model = self._model
        cut = np.log(model.threshold / (1 - model.threshold) * (1 - model.prior) / model.prior)
        return model.log10_lr(as_pairs(X)) * np.log(10) - cut

    def predict(self, X: Any) -> NDArray[Any]:
        return getattr(self, "classes_", np.arange(2))[(self.decision_function(X) > 0).astype(int)]

    def save(self, folder: PathLike) -> None:
        """Write a folder that `Verifier(folder)` and `--model` read."""
        save_model(self._model, folder)

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        """Like `Verifier(folder)`, but reads the folder once and now."""
        return cls(load_model(folder))

    @property
    def _model(self) -> Model:
        return self.model_ if hasattr(self, "model_") else load_model(self.model)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.classifier_tags.multi_class = False
        return tags
