"""Report every fault of an input at once."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Protocol, TypeVar

from samehand.errors import SamehandError
from samehand.files.terminal import quoted


class Checked(Protocol):
    """A part of an input, with a message for each bad row."""

    @property
    def bad_rows(self) -> dict[int, str]: ...
    @property
    def remedies(self) -> Sequence[str]: ...


Part = TypeVar("Part", bound=Checked)


def refusal(faults: Iterable[str], remedies: Iterable[str] = ()) -> SamehandError:
    """One error with a line for each fault, then each remedy once."""
    return SamehandError("\n".join([*faults, *dict.fromkeys(remedies)]))


def without_faults(parts: Iterable[Part], *last_remedies: str) -> Iterator[Part]:
    """The parts before the first bad row. From there on they are only checked, and then all are refused."""
    faults: list[str] = []
    remedies: list[str] = []
    for part in parts:
        faults += part.bad_rows.values()
        remedies += part.remedies
        if not faults:
            yield part
    if faults:
        raise refusal(faults, [*remedies, *last_remedies])


def check_unique(name: str, what: str, values: Sequence[str], rows: Sequence[int]) -> None:
    """Refuse repeated IDs or document names, since an output could not tell them apart."""
    with closing(Names(what)) as names:
        names.add(name, values, rows)
        names.check()


class Names:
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

    @property
    def are_unique(self) -> bool:
        return not self._faults

    def check(self) -> None:
        if self._faults:
            raise refusal(self._faults, [f"Give each row its own {self._what}, or remove the repeated rows."])

    def close(self) -> None:
        self._seen.close()
