"""TF-IDF, with errors that a user can act on."""

from collections.abc import Sequence
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer

from samehand.errors import SamehandError


def character_tfidf(shortest: int, longest: int, size: int, **settings: Any) -> TfidfVectorizer:
    """Over the `size` commonest runs of characters."""
    return TfidfVectorizer(analyzer="char", ngram_range=(shortest, longest), max_features=size, **settings)


def fit_vocabulary(vectoriser: Any, texts: Sequence[str]) -> Any:
    try:
        return vectoriser.fit(texts)
    except ValueError as error:
        raise SamehandError(
            f"No vocabulary can be made from these texts ({error}).\n"
            "Give more or longer texts, or loosen the limits on which terms count."
        ) from error
