"""One style vector for each text."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from samehand.array_types import Floats
from samehand.batches import parallel_map, with_progress
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.vectors import unit
from samehand.files import Collection
from samehand.files.notes import LeftOutTotal
from samehand.files.streams import ReadOptions, as_stream, on_cleaned
from samehand.progress import Progress, silent
from samehand.threads import in_batches
from samehand.verifier.storage import ModelSource, load_model


def embed(
    texts: Any, *, model: ModelSource = None, scheduler: str | None = None, progress: Progress = silent
) -> Floats:
    """One style vector of unit length for each text, as rows. The nearer two are, the more alike in style.

    `texts` is a text, any iterable of texts, a DataFrame, or the `Path` of a file, a folder or a table.
    What is left out of the texts, such as a quoted reply, is told in a warning.
    """
    extractor = load_model(model).extractor
    parts = as_stream(texts, parallel_map, ReadOptions(named=False, on_note=warnings.warn)).parts
    done = embeddings(parts, extractor, scheduler, progress, warnings.warn)
    return np.concatenate([np.zeros((0, extractor.size), np.float32), *(vectors for _, vectors in done)])


def embeddings(
    parts: Iterable[Collection],
    extractor: FeatureExtractor,
    scheduler: str | None,
    progress: Progress,
    on_note: Callable[[str], None],
) -> Iterator[tuple[Collection, Floats]]:
    done = parallel_map(partial(on_cleaned, partial(_vectors, extractor)), parts, scheduler)
    left_out, name = LeftOutTotal(), ""
    for part, (vectors, accounts) in with_progress(done, "Embedding texts", progress):
        left_out.add(accounts)
        name = part.name
        yield part, vectors
    for note in left_out.notes(name, "text"):
        on_note(note)


def _vectors(extractor: FeatureExtractor, part: Collection) -> Floats:
    def vectors(batch: list[str]) -> Floats:
        return unit(
            extractor.style(TokenizedBatch.of([[text] for text in batch], extractor.lexicon).passages)[1]
        )

    return np.concatenate(list(in_batches(vectors, part.texts, lambda text: extractor.effort * len(text))))
