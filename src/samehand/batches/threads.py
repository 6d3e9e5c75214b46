"""Batches on threads. NumPy lets go of the interpreter's lock, so they need no copy of the model."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_CHARACTERS = 150_000  # in a batch: large enough to hide Python's overhead, small enough for the cache
_ITEMS = 2_000
_MOST_THREADS = 8  # past this they only wait for the lock, and each holds a batch in memory


def in_batches(
    function: Callable[[list[Item]], Result], items: Iterable[Item], size: Callable[[Item], int]
) -> Iterator[Result]:
    """The function's result for each batch, in order. `size` gives an item's characters."""
    batches = _batches(items, size)
    first, second = next(batches, None), next(batches, None)
    if first is None or second is None:
        yield from map(function, [first] if first else [])
        return

    from concurrent.futures import ThreadPoolExecutor

    from threadpoolctl import threadpool_limits

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(cores, _MOST_THREADS)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        waiting = deque(pool.submit(function, batch) for batch in (first, second))
        for batch in batches:
            waiting.append(pool.submit(function, batch))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += size(item)
        if characters >= _CHARACTERS or len(batch) == _ITEMS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
