"""Pairs of texts to verify, from a table or from PAN's files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from samehand.errors import Remedy, SamehandError
from samehand.files.collection.reading import is_document_folder
from samehand.files.escaping import quoted
from samehand.files.folders import is_folder
from samehand.files.inputs import display_name
from samehand.files.pan.verification import add_truth, pairs_file, read_problems, truth_file
from samehand.files.prose import LeftOut, extract_prose
from samehand.files.tables import read_table, table_parts, table_sources
from samehand.files.tables.columns import DEFAULT_COLUMNS, Columns, missing_column
from samehand.files.tables.id_column import with_id_column
from samehand.files.tables.labels import LABEL_REMEDY, parse_label
from samehand.files.tables.table import ERROR_REMEDY, OVERFULL, OVERFULL_REMEDY, Cell, Table, error_in
from samehand.files.validation import also_checking, check_rows, check_unique, combined_error
from samehand.files.zips import is_zip

SNIPPET = re.compile(r"\[\s?snippet\s?\]", re.IGNORECASE)

_TWO_COLUMNS = "or put the passages in columns TEXT1 and TEXT2."
_EMPTY_REMEDY = "Fill in each empty cell or passage, or remove its row."


@dataclass(frozen=True)
class Pairs:
    """Each questioned text with its known texts, in the input's order.

    A row in `bad_rows` has empty texts; if its label is at fault, that label is 0.
    """

    name: str
    ids: list[str] = field(repr=False)
    questioned: list[str] = field(repr=False)
    known: list[tuple[str, ...]] = field(repr=False)
    labels: list[int] | None = field(default=None, repr=False)
    bad_rows: dict[int, str] = field(default_factory=dict, repr=False)
    extra: dict[str, list[str]] = field(default_factory=dict, repr=False)
    sources: tuple[Path, ...] = field(default=(), repr=False)
    remedies: list[str] = field(default_factory=list, repr=False)  # for the bad rows
    share: float = field(default=1.0, repr=False)  # of the input, up to the end of these pairs
    left_out: list[tuple[LeftOut, ...]] = field(default_factory=list, repr=False)  # of each pair's texts
    notes: tuple[str, ...] = field(default=(), repr=False)  # how the IDs were found

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def sides(self) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
        """Each pair's questioned texts (there is one) and its known ones."""
        return [((text,), known) for text, known in zip(self.questioned, self.known, strict=True)]

    @property
    def good_rows(self) -> list[int]:
        return [at for at in range(len(self)) if at not in self.bad_rows]

    def cleaned(self) -> Pairs:
        """With only the authors' own prose. Pairs whose `left_out` is filled in are clean already."""
        if self.left_out:
            return self
        pairs = zip(self.questioned, self.known, strict=True)
        prose = [[extract_prose(text) for text in (first, *rest)] for first, rest in pairs]
        return replace(
            self,
            questioned=[pair[0].text for pair in prose],
            known=[tuple(item.text for item in pair[1:]) for pair in prose],
            left_out=[tuple(part for item in pair for part in item.left_out) for pair in prose],
        )


class _BadRow(SamehandError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


def split_pair(text: str) -> tuple[str, str]:
    """The two passages of "a [SNIPPET] b"."""
    try:
        questioned, (known,) = _checked(*_split(text, "The text"))
    except _BadRow as bad:
        raise combined_error([f"{quoted(text)}: {bad.cause}"], [bad.remedy]) from None
    return extract_prose(questioned).text, extract_prose(known).text


def read_pairs(
    source: Any, *, columns: Columns = DEFAULT_COLUMNS, labelled: bool = False, keep_going: bool = False
) -> Pairs:
    """Read a table (a path, "-" or a DataFrame), Parquet shards, a PAN folder or PAN's pairs.jsonl.

    Labels are required if `labelled`, and otherwise not looked at. All bad rows are listed in one error, or,
    with `keep_going`, in `bad_rows`.
    """
    tables, columns, sources, place = pair_tables(source, columns, whole=True)
    return pairs_of(next(tables), columns, labelled, keep_going, sources, place)


def pair_tables(
    source: Any, columns: Columns, *, whole: bool
) -> tuple[Iterator[Table], Columns, tuple[Path, ...], Path | None]:
    """A source's table, `whole` or in parts; its columns and its files; and where PAN's truth may be."""
    if is_folder(source):
        source = pairs_file(Path(source)) or source
    if is_document_folder(source):
        if is_zip(source):
            raise SamehandError(
                f"{display_name(source)}: this zip holds more than one table, or none.\n"
                "Unpack it, and name the table of pairs or the folder of PAN's problems."
            )
        table, files = read_problems(Path(source))
        return iter([table]), DEFAULT_COLUMNS, tuple(files), Path(source)
    sources = table_sources(source)
    tables = iter([read_table(source, columns)]) if whole else table_parts(source, columns)
    return tables, columns, sources, next(iter(sources), None)


def pairs_of(
    table: Table,
    columns: Columns,
    labelled: bool,
    keep_going: bool,
    sources: tuple[Path, ...],
    place: Path | None,
) -> Pairs:
    """The pairs in a table, which is used up. PAN's truth file is looked for at `place`."""
    _text_columns(table, columns)
    columns, notes = with_id_column(table, columns, of_pairs=True)
    id_column = table.find("id", columns)
    ids = table.names(id_column)
    truth = truth_file(place) if place and id_column is not None else None
    sources += (truth,) if truth else ()  # an input to protect, even when it isn't read
    if labelled and truth and table.find("label", columns) is None:
        add_truth(table, ids, truth)
    pairs = raw_pairs(table, columns, labelled)
    faults, remedies = () if keep_going else pairs.bad_rows.values(), [*pairs.remedies, Remedy.KEEP_GOING]
    with also_checking(lambda: check_rows(faults, remedies)):
        check_unique(table.name, "ID", ids, table.rows)
    check_rows(faults, remedies)
    return replace(pairs.cleaned(), sources=sources, notes=notes)


def raw_pairs(table: Table, columns: Columns, labelled: bool) -> Pairs:
    """The rows of a table or of a part, checked one by one, and not yet `cleaned`."""
    text_columns, id_column = _text_columns(table, columns), table.find("id", columns)
    ids = table.names(id_column)
    label_column = table.find("label", columns) if labelled else None
    if labelled and label_column is None:
        raise missing_column(table.name, "LABEL", table.headers, Remedy.LABEL_COLUMN)
    spellings = [] if label_column is None else table.strings(label_column)
    meanings = {spelling: parse_label(spelling) for spelling in set(spellings)}

    def faults(at: int) -> Iterator[_BadRow]:
        if not ids[at]:
            yield _BadRow("the ID is empty.", _EMPTY_REMEDY)
        if error := error_in("ID", ids[at]):
            yield _BadRow(error, ERROR_REMEDY)
        if spellings and meanings[spellings[at]] is None:
            cause = f"{quoted(spellings[at])} is not a label." if spellings[at] else "the label is missing."
            yield _BadRow(cause, LABEL_REMEDY)

    questioned: list[str] = []
    known: list[tuple[str, ...]] = []
    bad_rows: dict[int, str] = {}
    remedies: list[str] = []
    for at, row in enumerate(table.rows):
        found = list(faults(at))
        try:
            first, rest = _checked(*_take_passages(table, text_columns, at))
        except _BadRow as bad:
            found = [bad] if at in table.overfull else [bad, *found]
        if found:
            first, rest = "", ("",)
            which = f" (ID {quoted(ids[at])})" if id_column is not None and ids[at] else ""
            bad_rows[at] = f"{table.name}, row {row}{which}: " + " Also, ".join(bad.cause for bad in found)
            remedies += [bad.remedy for bad in found]
        questioned.append(first)
        known.append(rest)

    labels = [meanings[spelling] or 0 for spelling in spellings] if labelled else None
    extra = table.extra([*text_columns, id_column, label_column])
    return Pairs(
        table.name, ids, questioned, known, labels, bad_rows, extra, remedies=remedies, share=table.share
    )


def _text_columns(table: Table, columns: Columns) -> tuple[int, ...]:
    """The column that holds both passages, or the two that hold one each."""
    both, first, second = (table.find(role, columns) for role in ("text", "text1", "text2"))
    if first is not None and second is not None and not columns.text:
        if both is not None and not (columns.text1 or columns.text2):
            _check_agreement(table, both, first, second)
        return first, second
    if both is None and first is None and second is None:
        both = table.find("pair", columns)
    if both is None:
        wanted = "TEXT" if first is second else "TEXT1" if first is None else "TEXT2"
        remedy = (
            'Pairs need a header row with TEXT ("a [SNIPPET] b"), or TEXT1 and TEXT2. ' + Remedy.PAIR_COLUMNS
        )
        raise missing_column(table.name, wanted, table.headers, remedy)
    return (both,)


def _check_agreement(table: Table, both: int, first: int, second: int) -> None:
    for row, whole, *halves in zip(table.rows, *map(table.strings, (both, first, second)), strict=True):
        passages = [passage.strip() for passage in SNIPPET.split(whole)]
        if len(passages) == 2 and passages != halves:
            raise SamehandError(
                f"{table.name}, row {row}: TEXT holds one pair, and TEXT1 and TEXT2 another.\n"
                + Remedy.ONE_PAIR_COLUMN
            )


def _take_passages(table: Table, text_columns: tuple[int, ...], at: int) -> tuple[str, tuple[str, ...]]:
    cells: list[Cell] = [table.cells[column][at] for column in text_columns]
    for column in text_columns:
        table.cells[column][at] = ""  # or every text would be in memory twice
    if at in table.overfull:
        raise _BadRow(OVERFULL, OVERFULL_REMEDY)
    header = table.headers[text_columns[0]]
    if len(cells) == 1:
        return _split(cells[0], header)
    first, rest = ((cell,) if isinstance(cell, str) else cell or ("",) for cell in cells)
    if len(first) > 1:
        raise _BadRow(f"{header} holds {len(first)} texts.", "Give each pair one questioned text.")
    return first[0], rest


def _split(cell: Cell, header: str) -> tuple[str, tuple[str, ...]]:
    passages = SNIPPET.split(cell) if isinstance(cell, str) else cell
    if len(passages) == 2:
        return passages[0], (passages[1],)
    if not isinstance(cell, str):
        raise _BadRow(f"{header} is a list of {len(cell)}, not 2.", "Give each pair two texts.")
    if not cell.strip():
        raise _BadRow(f"{header} is empty.", _EMPTY_REMEDY)
    if error := error_in(f"cell in {header}", cell.strip()):
        raise _BadRow(error, ERROR_REMEDY)
    if len(passages) == 1:
        raise _BadRow(f"{header} has no [SNIPPET] between its two passages.", f"Add it, {_TWO_COLUMNS}")
    raise _BadRow(f"{header} has [SNIPPET] {len(passages) - 1} times.", f"Keep only one, {_TWO_COLUMNS}")


def _checked(questioned: str, known: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    first, *rest = [text.strip() for text in (questioned, *known)]
    if not first:
        raise _BadRow("the first (questioned) passage is empty.", _EMPTY_REMEDY)
    if not all(rest):
        which = "the second (known) passage" if len(rest) == 1 else f"known text {rest.index('') + 1}"
        raise _BadRow(f"{which} is empty.", _EMPTY_REMEDY)
    for what, text in (("first (questioned) passage", first), *(("known passage", text) for text in rest)):
        if error := error_in(what, text):
            raise _BadRow(error, ERROR_REMEDY)
    return first, tuple(rest)
