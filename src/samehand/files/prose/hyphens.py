"""Mend words that a line end has split at a hyphen."""

import re

_BREAK = re.compile(r"-(?<=\w-)[ \t]*(?:\r\n?|\n)[ \t]*(?=\w)")


def mend_hyphens(text: str) -> str:
    return _BREAK.sub("-", text) if "\n" in text else text
