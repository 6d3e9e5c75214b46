"""Find the author's own prose in plain text, whatever format the text came from.

Each rule needs an explicit mark, and in doubt keeps the text: a stray line does less harm than a lost page.
"""

from samehand.files.prose.bibliography import without_bibliography
from samehand.files.prose.chat_log import without_time_stamps
from samehand.files.prose.comments import without_comments
from samehand.files.prose.drama import without_stage_directions
from samehand.files.prose.gutenberg import without_licence
from samehand.files.prose.hyphens import mend_hyphens
from samehand.files.prose.left_out import LeftOut, LeftOutCounter, Prose
from samehand.files.prose.mail import without_mail_parts
from samehand.files.prose.pages import without_running_heads

__all__ = ["LeftOut", "LeftOutCounter", "Prose", "extract_prose"]

_RULES = (
    without_licence,
    without_running_heads,
    without_time_stamps,
    without_mail_parts,
    without_comments,
    without_bibliography,
    without_stage_directions,
)
# Every rule needs one of these, and most cells of a large table have none.
_SIGNS = ("\n", "\r", "\f", "Gutenberg", "GUTENBERG", "essage")


def extract_prose(text: str, counter: LeftOutCounter | None = None) -> Prose:
    """Leave out licences, quoted mail, bibliographies and the like, and mend line-end hyphens."""
    if counter is None and not any(map(text.__contains__, _SIGNS)):
        return Prose(text.strip())
    counter = counter or LeftOutCounter()
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for rule in _RULES:
        text = rule(text, counter)
    return Prose(mend_hyphens(text).strip(), counter.left_out())
