"""Errors as the API reports them: worded for the page, and naming the field at fault."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

from samehand.errors import Remedy, SamehandError, column_remedy, reworded
from samehand.files import Columns, printable

REMEDIES: dict[str, str] = {
    Remedy.ADD_AUTHORS: "Type each author beside the text, or put each author's files in a folder.",
    Remedy.ADD_CANDIDATES: "Add candidates, or do not insist that one of them wrote each text.",
    Remedy.AUTHOR_COLUMN: "Choose the column that holds the authors, or add one.",
    Remedy.DOCUMENT_COLUMN: "Add one, headed document, with each file's name.",
    Remedy.ID_COLUMN: "Choose the column that holds the IDs.",
    Remedy.IGNORE: "add it under Options, to be left out.",
    Remedy.KEEP_GOING: "",
    Remedy.LABEL_COLUMN: "Choose the column of labels (1 for one author, 0 for two), or add one.",
    Remedy.ONE_PAIR_COLUMN: "Choose the column, or the two columns, to read.",
    Remedy.PAIR_COLUMNS: "If they have other headers, choose the columns.",
    Remedy.PERHAPS_ID_COLUMN: "If a column holds IDs, choose it.",
    Remedy.TABLE_ALONE: "Leave it out, or add it by itself where a table is asked for.",
    Remedy.TEXT_COLUMN: "Choose the column that holds the texts.",
    Remedy.UNPACK: "Unpack the zip, and choose its folder.",
} | {column_remedy(role.name): "Choose another column." for role in fields(Columns)}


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
def errors_in_field(field: str) -> Iterator[None]:
    """Attach the request's field to any error that has none."""
    try:
        yield
    except FieldError:
        raise
    except SamehandError as error:
        raise FieldError(str(error), field) from None


def for_web(message: str) -> str:
    return printable(reworded(message, REMEDIES))


def fault_of(error: Exception) -> Fault:
    """Of an unexpected error, only the kind and the place are logged: its message might quote a text."""
    if isinstance(error, SamehandError):
        return Fault(for_web(str(error)), error.field if isinstance(error, FieldError) else None)
    kind, frames = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("samehand").error("Unexpected %s at:\n%s", kind, frames)
    return Fault(
        f"samehand failed on this input ({kind}).\nThe server's terminal says where. Please report it."
    )
