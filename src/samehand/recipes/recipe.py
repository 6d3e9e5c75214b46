"""The base class of recipes: calibration, a threshold, saving and loading."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError

from samehand.array_types import Doubles, Integers
from samehand.errors import SamehandError
from samehand.files import Collection, Pairs
from samehand.files.inputs import PathLike
from samehand.recipes import storage
from samehand.recipes.base import Estimator, ReadPair, RecipeWarning, TextPair, TextPairs, scores_of
from samehand.recipes.calibration import ScoreCalibration
from samehand.recipes.catalogue import DESCRIPTION, RECIPES
from samehand.recipes.cross_validation import fit_held_out
from samehand.recipes.settings import Share, Whole, parsed, within
from samehand.text import normalise
from samehand.verifier.authors import draw_pairs, labelled_texts
from samehand.verifier.fitting import best_threshold
from samehand.verifier.model import check_classes, probability
from samehand.verifier.pairs import Pair
from samehand.verifier.samples import as_labels, as_pairs

MIN_PAIRS = 5  # of each class
_MANY = 30  # one answer for this many pairs is no accident
_BATCH = 20_000
_DRAWN_PAIRS, _DRAWN_WORDS = 1000, (50, 400)  # of each class, when training on texts with authors


class UnfittedError(SamehandError, NotFittedError):
    """A recipe was asked for answers before it was trained."""


class Recipe(ClassifierMixin, Estimator):
    """A classifier over pairs, used as `Verifier` is. A subclass declares its settings and its `scorer`."""

    marker: ClassVar[str] = DESCRIPTION  # the file that identifies a saved one's folder

    _: KW_ONLY
    calibration_folds: Annotated[int, within(2, 100)] = 5
    threshold: Share = 0.0  # the probability above which the label is 1; 0 tunes it for macro F1
    normalise: bool = False  # whether to make quote marks and dashes plain, as the verifier does
    seed: Whole = 0

    def scorer(self) -> Any:
        """An unfitted model over (text, text) samples, with `decision_function` or `predict_proba`."""
        raise NotImplementedError

    @property
    def split(self) -> float:
        """How pairs are held out for the calibration: see `fit_held_out`."""
        return self.calibration_folds

    @property
    def name(self) -> str:
        title = type(self).__name__
        return next((name for name, entry in RECIPES.items() if entry.title == title), title)

    @property
    def display_name(self) -> str:
        return getattr(self, "_label", self.name)

    @property
    def is_fitted(self) -> bool:
        return hasattr(self, "threshold_")

    def labelled(self, label: str) -> Self:
        """Set the `display_name`, which tells two recipes of one kind apart."""
        self._label = label
        return self

    def checked(self) -> Self:
        """A copy whose settings are in range and of their annotated types."""
        return type(self)(**parsed(type(self), self.name, self.get_params(deep=False)))

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the model, then its calibration and threshold on held-out scores.

        Labelled `Pairs`, and a `Collection` with authors, need no `y`.
        """
        if y is None and (isinstance(X, Collection) or (isinstance(X, Pairs) and X.labels)):
            X, y = training_pairs(X)
        validated, pairs = self.checked(), self._texts(X)
        classes, labels = as_labels(y, len(pairs))
        if (fewest := np.bincount(labels).min()) < MIN_PAIRS:
            raise SamehandError(
                f"{self.name} cannot be trained and calibrated when a class has only {fewest} pairs.\n"
                f"Give at least {MIN_PAIRS} of each; hundreds are better."
            )
        self.scorer_, rows, scores = validated._fit_scorer(pairs, labels)
        self.calibration_ = ScoreCalibration().fit(scores, labels[rows])
        self.prior_, self.classes_, self.trained_on_ = float(labels.mean()), classes, len(labels)
        probabilities = self.probability(self.calibration_.log10_lr(scores))
        self.threshold_ = validated.threshold or best_threshold(probabilities, labels[rows])
        if not self.calibration_.slope_:
            self._warn("its held-out scores were no better than chance, so every pair gets a ratio of 1")
        else:
            self._check_variety(probabilities > self.threshold_, "held-out training pairs")
        return self

    def fit_reference(self, texts: Collection) -> Self:
        """A recipe's population is what it is trained on."""
        if self.is_fitted or not texts.authors:
            raise SamehandError(
                f"{self.display_name} can take a reference only as its training texts, with their authors.\n"
                "Give every text an author, and leave out --train and --model."
            )
        return self.fit(texts)

    def _fit_scorer(self, pairs: TextPairs, labels: Integers) -> tuple[Any, Integers, Doubles]:
        scorer = self.scorer()
        if hasattr(scorer, "fit_held_out"):
            return scorer, *scorer.fit_held_out(pairs, labels)
        return fit_held_out(scorer, pairs, labels, self.split, self.seed)

    def raw_scores(self, X: Any) -> Doubles:
        """The system's own scores, before calibration. A pair with an empty text has none (NaN)."""
        self._check_fitted()
        pairs = self._texts(X)
        scores, rows = np.full(len(pairs), np.nan), [at for at, pair in enumerate(pairs) if all(pair)]
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            scores[batch] = scores_of(self.scorer_, [pairs[at] for at in batch])
        return scores

    def log10_lr(self, X: Any) -> Doubles:
        """The likelihood ratios, in log10."""
        scores = self.raw_scores(X)
        return self.calibration_.log10_lr(scores)

    def probability(self, log10_lr: ArrayLike) -> Doubles:
        return probability(log10_lr, self.prior_)

    def decide(self, log10_lr: ArrayLike) -> Integers:
        decisions = (self.probability(log10_lr) > self.threshold_).astype(np.int64)
        self._check_variety(decisions, "pairs")
        return decisions

    def predict_proba(self, X: Any) -> Doubles:
        same = self.probability(self.log10_lr(X))
        return np.column_stack([1 - same, same])

    def decision_function(self, X: Any) -> Doubles:
        """How far each probability is above the threshold."""
        return self.probability(self.log10_lr(X)) - self.threshold_

    def predict(self, X: Any) -> NDArray[Any]:
        decisions = self.decide(self.log10_lr(X))
        return self.classes_[decisions]

    def importances(self) -> dict[str, float]:
        """Each feature's or member's weight, largest first. Empty for a recipe with one score."""
        self._check_fitted()
        found: dict[str, float] = getattr(self.scorer_, "importances", dict)()
        return dict(sorted(found.items(), key=lambda item: -abs(item[1])))

    def losses(self) -> dict[str, list[float]]:
        """A network's loss in each epoch, on its training and any validation pairs."""
        self._check_fitted()
        return getattr(self.scorer_, "losses_", {})

    def save(self, folder: PathLike, inputs: Iterable[PathLike] = ()) -> None:
        """Write a folder that `load` and `--model` read."""
        self._check_fitted()
        storage.save(self, folder, inputs)

    @staticmethod
    def load(folder: PathLike, **options: Any) -> Recipe:
        """See `load_recipe`."""
        return load_recipe(folder, **options)

    def _texts(self, X: Any) -> list[TextPair]:
        def joined(texts: Iterable[str]) -> str:
            text = " ".join(texts)
            return normalise(text) if self.normalise else " ".join(text.split())

        read = isinstance(X, list) and all(isinstance(sample, ReadPair) for sample in X)
        pairs = [([questioned], [known]) for questioned, known in X] if read else as_pairs(X)
        return [(joined(questioned), joined(known)) for questioned, known in pairs]

    def _check_fitted(self) -> None:
        if not self.is_fitted:
            raise UnfittedError(f"{self.name} has not been trained.\nCall fit with labelled pairs first.")

    def _check_variety(self, decisions: NDArray[Any], what: str) -> None:
        if len(decisions) >= _MANY and len(set(decisions)) == 1:
            self._warn(f"it predicts one class, {int(decisions[0])}, for all {len(decisions):,} {what}")

    def _warn(self, fault: str) -> None:
        warnings.warn(f"{self.name}: {fault}.", RecipeWarning, stacklevel=3)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.classifier_tags.multi_class = True, False
        return tags


def load_recipe(
    folder: PathLike, *, endpoint: str = "", device: str = "", trusted: Sequence[type] = ()
) -> Recipe:
    """The recipe in a folder. The endpoint and the device come from the caller, never from the folder.

    `trusted` names any classes of your own that it holds.
    """
    return storage.load(Recipe, folder, endpoint, device, trusted)


def training_pairs(data: Pairs | Collection) -> tuple[list[ReadPair], list[int]]:
    """A table's good rows, or pairs drawn from texts with authors; and their labels."""
    if isinstance(data, Pairs):
        rows, sides = data.good_rows, data.sides
        labels = check_classes(np.array(data.labels)[rows], data.name)
        return _joined([sides[row] for row in rows]), labels.tolist()
    texts = labelled_texts(data)
    drawn = draw_pairs(texts, min(5 * len(texts), _DRAWN_PAIRS), _DRAWN_WORDS)
    return _joined(drawn.pairs), list(drawn.labels)


def _joined(pairs: Sequence[Pair]) -> list[ReadPair]:
    return [ReadPair(" ".join(questioned), " ".join(known)) for questioned, known in pairs]
