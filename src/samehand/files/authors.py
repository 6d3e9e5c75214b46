"""Who wrote each text of a collection: by a table, by folders, or by file names."""

import unicodedata
from collections import defaultdict
from pathlib import Path, PurePosixPath

from samehand.files.columns import Columns, missing_column
from samehand.files.faults import check_unique, refusal
from samehand.files.inputs import PathLike, display_name
from samehand.files.tables.table import OVERFULL, Table
from samehand.files.terminal import quoted

_STYLO_FOLDERS = {"corpus", "primary_set", "secondary_set"}
_DECLARING = {".xml", ".tei", ".epub"}  # formats that name their author


def name_column_of(table: Table, columns: Columns) -> int | None:
    column = table.find("document", columns)
    return table.find("id", columns) if column is None else column


def authors_in(table: Table, column: int) -> list[str]:
    return list(map(author_name, table.strings(column)))


def author_name(spelling: str) -> str:
    return composed(" ".join(spelling.split()))


def composed(name: str) -> str:
    # macOS spells é as two characters in file names, and a table spells it as one.
    return unicodedata.normalize("NFC", name)


def authors_by_layout(paths: list[PurePosixPath]) -> tuple[list[str], bool]:
    """Who wrote what, by folder or by stylo's file names; and whether a declared author outranks that."""
    shared = 0  # folders that hold nothing but one other folder, as unzipping makes
    while all(len(path.parts) > shared + 1 for path in paths) and len({p.parts[shared] for p in paths}) == 1:
        shared += 1
    is_stylo = all(len(path.parts) > 1 and path.parent.name in _STYLO_FOLDERS for path in paths)
    if not is_stylo and any(len(path.parts) > shared + 1 for path in paths):
        return [path.parts[shared] if len(path.parts) > shared + 1 else "" for path in paths], False
    by_name = [stylo_author(path) for path in paths]
    # In ELTeC's ENG18400_Trollope.xml, what comes first is a shelf mark.
    if all(
        p.suffix.lower() in _DECLARING and name[-1:].isdigit() for p, name in zip(paths, by_name, strict=True)
    ):
        return by_name, True
    if all(by_name) and (is_stylo or not shared or len(set(by_name)) > 1):
        return by_name, False
    if shared and not is_stylo:
        return [path.parent.name for path in paths], False
    return by_name, True


def stylo_author(path: PathLike) -> str:
    author, underscore, _ = Path(path).stem.partition("_")
    return composed(author.strip()) if underscore else ""


def from_metadata(
    table: Table, columns: Columns, paths: list[PurePosixPath], folder: str
) -> tuple[list[str], dict[str, list[str]]]:
    """Each file's author and other columns. A row gives a path or a name, with or without extension."""
    name_column, author_column = name_column_of(table, columns), table.find("author", columns)
    if name_column is None:
        remedy = "Add one with each file's name, or name it with --document-column."
        raise missing_column(table.name, "document", table.headers, remedy)
    listed = table.strings(name_column)
    check_unique(table.name, "document name", listed, table.rows)
    files: defaultdict[str, set[int]] = defaultdict(set)
    for at, path in enumerate(paths):
        for spelling in (path.with_suffix(""), path.name, path.stem):
            files[str(spelling).casefold()].add(at)
    exact = {str(path): {at} for at, path in enumerate(paths)}

    faults = []
    row_of: dict[int, int] = {}
    for position, entry in enumerate(listed):
        spelling = str(PurePosixPath(composed(entry).replace("\\", "/")))
        matches = exact.get(spelling) or files[spelling.casefold()]
        place = f"{table.name}, row {table.rows[position]}"
        if position in table.overfull:
            faults.append(f"{place}: {OVERFULL}")
        elif len(matches) != 1:
            faults.append(f"{place}: {quoted(entry)} matches {len(matches) or 'no'} files in {folder}.")
        elif row_of.setdefault(min(matches), position) != position:
            faults.append(f"{place}: {quoted(entry)} is the file of an earlier row.")
    faults += [
        f"{table.name}: no row for {display_name(p)}." for at, p in enumerate(paths) if at not in row_of
    ]
    if faults:
        raise refusal(faults, ["Give each file one row, with its path inside the folder."])

    def by_file(values: list[str]) -> list[str]:
        return [values[row_of[at]] for at in range(len(paths))]

    extra = {header: by_file(values) for header, values in table.extra([name_column, author_column]).items()}
    return [] if author_column is None else by_file(authors_in(table, author_column)), extra
