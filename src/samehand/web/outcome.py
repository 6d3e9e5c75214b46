"""What every task hands back."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Outcome:
    """One sentence; the library's result; a page that shows it; and files to save, by name."""

    summary: str
    result: Any
    page: str
    files: dict[str, str]
