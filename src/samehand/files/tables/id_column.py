"""Find a table's IDs under a header that is not the usual one, such as `test_id`."""

import re
from dataclasses import replace

from samehand.errors import Remedy, SamehandError
from samehand.files.escaping import quoted
from samehand.files.tables.columns import Columns, header_score
from samehand.files.tables.table import PANDAS_INDEX, Table
from samehand.files.validation import listed

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_ID = re.compile(r"(?:[a-z]|doc|pair|test|text|row|post|item|case|sample|uu|gu)?id|identifier")
# These head something that belongs to one side of a pair, or to a person.
_OF_ANOTHER = re.compile(
    r"\d+|[ab]|author.*|writer|user.*|student|(un)?known|questioned|first|second|left|right"
)
_PLAIN_VALUE = re.compile(r"(?!\d*[.,]\d+$)\S{1,64}")  # neither prose nor a measurement


def with_id_column(table: Table, columns: Columns, *, of_pairs: bool) -> tuple[Columns, tuple[str, ...]]:
    """The columns, with `id` set if an unusual one holds the IDs; and a note on how rows are named.

    A column's header must say ID, or in a table of pairs it may be the first. Its values must all differ.
    """
    roles = ("id",) if of_pairs else ("document", "id")
    if any(table.find(role, columns) is not None for role in roles):
        return columns, ()
    others = [
        at
        for at, header in enumerate(table.headers)
        if not (header_score([header], columns) or PANDAS_INDEX.fullmatch(header))
    ]
    words = {at: [word.lower() for word in _WORD.findall(table.headers[at])] for at in others}
    free = [at for at in others if not any(map(_OF_ANOTHER.fullmatch, words[at]))]
    # Answers under the wrong IDs are worse than a refusal, so in a file of pairs a few repeats are faults.
    strict = of_pairs and not table.is_frame
    found = [at for at in free if any(map(_ID.fullmatch, words[at])) and _are_ids(table, at, strict)]
    if len(found) > 1 and strict:
        headers = listed([quoted(table.headers[at]) for at in found])
        raise SamehandError(f"{table.name}: the IDs could be in any of {headers}.\n{Remedy.ID_COLUMN}")
    if of_pairs and not found and free and all(map(PANDAS_INDEX.fullmatch, table.headers[: free[0]])):
        plain = all(map(_PLAIN_VALUE.fullmatch, table.strings(free[0])))
        found = free[:1] if plain and _are_ids(table, free[0], False) else []
    if found:
        header, what = table.headers[found[0]], "IDs" if of_pairs else "names"
        return replace(columns, id=header), (
            f"{table.name}: the {what} are those in column {quoted(header)}.",
        )
    if of_pairs:
        remedy = f" {Remedy.PERHAPS_ID_COLUMN}" * bool(others)
        return columns, (f"{table.name}: there is no ID column, so the rows are numbered from 1.{remedy}",)
    return columns, ()


def _are_ids(table: Table, column: int, allow_faults: bool) -> bool:
    distinct = len(set(table.strings(column)) - {""})
    faults = len(table.rows) - distinct
    return not faults or (allow_faults and faults < distinct and faults <= max(distinct // 10, 1))
