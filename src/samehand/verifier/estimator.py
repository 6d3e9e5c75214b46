"""The verifier as a scikit-learn classifier."""

from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin

from samehand.verifier.base_estimator import BaseVerifier


class Verifier(BaseVerifier, ClassifierMixin, BaseEstimator):
    """Classifies pairs of texts: 1 for one author, 0 for two. Before `fit`, it answers as `model` does.

    Each sample is `(questioned, known)`, where `known` may be a list, or a string "a [SNIPPET] b".

    Parameters
    ----------
    model : a model's folder, or None for the shipped model.
    topic : whether `fit` may give weight to shared names, rare words and copied runs.
    C : how far `fit` may move from the model's own weights; smaller stays closer.
    ignore : texts, such as a set question, whose passages are left out.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.classifier_tags.multi_class = False
        return tags
