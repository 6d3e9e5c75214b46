"""Progress from deep inside scikit-learn's `fit` and `predict`, which have no argument for it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from samehand.progress import Progress, silent

_WATCHER: ContextVar[Progress] = ContextVar("watcher", default=silent)


@contextmanager
def watching(progress: Progress) -> Iterator[None]:
    """Inside this block, recipes tell `progress` how far they have come."""
    token = _WATCHER.set(progress)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def tracked[Item](task: str, items: Collection[Item]) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        yield item
        _WATCHER.get()(task, done, len(items))
