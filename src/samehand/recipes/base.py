"""The base class and types of every part of a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, dataclass_transform

import numpy as np
from scipy.special import logit
from sklearn.base import BaseEstimator

from samehand.array_types import Doubles

# A questioned text, and the known ones joined.
TextPair = tuple[str, str]
TextPairs = Sequence[TextPair]


class ReadPair(NamedTuple):
    """A pair that has been read and checked already. A bad row's texts are empty."""

    questioned: str
    known: str


class RecipeWarning(UserWarning):
    """A recipe ran, but its answers deserve less trust than they seem to."""


@dataclass_transform(eq_default=False)
class Estimator(BaseEstimator):
    """A scikit-learn estimator whose parameters are declared as a dataclass's fields are."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        dataclass(eq=False, repr=False)(cls)


def passages(pairs: TextPairs) -> list[str]:
    """Both texts of each pair in turn, so that `[::2]` and `[1::2]` of any result are the two sides."""
    return [text for pair in pairs for text in pair]


def sample_passages(pairs: TextPairs, count: int, seed: int) -> list[str]:
    """At most so many distinct texts, drawn at random."""
    texts = sorted(set(passages(pairs)))
    return [texts[at] for at in np.random.default_rng(seed).permutation(len(texts))[:count]]


def scores_of(model: Any, samples: Any) -> Doubles:
    """A two-class model's score for each sample, higher for "same", as log odds where it has any."""
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(samples), float)
    return logit(np.clip(np.asarray(model.predict_proba(samples), float)[:, 1], 1e-4, 1 - 1e-4))
