"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called with what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def silent(task: str, done: int, total: int) -> None:
    """Show nothing."""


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
