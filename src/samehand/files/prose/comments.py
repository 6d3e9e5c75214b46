"""Comments and footnotes as Google Docs writes them in plain text: marked "[a]" and "[1]", at the end."""

import re
from itertools import count, product
from string import ascii_lowercase

from samehand.files.prose.left_out import COMMENTS, NOTES, LeftOutCounter

_COMMENT = re.compile(r"\n\[([a-z]{1,3})\](?! )")
# Not an editor's change of case, as in "[a]ll men".
_COMMENT_MARK = re.compile(r"(?:(?<![\s\"“‘'])|(?!\[\w\][a-z]))\[([a-z]{1,3})\]")
_RULE = "\n" + "_" * 16 + "\n"
_NOTE = re.compile(r"^\[(\d{1,4})\]", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[(\d{1,4})\]")


def without_comments(text: str, counter: LeftOutCounter) -> str:
    if (start := text.rfind("\n[a]")) > 0:
        labels = _COMMENT.findall(text, start)
        alphabet = ("".join(word) for size in count(1) for word in product(ascii_lowercase, repeat=size))
        if labels and all(map(str.__eq__, labels, alphabet, strict=False)):
            text = _cut(text, start, _COMMENT_MARK, set(labels), COMMENTS, counter)
    if (start := text.rfind(_RULE + "[1]")) > 0:
        text = _cut(text, start, _NOTE_MARK, set(_NOTE.findall(text, start)), NOTES, counter)
    return text


def _cut(
    text: str, start: int, mark: re.Pattern[str], labels: set[str], kind: str, counter: LeftOutCounter
) -> str:
    """Leave out the text from `start`, and its marks, if the text before has a mark for every label."""
    if not labels <= set(mark.findall(text, 0, start)):
        return text
    counter.add(kind, text[start:])
    return mark.sub(lambda found: "" if found[1] in labels else found[0], text[:start])
