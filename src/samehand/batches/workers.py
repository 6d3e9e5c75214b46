"""What runs in a worker, on this machine or on a cluster."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from samehand.errors import SamehandError
from samehand.threads import is_worker


class WorkStopped(SamehandError):
    """The workers failed, and not the input: the same work can be tried again."""


def work(pickled: bytes, part: Any) -> Any:
    """In a worker: the pickled function, which holds a model and so is sent only once, on one part."""
    token = is_worker.set(True)
    try:
        return _function(pickled)(part)
    finally:
        is_worker.reset(token)


@lru_cache(maxsize=1)
def _function(pickled: bytes) -> Callable[[Any], Any]:
    from threadpoolctl import threadpool_limits

    function = pickle.loads(pickled)
    threadpool_limits(1, "blas")
    return function
