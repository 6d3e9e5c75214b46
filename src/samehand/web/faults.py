"""Errors as the API reports them: in words, with the input that they belong beside."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from samehand.errors import SamehandError
from samehand.files import printable


@dataclass(frozen=True)
class Fault:
    """The cause and the remedy, and the request's field that is at fault, if one is."""

    detail: str
    field: str | None = None


class FieldError(SamehandError):
    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except SamehandError as error:
        raise FieldError(str(error), field) from None


def fault_of(error: Exception) -> Fault:
    """Of an unexpected error, only the kind and the place are logged: its message might quote a text."""
    if isinstance(error, SamehandError):
        return Fault(printable(str(error)), error.field if isinstance(error, FieldError) else None)
    kind, frames = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("samehand").error("Unexpected %s at:\n%s", kind, frames)
    return Fault(
        f"samehand failed on this input ({kind}).\nThe server's terminal says where. Please report it."
    )
