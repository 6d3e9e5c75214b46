"""From any system's score to a likelihood ratio."""

from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression

from samehand.array_types import Doubles, Integers
from samehand.recipes.base import Estimator


class ScoreCalibration(Estimator):
    """Platt scaling (1999), fitted to held-out scores. A missing score gets a ratio of 1.

    n pairs of one class cannot show that a score is rarer than 1 in n among them, so that bounds the ratio.
    """

    def fit(self, scores: Doubles, labels: Integers) -> Self:
        answered = np.isfinite(scores)
        scores, labels = scores[answered], labels[answered]
        counts = np.bincount(labels, minlength=2)
        self.slope_ = self.offset_ = 0.0
        self.bounds_ = np.log10(counts[::-1] + 1.0) * [-1, 1]
        if counts.all() and np.ptp(scores) > 1e-12:
            centre, spread = scores.mean(), scores.std()
            line = LogisticRegression(class_weight="balanced")
            line.fit((scores[:, None] - centre) / spread, labels)
            if line.coef_.item() > 0:
                self.slope_ = float(line.coef_.item() / spread / np.log(10))
                self.offset_ = float(line.intercept_.item() / np.log(10) - self.slope_ * centre)
        return self

    def log10_lr(self, scores: Doubles) -> Doubles:
        return np.nan_to_num(self.slope_ * scores + self.offset_).clip(*self.bounds_)
