from collections.abc import Sequence
from typing import Any, Self

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from samehand.array_types import Doubles, Integers
from samehand.errors import SamehandError
from samehand.recipes.base import Estimator, TextPairs
from samehand.recipes.catalogue import VERIFIER
from samehand.recipes.classifiers import make_classifier
from samehand.recipes.factory import make_recipe
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Positive
from samehand.recipes.stacking import Stacked
from samehand.verifier.arrays import to_arrays
from samehand.verifier.estimator import Verifier
from samehand.verifier.model import Model
from samehand.verifier.storage import calibration_from, extractor_from


class VerifierScorer(Estimator):
    """The verifier as arrays, so that a saved stack holds its own copy."""

    model: Any = None
    topic: bool = True
    C: float = 1.0
    ignore: Sequence[str] = ()

    def fit(self, X: TextPairs, y: Integers) -> Self:
        fitted = Verifier(self.model, topic=self.topic, C=self.C, ignore=self.ignore).fit(X, y).model_
        self.profiler_, self.calibration_ = to_arrays(fitted.extractor), to_arrays(fitted.calibration)
        self.languages_ = to_arrays(fitted.languages)
        return self

    def decision_function(self, X: TextPairs) -> Doubles:
        calibrations = (
            calibration_from(self.calibration_, "calibration"),
            calibration_from(self.languages_, "languages"),
        )
        model = Model(extractor_from(self.profiler_), *calibrations, "")
        return model.log10_lr([([questioned], [known]) for questioned, known in X], self.ignore)


class Stack(Recipe):
    """A logistic regression over the out-of-fold scores of recipes and the verifier: names or estimators."""

    recipes: tuple[Any, ...] = (VERIFIER, "char-ngrams", "delta")
    C: Positive = 1.0

    def scorer(self) -> Any:
        if not self.recipes:
            raise SamehandError(f"stack: recipes is empty.\nName some, such as {VERIFIER},char-ngrams.")
        members: dict[str, Any] = {}
        for at, member in enumerate(self.recipes, 1):
            if member == VERIFIER or isinstance(member, Verifier):
                name, scorer = VERIFIER, VerifierScorer(**({} if member == VERIFIER else member.get_params()))
            else:
                recipe = (
                    member.checked() if isinstance(member, Recipe) else make_recipe(member, seed=self.seed)
                )
                name, scorer = recipe.name, recipe.scorer()
            members[f"{name} {at}" if name in members else name] = scorer
        final = make_pipeline(StandardScaler(), make_classifier("logistic", C=self.C))
        return Stacked(members, final, self.split, self.seed, probabilities=False)
