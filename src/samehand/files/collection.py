"""Many texts, perhaps with their authors: from a table, a folder or one file."""

import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from samehand.errors import SamehandError
from samehand.files.authors import (
    authors_by_layout,
    authors_in,
    composed,
    from_metadata,
    name_column_of,
    stylo_author,
)
from samehand.files.columns import USUAL_COLUMNS, Columns, header_key, missing_column
from samehand.files.documents import Document, read_document
from samehand.files.faults import check_unique, refusal
from samehand.files.folders import document_paths, is_folder
from samehand.files.inputs import display_name
from samehand.files.prose import LeftOut, extract_prose
from samehand.files.tables import is_table, read_table, table_sources
from samehand.files.tables.delimited import starts_with_header
from samehand.files.tables.table import OVERFULL, OVERFULL_REMEDY, Table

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
    if not is_document_file(source, columns):
        return collection_of(read_table(source, columns), columns, authors, keep_going, table_sources(source))
    document, path = read_document(source), Path(source)
    author = stylo_author(path) or document.author
    if authors and not author:
        raise refusal([f"{document.name}: its author is not given."], [_AUTHOR_REMEDY])
    names = [author] if author else None
    return Collection(document.name, [document.text], [path.name], names, {}, [document.left_out], (path,))


def is_document_file(source: Any, columns: Columns) -> bool:
    """Whether a source is one document. A pipe, like standard input, is taken for a table."""
    if not table_sources(source) or is_table(source):
        return False
    if os.path.isfile(source):  # noqa: PTH113 - never raises
        path = Path(source)
        return path.suffix.lower() not in ("", ".txt", ".dat") or not starts_with_header(path, columns)
    return not os.path.exists(source)  # noqa: PTH110


def collection_of(
    table: Table, columns: Columns, authors: bool, keep_going: bool, sources: tuple[Path, ...]
) -> Collection:
    text_column, author_column = table.find("text", columns), table.find("author", columns)
    if text_column is None:
        raise missing_column(table.name, "text", table.headers, "Add one, or name it with --text-column.")
    if authors and author_column is None:
        raise missing_column(table.name, "author", table.headers, "Add one, or name it with --author-column.")
    name_column = name_column_of(table, columns)
    count = len(table.rows)
    documents = [str(n) for n in range(1, count + 1)] if name_column is None else table.strings(name_column)
    check_unique(table.name, "document name", documents, table.rows)
    names = [""] * count if author_column is None else authors_in(table, author_column)

    texts, left_out, bad_rows = [], [], {}
    for at, text in enumerate(table.strings(text_column)):
        needed = {"text": text, "document name": documents[at], "author": names[at] or not authors}
        causes = [f"the {what} is empty." for what, value in needed.items() if not value]
        if not isinstance(table.cells[text_column][at], str):
            causes.append("the text is a list, where one text is needed.")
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
    relative = [PurePosixPath(composed(path.relative_to(folder).as_posix())) for path in paths]

    names: list[str] = []
    extra: dict[str, list[str]] = {}
    if metadata is not None:
        names, extra = from_metadata(read_table(metadata, columns), columns, relative, name)
    documents, bad_rows = _read_documents(paths)
    names = names or authors_by_layout(relative, documents)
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
