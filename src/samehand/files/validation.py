"""Validation errors, gathered so that all of an input's faults are reported at once."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from typing import Protocol

from samehand.errors import SamehandError
from samehand.files.escaping import quoted


class CheckedPart(Protocol):
    """A part of an input, with a message for each bad row."""

    @property
    def bad_rows(self) -> dict[int, str]: ...
    @property
    def remedies(self) -> Sequence[str]: ...


_FAULT = re.compile(r'(?P<source>.*?)(?:, row (?P<row>\d+)(?: \(ID ".*?"\))?)?: (?P<cause>.*)', re.DOTALL)
_PARTICULARS = re.compile(r'"[^"]*"|\d[\d,]*')
_IN_FULL = 3  # of many faults with one cause
_MANY = 10
_LISTED, _LISTED_ROWS = 30, 200


def listed(items: Sequence[str], most: int = _LISTED) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def grouped(faults: Iterable[str]) -> list[str]:
    """A line for each fault; but of many with one cause, the first few and then a line for all the others."""
    groups: defaultdict[object, list[tuple[int, str]]] = defaultdict(list)
    for at, fault in enumerate(faults):
        found = _FAULT.fullmatch(fault)
        # Rows are grouped by table, and files whatever their names.
        key = found and (found["row"] and found["source"], _PARTICULARS.sub("", found["cause"]))
        groups[key or at].append((at, fault))
    lines = []
    for group in groups.values():
        if len(group) >= _MANY:
            shown = [*(fault for _, fault in group[:_IN_FULL]), _summary(group[_IN_FULL:])]
            group = [(group[0][0], line) for line in shown]
        lines += group
    return [line for _, line in sorted(lines, key=lambda line: line[0])]


def _summary(group: Sequence[tuple[int, str]]) -> str:
    found = [match for _, fault in group if (match := _FAULT.fullmatch(fault))]
    if found[0]["row"] is None:
        return f"The same for {len(found):,} more: {listed([match['source'] for match in found])}."
    rows = enumerate(int(match["row"]) for match in found)
    runs = ([row for _, row in run] for _, run in groupby(rows, lambda pair: pair[1] - pair[0]))
    spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return f"{found[0]['source']}: the same in {len(found):,} more rows: {listed(spans, _LISTED_ROWS)}."


@contextmanager
def also_checking(read_other: Callable[[], object]) -> Iterator[None]:
    """If the block raises an input error, read another input too, and report the errors of both."""
    try:
        yield
    except SamehandError as first:
        try:
            read_other()
        except SamehandError as second:
            raise SamehandError("\n".join(dict.fromkeys(f"{first}\n{second}".split("\n")))) from first
        raise


def combined_error(faults: Iterable[str], remedies: Iterable[str] = ()) -> SamehandError:
    """One error with the faults `grouped`, then each remedy once."""
    return SamehandError("\n".join([*grouped(faults), *dict.fromkeys(remedies)]))


def check_rows(faults: Collection[str], remedies: Iterable[str]) -> None:
    if faults:
        raise combined_error(faults, remedies)


def without_faults[Part: CheckedPart](parts: Iterable[Part], *last_remedies: str) -> Iterator[Part]:
    """The parts before the first bad row. From there on they are only checked, and then all are refused."""
    faults: list[str] = []
    remedies: list[str] = []
    with also_checking(lambda: check_rows(faults, [*remedies, *last_remedies])):
        for part in parts:
            faults += part.bad_rows.values()
            remedies += part.remedies
            if not faults:
                yield part
    check_rows(faults, [*remedies, *last_remedies])


def check_unique(name: str, what: str, values: Sequence[str], rows: Sequence[int]) -> None:
    """Refuse repeated IDs or document names, since an output could not tell them apart."""
    with closing(UniqueNames(what)) as names:
        names.add(name, values, rows)
        names.check()


class UniqueNames:
    """`check_unique` for a table that comes in parts. SQLite spills them to a nameless temporary file."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (value BLOB PRIMARY KEY, row INTEGER) WITHOUT ROWID")
        self._faults: list[str] = []

    def add(self, table: str, values: Sequence[str], rows: Sequence[int]) -> None:
        pairs = zip(values, rows, strict=True)
        filled = [(value.encode(errors="surrogatepass"), row) for value, row in pairs if value]
        try:
            if self._seen.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?)", filled).rowcount == len(
                filled
            ):
                return
            for value, row in filled:
                (first,) = self._seen.execute("SELECT row FROM seen WHERE value = ?", [value]).fetchone()
                if first != row:
                    which = f"{self._what} {quoted(value.decode(errors='surrogatepass'))}"
                    self._faults.append(f"{table}, row {row}: duplicate {which}, first used in row {first}.")
        except sqlite3.Error as error:
            raise SamehandError(
                f"{table}: a temporary file cannot be written ({error}).\nCheck that the disk has room."
            ) from error

    def is_new(self, value: str) -> bool:
        """Whether this is the first time that it is met here."""
        key = value.encode(errors="surrogatepass")
        return bool(self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, 0)", [key]).rowcount)

    @property
    def are_unique(self) -> bool:
        return not self._faults

    def check(self) -> None:
        if self._faults:
            raise combined_error(
                self._faults, [f"Give each row its own {self._what}, or remove the repeated rows."]
            )

    def close(self) -> None:
        self._seen.close()
