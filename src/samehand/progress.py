"""Progress reports from long computations."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called with what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def silent(task: str, done: int, total: int) -> None:
    """Show nothing."""


# scikit-learn's `fit` and `predict` have no argument for a callback.
_CALLBACK: ContextVar[Progress] = ContextVar("progress", default=silent)


@contextmanager
def watching(progress: Progress) -> Iterator[None]:
    """Inside this block, estimators report to `progress`."""
    token = _CALLBACK.set(progress)
    try:
        yield
    finally:
        _CALLBACK.reset(token)


def current_progress() -> Progress:
    return _CALLBACK.get()


def tracked[Item](task: str, items: Collection[Item]) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        yield item
        current_progress()(task, done, len(items))
