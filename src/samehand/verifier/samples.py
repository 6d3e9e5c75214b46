"""The `X` and `y` that scikit-learn passes round, as pairs and labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.errors import SamehandError
from samehand.files import Pairs, as_document, as_documents, read_pairs, split_pair
from samehand.files.escaping import quoted
from samehand.files.tables.frames import is_frame
from samehand.files.tables.labels import LABEL_REMEDY, parse_label
from samehand.verifier.model import check_classes
from samehand.verifier.pairs import Pair

_SHAPES = (
    'Pass pairs as (questioned, known), as "a [SNIPPET] b", or in a DataFrame with TEXT, or TEXT1 and TEXT2.'
)


def as_pairs(samples: Any) -> list[Pair]:
    if isinstance(samples, Pairs):
        return list(samples.sides)
    if is_frame(samples):
        headers = [header for header in samples.columns if str(header).strip().lower() != "id"]
        # Resampling repeats IDs, and two columns of text need no particular names.
        if len(headers) != 2 or any(str(header).strip().lower() == "text" for header in headers):
            return list(read_pairs(samples[headers]).sides)
        samples = samples[headers].to_numpy()
    if isinstance(samples, str | bytes) or not isinstance(samples, Iterable):
        raise SamehandError(f"X is of type {type(samples).__name__}, not a list of pairs.\n{_SHAPES}")
    return [_as_pair(sample, f"X[{at}]") for at, sample in enumerate(samples)]


def _as_pair(sample: Any, name: str) -> Pair:
    parts = list(sample) if isinstance(sample, Iterable) and not isinstance(sample, str) else [sample]
    try:
        if len(parts) == 1 and isinstance(parts[0], str):
            questioned, known = split_pair(parts[0])
            return [questioned], [known]
        if len(parts) != 2 or not (others := as_documents(parts[1], "known text")):
            raise SamehandError(f"This is not a pair of texts.\n{_SHAPES}")
        return [as_document(parts[0], "The questioned text").text], [other.text for other in others]
    except SamehandError as error:
        raise SamehandError(f"{name}: {error}") from None


def as_labels(y: Any, count: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The two labels as the caller spells them, "different" first, and each sample's as 0 or 1."""
    given = np.asarray(y).ravel()
    if y is None or len(given) != count:
        raise SamehandError(
            f"X has {count:,} pairs, and y has {len(given) * (y is not None):,} labels.\nGive each pair one."
        )
    spellings, places = np.unique(given.astype(str), return_inverse=True)
    meanings = [parse_label(spelling) for spelling in spellings]
    if None in meanings:
        raise SamehandError(f"y: {quoted(spellings[meanings.index(None)])} is not a label.\n{LABEL_REMEDY}")
    labels = check_classes(np.array(meanings)[places], "y")
    return given[[labels.argmin(), labels.argmax()]], labels
