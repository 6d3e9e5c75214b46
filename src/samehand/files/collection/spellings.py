"""One spelling for each author."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from samehand.files.escaping import quoted
from samehand.files.validation import listed

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_PLAIN = str.maketrans("‘’ʼ´`‐‑–", "'''''---")


def author_key(name: str) -> str:
    """What is left of a name without case, invisible characters, or the shapes of its punctuation."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name).translate(_PLAIN))
    return " ".join(name.casefold().split())


class Spellings:
    """Names with one `author_key` get one spelling. Those `in_use` already, as in an index, come first."""

    def __init__(self, in_use: Iterable[str] = ()) -> None:
        self._chosen = {author_key(name): name for name in in_use}
        self._merged: dict[str, str] = {}

    def unified(self, names: Sequence[str]) -> list[str]:
        """A new author gets a spelling in mixed case if there is one, and the commonest of those."""
        counts, respelled = Counter(names), {}
        for name in sorted(counts, key=lambda name: (name.isupper(), name.islower(), -counts[name])):
            respelled[name] = self._chosen.setdefault(author_key(name), name)
            if respelled[name] != name:
                self._merged[name] = respelled[name]
        return [respelled[name] for name in names]

    def notes(self, source: str) -> tuple[str, ...]:
        merged = [f"{quoted(name)} as {quoted(chosen)}" for name, chosen in self._merged.items()]
        return (f"{source}: one author has several spellings; read {listed(merged)}.",) * bool(merged)
