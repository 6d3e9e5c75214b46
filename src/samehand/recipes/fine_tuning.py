"""Fine-tune transformers to classify texts or pairs. Verification and attribution both use this."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin

from samehand.array_types import Doubles
from samehand.recipes.base import Estimator, TextPair
from samehand.recipes.extras import require_transformers
from samehand.recipes.neural.pretrained import BERT, model_folder


class TransformerClassifier(ClassifierMixin, Estimator):
    """One network for each of `models`, with their probabilities averaged. Classes weigh the same."""

    models: tuple[str, ...] = (BERT,)
    tokens: int = 256
    epochs: int = 2
    batch: int = 16
    rate: float = 3e-5
    device: str = ""
    seed: int = 0

    def fit(self, X: Sequence[str | TextPair], y: Any) -> Self:
        require_transformers()
        from samehand.recipes.neural.tuning import tune

        for name in self.models:  # a misspelt name should not cost the training of those before it
            model_folder(name)
        self.classes_, labels = np.unique(y, return_inverse=True)
        tuned = [tune(name, X, labels, self, self.seed + at) for at, name in enumerate(self.models)]
        self.transformers_ = [transformer for transformer, _ in tuned]
        self.losses_ = {"training": np.mean([losses for _, losses in tuned], axis=0).tolist()}
        return self

    def predict_proba(self, X: Sequence[str | TextPair]) -> Doubles:
        head = require_transformers().AutoModelForSequenceClassification
        from samehand.recipes.neural.devices import choose_device

        total = np.zeros((len(X), len(self.classes_)))
        for transformer in self.transformers_:
            for at, logits in transformer.read(X, head, choose_device(self.device), "Reading"):
                total[at] += softmax(logits.double().numpy())
        return total / len(self.transformers_)

    def predict(self, X: Sequence[str | TextPair]) -> Any:
        return self.classes_[self.predict_proba(X).argmax(1)]
