"""Other people's methods of attribution, passed in as scikit-learn classifiers from texts to authors."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from sklearn.base import clone

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.progress import Progress
from samehand.tasks.attribution.candidates import Candidates

_FOLDS = 5


class Classifier(Protocol):
    def fit(self, X: Sequence[str], y: Any) -> Any: ...

    def predict_proba(self, X: Sequence[str]) -> Doubles:
        """One column an author, in sorted order."""


def left_out_by(classifier: Classifier, known: Candidates, progress: Progress) -> dict[int, int]:
    """The candidate that each tested text is given by a fit without its work. No work is in two folds."""
    guesses: dict[int, int] = {}
    folds, tested = np.full(len(known.texts), -1), known.testable
    folds[tested] = np.unique(known.works[tested], return_inverse=True)[1] % _FOLDS
    for fold in range(folds.max() + 1):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        try:
            fitted = clone(classifier).fit([known.texts[row] for row in train], known.authors[train])
        except SamehandError:
            continue  # what is left is too little for this method, so these texts go untested
        chosen = fitted.predict_proba([known.texts[row] for row in test]).argmax(1)
        guesses |= dict(zip(test.tolist(), np.unique(known.authors[train])[chosen].tolist(), strict=True))
        progress("Checking on the known texts", fold + 1, folds.max() + 1)
    return guesses
