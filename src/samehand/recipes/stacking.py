"""Stacking: a final model is fitted to the members' held-out scores."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone

from samehand.array_types import Doubles, Integers
from samehand.recipes.base import Estimator, scores_of
from samehand.recipes.cross_validation import fit_held_out

_FOLDS = 5


class Stacked(ClassifierMixin, Estimator):
    """`split` and `seed` are as in `fit_held_out`. Each member's output is multiplied by its weight."""

    members: dict[str, Any]
    final: Any
    split: float = 5
    seed: int | None = 0
    weights: Sequence[float] = ()
    probabilities: bool = True  # or else two-class scores

    def fit(self, X: Sequence[Any], y: Any) -> Self:
        self._fit(X, y)
        return self

    def fit_held_out(self, X: Sequence[Any], y: Integers) -> tuple[Integers, Doubles]:
        """Fit; and score the members' held-out rows by cross-validating the last model on them."""
        rows, outputs = self._fit(X, y)
        return rows, fit_held_out(self.final, list(outputs), y[rows], _FOLDS, 0)[2]

    def predict_proba(self, X: Sequence[Any]) -> Doubles:
        outputs = [self._output(member, X) for member in self.members_.values()]
        return self.final_.predict_proba(self._weighed(outputs))

    def predict(self, X: Sequence[Any]) -> Any:
        return self.classes_[self.predict_proba(X).argmax(1)]

    def importances(self) -> dict[str, float]:
        """For two classes, the last model's weight for each member."""
        last = self.final_[-1] if hasattr(self.final_, "steps") else self.final_
        return dict(zip(self.members_, last.coef_[0].tolist(), strict=True))

    def _fit(self, X: Sequence[Any], y: Any) -> tuple[Integers, Doubles]:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.members_, outputs = {}, []
        for name, member in self.members.items():
            self.members_[name], rows, output = fit_held_out(
                member, X, labels, self.split, self.seed, self._output
            )
            outputs.append(output)
        weighed = self._weighed(outputs)
        self.final_ = clone(self.final).fit(weighed, labels[rows])
        return rows, weighed

    def _output(self, member: Any, X: Sequence[Any]) -> Doubles:
        if not self.probabilities:
            return np.nan_to_num(scores_of(member, X))[:, None]
        probabilities = member.predict_proba(X)
        return probabilities[:, 1:] if len(self.classes_) == 2 else probabilities

    def _weighed(self, outputs: list[Doubles]) -> Doubles:
        weights = self.weights or [1.0] * len(outputs)
        return np.hstack([weight * output for weight, output in zip(weights, outputs, strict=True)])
