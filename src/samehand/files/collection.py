"""Many texts, perhaps with their authors: from a table, a folder or one file."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from samehand.errors import SamehandError
from samehand.files.columns import USUAL_COLUMNS, Columns, header_key, missing_column
from samehand.files.documents import Document, read_document
from samehand.files.faults import check_unique, refusal
from samehand.files.folders import document_paths, is_folder
from samehand.files.inputs import PathLike, display_name
from samehand.files.prose import LeftOut, extract_prose
from samehand.files.tables import is_table, read_table, table_sources
from samehand.files.tables.table import OVERFULL, OVERFULL_REMEDY, Table
from samehand.files.terminal import quoted

_AUTHOR_REMEDY = (
    "Put each author's files in a folder of their own, name them Author_Title.txt, "
    "or add a metadata.csv with the columns document and author."
)


@dataclass(frozen=True)
class Collection:
    """Texts with unique names. `authors` is None unless every text has one.

    A row in `bad_rows` has an empty text.
    """

    name: str
    texts: list[str] = field(repr=False)
    documents: list[str] = field(repr=False)
    authors: list[str] | None = field(default=None, repr=False)
    extra: dict[str, list[str]] = field(default_factory=dict, repr=False)
    left_out: list[tuple[LeftOut, ...]] = field(default_factory=list, repr=False)
    sources: tuple[Path, ...] = field(default=(), repr=False)
    bad_rows: dict[int, str] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.texts)


def read_collection(
    source: Any,
    *,
    columns: Columns = USUAL_COLUMNS,
    authors: bool = False,
    metadata: Any = None,
    keep_going: bool = False,
) -> Collection:
    """Read a table (a path, "-" or a DataFrame), a folder or one document. `authors` requires them.

    `metadata` is a table that gives the authors of a folder's files; a metadata.csv in the folder is found
    without it. With `keep_going`, unreadable rows and files are listed in `bad_rows`, not in an error.
    """
    if is_folder(source):
        return _read_folder(Path(source), columns, authors, metadata, keep_going)
    if metadata is not None:
        raise SamehandError(
            "A metadata table describes the files of a folder, and the texts are not a folder.\n"
            "Name the folder, or leave the metadata out."
        )
    if not is_document_file(source):
        return collection_of(read_table(source, columns), columns, authors, keep_going, table_sources(source))
    document, path = read_document(source), Path(source)
    author = _stylo_author(path) or document.author
    if authors and not author:
        raise refusal([f"{document.name}: its author is not given."], [_AUTHOR_REMEDY])
    names = [author] if author else None
    return Collection(document.name, [document.text], [path.name], names, {}, [document.left_out], (path,))


def is_document_file(source: Any) -> bool:
    return bool(table_sources(source)) and not is_table(source)


def collection_of(
    table: Table, columns: Columns, authors: bool, keep_going: bool, sources: tuple[Path, ...]
) -> Collection:
    text_column, author_column = table.find("text", columns), table.find("author", columns)
    if text_column is None:
        raise missing_column(table.name, "text", table.headers, "Add one, or name it with --text-column.")
    if authors and author_column is None:
        raise missing_column(table.name, "author", table.headers, "Add one, or name it with --author-column.")
    name_column = _name_column(table, columns)
    count = len(table.rows)
    documents = [str(n) for n in range(1, count + 1)] if name_column is None else table.strings(name_column)
    check_unique(table.name, "document name", documents, table.rows)
    names = [""] * count if author_column is None else _authors(table, author_column)

    texts, left_out, bad_rows = [], [], {}
    for at, text in enumerate(table.strings(text_column)):
        needed = {"text": text, "document name": documents[at], "author": names[at] or not authors}
        causes = [f"the {what} is empty." for what, value in needed.items() if not value]
        if causes or at in table.overfull:
            cause = OVERFULL if at in table.overfull else " Also, ".join(causes)
            bad_rows[at] = f"{table.name}, row {table.rows[at]}: {cause}"
        prose = extract_prose("" if at in bad_rows else text)
        texts.append(prose.text)
        left_out.append(prose.left_out)
    if bad_rows and not keep_going:
        remedies = [OVERFULL_REMEDY] if table.overfull else []
        raise refusal(bad_rows.values(), [*remedies, "Correct these rows, or remove them."])
    given = names if authors or all(names) else None
    extra = table.extra([text_column, name_column, None if given is None else author_column])
    return Collection(table.name, texts, documents, given, extra, left_out, sources, bad_rows)


def _name_column(table: Table, columns: Columns) -> int | None:
    column = table.find("document", columns)
    return table.find("id", columns) if column is None else column


def _authors(table: Table, column: int) -> list[str]:
    return [_composed(" ".join(name.split())) for name in table.strings(column)]


def _composed(name: str) -> str:
    # macOS spells é as two characters in file names, and a table spells it as one.
    return unicodedata.normalize("NFC", name)


def _read_folder(
    folder: Path, columns: Columns, authors: bool, metadata: Any, keep_going: bool
) -> Collection:
    name, paths = display_name(folder), document_paths(folder)
    if metadata is None:
        found = (p for p in paths if p.parent == folder and is_table(p) and header_key(p.stem) == "metadata")
        metadata = next(found, None)
    metadata_paths = () if metadata is None else table_sources(metadata)
    skipped = {path.resolve() for path in metadata_paths}
    paths = [path for path in paths if path.resolve() not in skipped]
    if not paths:
        raise SamehandError(f"{name}: this folder holds no documents.\nName the folder that has the texts.")
    relative = [PurePosixPath(_composed(path.relative_to(folder).as_posix())) for path in paths]

    names: list[str] = []
    extra: dict[str, list[str]] = {}
    if metadata is not None:
        names, extra = _described(read_table(metadata, columns), columns, relative, name)
    documents, bad_rows = _read_documents(paths)
    names = names or _authors_by_layout(relative, documents)
    remedies = []
    for at, path in enumerate(paths):
        if authors and not names[at] and at not in bad_rows:
            bad_rows[at] = f"{display_name(path)}: its author is not given."
            remedies = [_AUTHOR_REMEDY]
    if bad_rows and not keep_going:
        raise refusal(bad_rows.values(), remedies)
    return Collection(
        name,
        ["" if at in bad_rows else document.text for at, document in enumerate(documents)],
        [str(path) for path in relative],
        names if authors or all(names) else None,
        extra,
        [document.left_out for document in documents],
        (*paths, *metadata_paths),
        bad_rows,
    )


def _read_documents(paths: list[Path]) -> tuple[list[Document], dict[int, str]]:
    documents, unread = [], {}
    for at, path in enumerate(paths):
        try:
            documents.append(read_document(path))
        except SamehandError as error:
            documents.append(Document(display_name(path), ""))
            unread[at] = str(error).replace("\n", " ")
    return documents, unread


def _authors_by_layout(paths: list[PurePosixPath], documents: list[Document]) -> list[str]:
    """Who wrote what: by folder, or else by stylo's file names, or else as the documents declare."""
    shared = 0  # folders that hold nothing but one other folder, as unzipping makes
    while all(len(path.parts) > shared + 1 for path in paths) and len({p.parts[shared] for p in paths}) == 1:
        shared += 1
    if any(len(path.parts) > shared + 1 for path in paths):
        return [path.parts[shared] if len(path.parts) > shared + 1 else "" for path in paths]
    by_name = [_stylo_author(path) for path in paths]
    if all(by_name) and (not shared or len(set(by_name)) > 1):
        return by_name
    if shared:
        return [path.parent.name for path in paths]
    return [document.author or author for document, author in zip(documents, by_name, strict=True)]


def _stylo_author(path: PathLike) -> str:
    author, underscore, _ = Path(path).stem.partition("_")
    return _composed(author.strip()) if underscore else ""


def _described(
    table: Table, columns: Columns, paths: list[PurePosixPath], folder: str
) -> tuple[list[str], dict[str, list[str]]]:
    """Each file's author and other columns. A row gives a path or a name, with or without extension."""
    name_column, author_column = _name_column(table, columns), table.find("author", columns)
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
        spelling = str(PurePosixPath(_composed(entry).replace("\\", "/")))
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
    return [] if author_column is None else by_file(_authors(table, author_column)), extra
