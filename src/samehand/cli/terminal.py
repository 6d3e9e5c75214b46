"""What commands print: results on standard output, notes and progress on standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from samehand.files import printable
from samehand.files.validation import grouped
from samehand.progress import Progress

_LOG_SECONDS = 5


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def notes(messages: Iterable[str]) -> None:
    for message in messages:
        note(message)


def name_bad_rows(bad_rows: Mapping[int, str], fate: str) -> None:
    notes(f"{message} {fate}" for message in grouped(bad_rows.values()))


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Bars in a terminal. In a log, a line now and then, less often as the work goes on."""
    if not sys.stderr.isatty():
        yield _Log()
        return
    from rich import progress
    from rich.console import Console

    tasks: dict[str, Any] = {}
    with progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def show(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield show


class _Log:
    def __init__(self) -> None:
        self._start = self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now - self._last > min(max(_LOG_SECONDS, (now - self._start) / 10), 60):
            self._last = now
            note(f"{task}: {done:,} of {total:,}")
