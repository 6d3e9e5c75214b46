"""Find the author's own prose in plain text, whatever format the text came from."""

from samehand.files.prose.hyphens import mend_hyphens
from samehand.files.prose.parts import LeftOut, Prose, Tally

__all__ = ["LeftOut", "Prose", "Tally", "extract_prose"]


def extract_prose(text: str, tally: Tally | None = None) -> Prose:
    """Mend line-end hyphens."""
    tally = tally or Tally()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Prose(mend_hyphens(text).strip(), tally.left_out())
