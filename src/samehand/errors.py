"""The error that users see."""

from collections.abc import Mapping
from enum import StrEnum


class SamehandError(ValueError):
    """A fault in the input, whose message names the place, the cause and the remedy.

    The command prints the message alone, with no traceback.
    """


class Remedy(StrEnum):
    """The remedies that depend on the interface, as the command words them."""

    ADD_AUTHORS = (
        "Put each author's files in a folder of their own, name them Author_Title.txt, "
        "or add a metadata.csv with the columns document and author."
    )
    ADD_CANDIDATES = 'Add candidates, or allow "none of these" by leaving out --closed.'
    AUTHOR_COLUMN = "Add one, or name it with --author-column."
    DOCUMENT_COLUMN = "Add one with each file's name, or name it with --document-column."
    ID_COLUMN = "Name the column with --id-column."
    IGNORE = "pass it with --ignore."
    KEEP_GOING = "--keep-going passes over these rows."
    LABEL_COLUMN = (
        "Add one (1 for the same author, 0 for different ones), or name it with --label-column. "
        "PAN's labels go in truth.txt or truth.jsonl beside the problems."
    )
    ONE_PAIR_COLUMN = "Choose with --text-column, or with --text1-column and --text2-column."
    PAIR_COLUMNS = "Name other headers with --text-column, or --text1-column and --text2-column."
    PERHAPS_ID_COLUMN = "If a column holds IDs, name it with --id-column."
    TABLE_ALONE = "Give a table by itself, as pairs or as a collection. Name a table of authors metadata.csv."
    TEXT_COLUMN = "Add one, or name it with --text-column."
    UNPACK = "Unpack the zip, and name its folder."


def column_remedy(role: str) -> str:
    """For a column that was named, and is not in the table."""
    return f"Correct --{role}-column."


def reworded(message: str, wordings: Mapping[str, str]) -> str:
    """A message with another interface's words for its remedies. It may have gathered many errors."""
    for remedy, words in wordings.items():
        message = message.replace(remedy, words)
    return message.strip()
