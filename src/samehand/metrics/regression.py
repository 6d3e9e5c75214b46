"""Logistic regression by one call, in every supported release of scikit-learn."""

from typing import Any


def logistic_regression(C: float, **settings: Any) -> Any:
    """Release 1.10 deprecates `C` for `alpha`, its inverse, but imbalanced-learn still requires 1.9."""
    from sklearn.linear_model import LogisticRegression

    strength = {"alpha": 1 / C} if "alpha" in LogisticRegression().get_params() else {"C": C}
    return LogisticRegression(**strength, **settings)
