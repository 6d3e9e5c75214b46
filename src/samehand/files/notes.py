"""Notes to the user on how an input was read."""

from collections import Counter
from collections.abc import Iterable, Mapping

from samehand.files.prose import LeftOut
from samehand.files.validation import listed


class LeftOutTotal:
    """What was left out of many texts or pairs, by kind."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()
        self._rows: Counter[str] = Counter()

    def add(self, accounts: Iterable[Iterable[LeftOut]]) -> None:
        """Each item lists what was left out of one text or pair."""
        for account in filter(None, accounts):
            kinds = set()
            for part in account:
                self._words[part.kind] += part.words
                kinds.add(part.kind)
            self._rows.update(kinds)

    def notes(self, source: str, noun: str) -> tuple[str, ...]:
        parts = [
            f"{kind} ({_counted(words, 'word') + ' ' if words else ''}in {_counted(self._rows[kind], noun)})"
            for kind, words in self._words.items()
        ]
        return (f"{source}: left out {listed(parts)}.",) * bool(parts)


def left_out_notes(source: str, accounts: Iterable[Iterable[LeftOut]], noun: str = "text") -> tuple[str, ...]:
    total = LeftOutTotal()
    total.add(accounts)
    return total.notes(source, noun)


def authors_notes(source: str, texts_by: Mapping[str, int], rule: str) -> tuple[str, ...]:
    """Which authors were found, by which rule, and how many texts each has."""
    found = [f"{author} ({count:,})" for author, count in texts_by.items() if author]
    without = f" {_counted(texts_by[''], 'text')} without an author." if "" in texts_by else ""
    by = f", by {rule}" if rule else ""
    return (f"{source}: {_counted(len(found), 'author')}{by}: {listed(found)}.{without}",) * bool(found)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
