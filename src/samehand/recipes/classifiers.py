"""Classifiers over features, by name."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.utils.class_weight import compute_sample_weight

from samehand.array_types import Doubles, Integers
from samehand.metrics.regression import logistic_regression
from samehand.progress import tracked
from samehand.recipes.base import Estimator
from samehand.recipes.cross_validation import held_out_rows
from samehand.recipes.extras import require

ClassifierName = Literal["logistic", "mlp", "boosting", "random-forest", "lightgbm", "xgboost"]


class Booster(ClassifierMixin, Estimator):
    """LightGBM or XGBoost with balanced classes, kept as the library's own text, not as a pickle."""

    library: str = "lightgbm"
    trees: int = 100
    seed: int = 0

    def fit(self, X: Any, y: Integers) -> Self:
        library, weights = require(self.library), compute_sample_weight("balanced", y)
        settings: dict[str, Any] = {"learning_rate": 0.05, "max_depth": 4, "seed": self.seed}
        if self.library == "lightgbm":
            settings |= {
                "objective": "binary",
                "verbosity": -1,
                "min_data_in_leaf": int(np.clip(len(y) // 10, 2, 20)),
                "deterministic": True,
                "force_col_wise": True,
            }
            booster = library.train(settings, library.Dataset(X, y, weight=weights), self.trees)
            self.text_, gains = booster.model_to_string(), booster.feature_importance("gain")
        else:
            settings |= {"objective": "binary:logistic", "max_bin": 64}
            booster = library.train(settings, library.DMatrix(X, y, weight=weights), self.trees)
            found = booster.get_score(importance_type="total_gain")
            self.text_ = booster.save_raw("json").decode()
            gains = np.array([found.get(f"f{at}", 0.0) for at in range(X.shape[1])])
        self.feature_importances_ = gains / max(gains.sum(), 1e-12)
        return self

    def decision_function(self, X: Any) -> Doubles:
        if self.library == "lightgbm":
            return require("lightgbm").Booster(model_str=self.text_).predict(X, raw_score=True)
        xgboost = require("xgboost")
        booster = xgboost.Booster(model_file=bytearray(self.text_.encode()))
        return booster.predict(xgboost.DMatrix(X), output_margin=True)


class Network(ClassifierMixin, Estimator):
    """A multilayer perceptron with balanced classes. It keeps the epoch with the least validation loss."""

    hidden: tuple[int, ...] = (16, 8)
    epochs: int = 40
    rate: float = 3e-3
    validation: float = 0.1  # with 0, it keeps the last epoch
    seed: int = 0

    def fit(self, X: Any, y: Integers) -> Self:
        parts = training_and_validation(y, self.validation, self.seed)
        weights, train = compute_sample_weight("balanced", y), parts["training"]
        network = MLPClassifier(
            self.hidden,
            alpha=0.1,
            batch_size=min(64, len(train)),
            learning_rate_init=self.rate,
            random_state=np.random.RandomState(self.seed),
        )
        self.losses_: dict[str, list[float]] = {name: [] for name in parts}
        for _ in tracked("Training the network", range(self.epochs)):
            network.partial_fit(X[train], y[train], classes=[0, 1], sample_weight=weights[train])
            probabilities = network.predict_proba(X)
            for name, rows in parts.items():
                self.losses_[name].append(
                    float(log_loss(y[rows], probabilities[rows], sample_weight=weights[rows]))
                )
            if is_best_epoch(self.losses_):
                self.layers_ = deepcopy(list(zip(network.coefs_, network.intercepts_, strict=True)))
        return self

    def decision_function(self, X: Any) -> Doubles:
        for weights, bias in self.layers_[:-1]:
            X = np.maximum(X @ weights + bias, 0)
        return np.ravel(X @ self.layers_[-1][0] + self.layers_[-1][1])


def training_and_validation(labels: Integers, share: float, seed: int) -> dict[str, Integers]:
    held = held_out_rows(labels, share, seed) if share else np.zeros(0, np.int64)
    return {"training": np.setdiff1d(np.arange(len(labels)), held)} | ({"validation": held} if share else {})


def is_best_epoch(losses: dict[str, list[float]]) -> bool:
    return "validation" not in losses or losses["validation"][-1] <= min(losses["validation"])


def make_classifier(name: ClassifierName, *, C: float = 1.0, trees: int = 100, seed: int = 0) -> Any:
    makers: dict[str, Callable[[], Any]] = {
        "logistic": lambda: logistic_regression(C, class_weight="balanced", max_iter=1000),
        # No validation split, since added or synthetic pairs would reach it.
        "mlp": lambda: Network(validation=0, seed=seed),
        "boosting": lambda: GradientBoostingClassifier(n_estimators=trees, random_state=seed),
        "random-forest": lambda: RandomForestClassifier(
            trees, min_samples_leaf=5, class_weight="balanced", random_state=seed
        ),
        "lightgbm": lambda: Booster("lightgbm", trees, seed),
        "xgboost": lambda: Booster("xgboost", trees, seed),
    }
    return makers[name]()
