"""What threads, processes and a cluster's workers have in common."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from samehand.errors import SamehandError

_is_worker = ContextVar("is_worker", default=False)


class WorkStopped(SamehandError):
    """The workers failed, and not the input: the same work can be tried again."""


def cores() -> int:
    """How many this code may use. A worker has one, since the others have their own."""
    if _is_worker.get():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order[Part, Result](
    start: Callable[[Part], Callable[[], Result]], parts: Iterable[Part], ahead: Callable[[], int]
) -> Iterator[tuple[Part, Result]]:
    """Keep only so many parts `ahead` under way. `start` returns what waits for a part's result."""
    waiting: deque[tuple[Part, Callable[[], Result]]] = deque()
    for part in parts:
        waiting.append((part, start(part)))
        while len(waiting) > ahead():
            first, result = waiting.popleft()
            yield first, result()
    while waiting:
        first, result = waiting.popleft()
        yield first, result()


def work(pickled: bytes, part: Any) -> Any:
    """In a worker: the pickled function, which holds a model and so is sent only once, on one part."""
    token = _is_worker.set(True)
    try:
        return _function(pickled)(part)
    finally:
        _is_worker.reset(token)


@lru_cache(maxsize=1)
def _function(pickled: bytes) -> Callable[[Any], Any]:
    from threadpoolctl import threadpool_limits

    function = pickle.loads(pickled)
    threadpool_limits(1, "blas")
    return function
