"""Run a function over the parts of an input: in this process, in several, or on a cluster."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from samehand.files import Collection, Pairs
from samehand.progress import Progress

_FEW = 6  # parts; threads finish these before processes would have paid for their start


def parallel_map[Part, Result](
    function: Callable[[Part], Result], parts: Iterable[Part], scheduler: str | None = None
) -> Iterator[tuple[Part, Result]]:
    """Each part with the function's result, in order: on this machine's cores, or on a Dask cluster.

    The function must be picklable. It may use `in_batches`, which has threads only where cores are idle.
    """
    parts = iter(parts)
    if scheduler is not None:
        from samehand.batches.dask_cluster import on_cluster

        return on_cluster(pickle.dumps(function), parts, scheduler)
    first = list(islice(parts, _FEW + 1))
    parts = chain(first, parts)
    if len(first) > _FEW:
        from samehand.batches.processes import on_processes, processes

        if processes() > 1:
            return on_processes(pickle.dumps(function), parts)
    return ((part, function(part)) for part in parts)


def with_progress[Rows: (Pairs, Collection), Result](
    done: Iterable[tuple[Rows, Result]], task: str, progress: Progress
) -> Iterator[tuple[Rows, Result]]:
    """Until the input's end, the total is estimated from the share of it that has been read."""
    rows = 0
    for part, result in done:
        rows += len(part)
        progress(task, rows, round(rows / part.share))
        yield part, result
