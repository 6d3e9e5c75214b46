"""The ways people spell "same author" and "different authors"."""

import re
import unicodedata

from samehand.files.tables.columns import header_key

# With TRUE and FALSE as spreadsheets save them in German, French, Spanish, Italian and Dutch.
_SAME = ["true", "t", "yes", "y", "same", "sameauthor", "wahr", "vrai", "verdadero", "vero", "waar"]
_DIFFERENT = ["false", "f", "no", "n", "different", "differentauthor", "differentauthors"]
_DIFFERENT += ["falsch", "faux", "falso", "onwaar"]
_WORDS = dict.fromkeys(_SAME, 1) | dict.fromkeys(_DIFFERENT, 0)
_NUMBER = re.compile(r"\+?0*([01])(?:[.,]0*)?(?:[eE][-+]?0+)?")

LABEL_REMEDY = "Write each label as 1 or 0, true or false, yes or no, or same or different."


def parse_label(spelling: str) -> int | None:
    """1 for one author, 0 for two, and None if it says neither."""
    number = _NUMBER.fullmatch(unicodedata.normalize("NFKC", spelling))
    if number:
        return int(number[1])
    return None if "?" in spelling else _WORDS.get(header_key(spelling))
