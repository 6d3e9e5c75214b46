"""Batches on threads. NumPy releases the GIL, so they need no copy of the model."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from typing import Any

from samehand.files.parts import in_parts

_CHARACTERS = 400_000  # in a batch: large enough to hide Python's overhead, small enough for the cache
_MOST_THREADS = 8  # past this they only wait for the lock, and each holds a batch in memory

is_worker = ContextVar("is_worker", default=False)


def cores() -> int:
    """How many this code may use. A worker has one, since the others have their own."""
    if is_worker.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order[Part, Result](
    start: Callable[[Part], Callable[[], Result]], parts: Iterable[Part], ahead: Callable[[], int]
) -> Iterator[tuple[Part, Result]]:
    """At most `ahead()` parts are in flight. `start` returns a function that waits for a result."""
    waiting: deque[tuple[Part, Callable[[], Result]]] = deque()
    for part in parts:
        waiting.append((part, start(part)))
        while len(waiting) > ahead():
            first, result = waiting.popleft()
            yield first, result()
    while waiting:
        first, result = waiting.popleft()
        yield first, result()


def in_batches[Item, Result](
    function: Callable[[list[Item]], Result], items: Iterable[Item], size: Callable[[Item], int]
) -> Iterator[Result]:
    """The function's result for each batch, in order. `size` gives an item's characters."""
    batches, threads = in_parts(items, size, _CHARACTERS), min(cores(), _MOST_THREADS)
    first = list(islice(batches, 2))
    if min(len(first), threads) < 2:
        yield from map(function, chain(first, batches))
        return

    from concurrent.futures import ThreadPoolExecutor

    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        done = in_order(
            lambda batch: pool.submit(function, batch).result, chain(first, batches), lambda: 2 * threads
        )
        yield from (result for _, result in done)


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's own threads spin after each product, and take the cores from ours."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
