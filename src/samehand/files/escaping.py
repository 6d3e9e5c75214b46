"""Escape untrusted text for a terminal."""

import re

# Controls but tab and line feed; marks that reorder a line; surrogates, which cannot be encoded.
_HARMFUL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Spell out each control character, as in `\x1b`, so that a terminal shows it and does not obey it."""
    return _HARMFUL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def quoted(value: str) -> str:
    """A cell or a header as a message shows it: short, on one line and in quotation marks."""
    shown = value if len(value) <= 40 else value[:39] + "…"
    return '"' + printable(shown.replace("\n", " ")) + '"'
