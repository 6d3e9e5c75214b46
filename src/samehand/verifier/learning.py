"""Fit a model to a user's data, whether that is labelled pairs or texts with authors."""

import warnings
from collections.abc import Sequence

import numpy as np

from samehand.errors import SamehandError
from samehand.files import Collection, Pairs
from samehand.progress import Progress, silent
from samehand.verifier.authors import draw_pairs, labelled_texts, with_several_works
from samehand.verifier.calibration import LENGTHS
from samehand.verifier.fitting import adapt_model
from samehand.verifier.model import Model, check_classes
from samehand.verifier.pairs import pair_features
from samehand.verifier.population.fitted import ENOUGH_WRITERS
from samehand.verifier.population.model import with_reference

_MOST_PAIRS = 3000  # of each class


def learn(
    model: Model,
    data: Pairs | Collection,
    *,
    topic: bool = True,
    C: float = 1.0,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
) -> Model:
    """Only a user's own labels can give weight to topic and copied runs. Drawn pairs teach style alone.

    Texts by enough authors also become the model's population. The weights serve for cases unlike it.
    """
    if isinstance(data, Pairs):
        rows, sides = data.good_rows, data.sides
        labels = check_classes(np.array(data.labels)[rows], data.name)
        return adapt_model(
            model,
            pair_features([sides[row] for row in rows], model.extractor, ignore, progress),
            labels,
            topic=topic,
            sample_weight=C,
        )

    texts = labelled_texts(data)
    several = with_several_works(texts)
    works = len({(text.author, text.work) for text in texts if text.author in several})
    # In a script without spaces, a whole paragraph would count as one word.
    sizes = [max(len(text.text.split()), len(text.text) // 12) for text in texts]
    longest = int(np.clip(2 * np.quantile(sizes or [0], 0.9), 30, LENGTHS[-1]))
    count = min(20 * works, _MOST_PAIRS)
    drawn = draw_pairs(texts, count, (max(longest // 30, 20), longest))
    # Many pairs cut from a few works know no more than those works do.
    sample_weight = C * min(works / max(count, 1), 1)
    adapted = adapt_model(
        model,
        pair_features(drawn.pairs, model.extractor, ignore, progress),
        drawn.labels,
        topic=False,
        sample_weight=sample_weight,
    )
    if len({text.author for text in texts}) < ENOUGH_WRITERS:
        return adapted
    try:
        return with_reference(adapted, data, ignore)
    except SamehandError as error:
        warnings.warn(f"{str(error).splitlines()[0]} Only the weights were fitted.", stacklevel=2)
        return adapted
