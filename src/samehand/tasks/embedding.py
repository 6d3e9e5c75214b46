"""One style vector for each text."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from samehand.batches import in_batches, spread, with_progress
from samehand.features.batch import TokenizedBatch
from samehand.features.encoder import Floats, unit
from samehand.features.extractor import FeatureExtractor
from samehand.files import Collection
from samehand.files.streams import Options, as_stream
from samehand.progress import Progress, silent
from samehand.verifier.storage import ModelSource, load_model


def embed(
    texts: Any, *, model: ModelSource = None, scheduler: str | None = None, progress: Progress = silent
) -> Floats:
    """One style vector of unit length for each text, as rows. The nearer two are, the more alike in style.

    `texts` is a text, any iterable of texts, a DataFrame, or the `Path` of a file, a folder or a table.
    """
    extractor = load_model(model).extractor
    parts = as_stream(texts, spread, Options(named=False)).parts
    done = embeddings(parts, extractor, scheduler, progress)
    return np.concatenate([np.zeros((0, extractor.size), np.float32), *(own for _, own in done)])


def embeddings(
    parts: Iterable[Collection], extractor: FeatureExtractor, scheduler: str | None, progress: Progress
) -> Iterator[tuple[Collection, Floats]]:
    return with_progress(spread(partial(_vectors, extractor), parts, scheduler), "Embedding texts", progress)


def _vectors(extractor: FeatureExtractor, part: Collection) -> Floats:
    def vectors(batch: list[str]) -> Floats:
        return unit(
            extractor.style(TokenizedBatch.of([[text] for text in batch], extractor.lexicon).passages)[1]
        )

    return np.concatenate(
        list(in_batches(vectors, part.cleaned().texts, lambda text: extractor.effort * len(text)))
    )
