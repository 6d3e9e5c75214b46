"""What the tasks' results share in how they print."""

import textwrap
from collections.abc import Iterable
from typing import Any

from samehand.files import printable


class Printed:
    """A result that shows its `lines` in a terminal and in a notebook."""

    def lines(self) -> Iterable[str]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n".join(_wrapped(line) for line in self.lines())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.005 <= share <= 0.995 else "over 99%" if share > 0.5 else "under 1%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _wrapped(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip(" ")) + 2)
    return textwrap.fill(
        printable(line), 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
