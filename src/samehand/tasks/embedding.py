"""One style vector for each text."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from samehand.batches import in_batches, spread, with_progress
from samehand.evidence.encoder import Floats, unit
from samehand.evidence.profiles import Profiler
from samehand.evidence.reading import Reading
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
    profiler = load_model(model).profiler
    parts = as_stream(texts, spread, Options(named=False)).parts
    done = embeddings(parts, profiler, scheduler, progress)
    return np.concatenate([np.zeros((0, profiler.size), np.float32), *(own for _, own in done)])


def embeddings(
    parts: Iterable[Collection], profiler: Profiler, scheduler: str | None, progress: Progress
) -> Iterator[tuple[Collection, Floats]]:
    return with_progress(spread(partial(_vectors, profiler), parts, scheduler), "Embedding texts", progress)


def _vectors(profiler: Profiler, part: Collection) -> Floats:
    def vectors(batch: list[str]) -> Floats:
        return unit(profiler.style(Reading.of([[text] for text in batch], profiler.lexicon).passages)[1])

    return np.concatenate(
        list(in_batches(vectors, part.cleaned().texts, lambda text: profiler.effort * len(text)))
    )
