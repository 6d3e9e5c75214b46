"""The result of any task, as the API returns it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """One sentence; the library's result; a page that shows it; and files to save, by name.

    `notes` are what the page does not say. `job` is set if the server keeps this as a finished job.
    """

    summary: str
    result: Any
    page: str
    files: dict[str, str]
    notes: tuple[str, ...] = ()
    job: str | None = None
