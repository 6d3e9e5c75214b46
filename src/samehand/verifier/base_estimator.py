"""The verifier's estimator methods, without scikit-learn, whose import would add 0.7 s to `predict`."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samehand.array_types import Doubles, Integers
from samehand.errors import SamehandError
from samehand.files import Collection, Pairs
from samehand.files.inputs import PathLike
from samehand.progress import current_progress
from samehand.verifier.model import Model
from samehand.verifier.pairs import pair_features
from samehand.verifier.population.model import with_reference
from samehand.verifier.population.storage import load_model, save_model
from samehand.verifier.samples import as_labels, as_pairs
from samehand.verifier.storage import DESCRIPTION, ModelSource


class BaseVerifier:
    """`Verifier` documents the parameters."""

    marker = DESCRIPTION  # the file that identifies a saved one's folder
    is_fitted = True  # before `fit`, it answers as `model` does
    ignore: Sequence[str] = ()

    def __init__(
        self, model: ModelSource = None, *, topic: bool = True, C: float = 1.0, ignore: Sequence[str] = ()
    ) -> None:
        self.model = model
        self.topic = topic
        self.C = C
        self.ignore = ignore

    @property
    def current_model(self) -> Model:
        return self.model_ if hasattr(self, "model_") else load_model(self.model)

    @property
    def display_name(self) -> str:
        return self.current_model.name

    @property
    def prior_(self) -> float:
        return self.current_model.prior

    @property
    def threshold_(self) -> float:
        return self.current_model.threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the channels' weights, the prior and a macro-F1 threshold.

        Labelled `Pairs`, and a `Collection` with authors, need no `y`.
        """
        from samehand.verifier.fitting import adapt_model  # SciPy's optimiser is slow to import
        from samehand.verifier.learning import learn

        if not 0 < self.C < np.inf:
            raise SamehandError(f"C is {self.C}.\nGive a number above 0.")
        start, progress = load_model(self.model), current_progress()
        if y is None and (isinstance(X, Collection) or (isinstance(X, Pairs) and X.labels)):
            self.model_: Model = learn(
                start, X, topic=self.topic, C=self.C, ignore=self.ignore, progress=progress
            )
            self.classes_ = np.arange(2)
            return self
        pairs = as_pairs(X)
        classes, labels = as_labels(y, len(pairs))
        features = pair_features(pairs, start.extractor, self.ignore, progress)
        self.model_ = adapt_model(start, features, labels, topic=self.topic, sample_weight=self.C)
        self.classes_ = classes
        return self

    def fit_reference(self, texts: Any) -> Self:
        """Weigh pairs against these texts by other people from now on. It takes what `Population` does."""
        self.model_ = with_reference(self.current_model, texts, self.ignore)
        return self

    def log10_lr(self, X: Any) -> Doubles:
        """The likelihood ratios, in log10."""
        return self.current_model.log10_lr(as_pairs(X), self.ignore, current_progress())

    def probability(self, log10_lr: ArrayLike) -> Doubles:
        return self.current_model.probability(log10_lr)

    def decide(self, log10_lr: ArrayLike) -> Integers:
        return self.current_model.decide(log10_lr)

    def predict_proba(self, X: Any) -> Doubles:
        same = self.probability(self.log10_lr(X))
        return np.column_stack([1 - same, same])

    def decision_function(self, X: Any) -> Doubles:
        """How far each probability is above the threshold, in log odds."""
        model = self.current_model
        cut = np.log(model.threshold / (1 - model.threshold) * (1 - model.prior) / model.prior)
        return self.log10_lr(X) * np.log(10) - cut

    def predict(self, X: Any) -> NDArray[Any]:
        return getattr(self, "classes_", np.arange(2))[(self.decision_function(X) > 0).astype(int)]

    def save(self, folder: PathLike, inputs: Iterable[PathLike] = ()) -> None:
        """Write a folder that `Verifier(folder)` and `--model` read."""
        save_model(self.current_model, folder, inputs)

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        """Like `Verifier(folder)`, but reads the folder once and now."""
        return cls(load_model(folder))
