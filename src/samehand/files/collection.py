"""Many texts, perhaps with their authors: from a table, a folder or one file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from samehand.errors import SamehandError
from samehand.files.authors import (
    authors_in,
    name_column_of,
    stylo_author,
)
from samehand.files.columns import USUAL_COLUMNS, Columns, missing_column
from samehand.files.documents import Document, read_document
from samehand.files.faults import check_unique, refusal
from samehand.files.folders import is_folder
from samehand.files.inputs import display_name
from samehand.files.listing import File, Listing
from samehand.files.prose import LeftOut, extract_prose
from samehand.files.senders import holds_messages, read_messages
from samehand.files.tables import is_table, read_table, shards, table_sources
from samehand.files.tables.delimited import starts_with_header
from samehand.files.tables.table import OVERFULL, OVERFULL_REMEDY, Table

_NEEDED = "text", "document name", "author"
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
    remedies: list[str] = field(default_factory=list, repr=False)  # for the bad rows
    share: float = field(default=1.0, repr=False)  # of the input, up to the end of these texts

    def __len__(self) -> int:
        return len(self.texts)

    def cleaned(self) -> "Collection":
        """With only the authors' own prose. Texts that have an account of what was `left_out` are clean."""
        if self.left_out:
            return self
        prose = [extract_prose(text) for text in self.texts]
        return replace(self, texts=[own.text for own in prose], left_out=[own.left_out for own in prose])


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
    if metadata is None and holds_messages(source):
        return _read_messages(source)
    if is_document_folder(source):
        return _read_folder(Path(source), columns, authors, metadata, keep_going)
    if metadata is not None:
        raise misplaced_metadata()
    if not is_document_file(source, columns):
        return collection_of(read_table(source, columns), columns, authors, keep_going, table_sources(source))
    document, path = read_document(source), Path(source)
    author = stylo_author(path) or document.author
    if authors and not author:
        raise refusal([f"{document.name}: its author is not given."], [_AUTHOR_REMEDY])
    names = [author] if author else None
    return Collection(document.name, [document.text], [path.name], names, {}, [document.left_out], (path,))


def misplaced_metadata() -> SamehandError:
    return SamehandError(
        "A metadata table describes the files of a folder, and the texts are not a folder.\n"
        "Name the folder, or leave the metadata out."
    )


def is_document_folder(source: Any) -> bool:
    return is_folder(source) and not shards(source)


def is_document_file(source: Any, columns: Columns) -> bool:
    """Whether a source is one document. A pipe, like standard input, is taken for a table."""
    if is_folder(source) or not table_sources(source) or is_table(source):
        return False
    if os.path.isfile(source):  # noqa: PTH113 - never raises
        path = Path(source)
        return path.suffix.lower() not in ("", ".txt", ".dat") or not starts_with_header(path, columns)
    return not os.path.exists(source)  # noqa: PTH110


def collection_of(
    table: Table, columns: Columns, authors: bool, keep_going: bool, sources: tuple[Path, ...]
) -> Collection:
    texts = raw_texts(table, columns, authors)
    check_unique(table.name, "document name", texts.documents, table.rows)
    if texts.bad_rows and not keep_going:
        raise refusal(texts.bad_rows.values(), texts.remedies)
    given = texts.authors if authors or all(texts.authors or [""]) else None
    used = [
        table.find("text", columns),
        name_column_of(table, columns),
        table.find("author", columns) if given else None,
    ]
    return replace(texts.cleaned(), authors=given, extra=table.extra(used), sources=sources)


def raw_texts(table: Table, columns: Columns, authors: bool) -> Collection:
    """The rows of a table or of a part, checked one by one, and not yet `cleaned`. An author may be ""."""
    text_column, author_column = table.find("text", columns), table.find("author", columns)
    if text_column is None:
        raise missing_column(table.name, "text", table.headers, "Add one, or name it with --text-column.")
    if authors and author_column is None:
        raise missing_column(table.name, "author", table.headers, "Add one, or name it with --author-column.")
    texts, documents = table.strings(text_column), table.names(name_column_of(table, columns))
    names = [""] * len(texts) if author_column is None else authors_in(table, author_column)

    bad_rows = {}
    for at, cell in enumerate(table.cells[text_column]):
        needed = texts[at], documents[at], names[at] or not authors
        if all(needed) and isinstance(cell, str) and at not in table.overfull:
            continue
        causes = [f"the {what} is empty." for what, value in zip(_NEEDED, needed, strict=True) if not value]
        causes += [] if isinstance(cell, str) else ["the text is a list, where one text is needed."]
        cause = OVERFULL if at in table.overfull else " Also, ".join(causes)
        bad_rows[at], texts[at] = f"{table.name}, row {table.rows[at]}: {cause}", ""
    remedies = [OVERFULL_REMEDY] * bool(table.overfull) + ["Correct these rows, or remove them."] * bool(
        bad_rows
    )
    return Collection(
        table.name, texts, documents, names, bad_rows=bad_rows, remedies=remedies, share=table.share
    )


def _read_messages(source: Any) -> Collection:
    documents, sources = read_messages(source)
    texts, names = [each.text for each in documents], [each.name for each in documents]
    senders, left_out = [each.author or "" for each in documents], [each.left_out for each in documents]
    return Collection(display_name(source), texts, names, senders, left_out=left_out, sources=sources)


def _read_folder(
    folder: Path, columns: Columns, authors: bool, metadata: Any, keep_going: bool
) -> Collection:
    listing = Listing.of(folder, columns, metadata)
    texts = read_files(listing.files)
    names, bad_rows, remedies = texts.authors or [], dict(texts.bad_rows), []
    for at, file in enumerate(listing.files):
        if authors and not names[at] and at not in bad_rows:
            bad_rows[at], texts.texts[at] = f"{display_name(file.path)}: its author is not given.", ""
            remedies = [_AUTHOR_REMEDY]
    if bad_rows and not keep_going:
        raise refusal(bad_rows.values(), remedies)
    return replace(
        texts,
        name=display_name(folder),
        authors=names if authors or all(names) else None,
        extra=listing.extra,
        sources=listing.sources,
        bad_rows=bad_rows,
    )


def read_files(files: Sequence[File]) -> Collection:
    """Some of a folder's files. An author may be ""."""
    documents, unread = [], {}
    for at, file in enumerate(files):
        try:
            documents.append(read_document(file.path))
        except SamehandError as error:
            documents.append(Document(display_name(file.path), ""))
            unread[at] = str(error).replace("\n", " ")
    return Collection(
        "",
        [document.text for document in documents],
        [file.name for file in files],
        [
            (file.may_declare and read.author) or file.author
            for file, read in zip(files, documents, strict=True)
        ],
        left_out=[document.left_out for document in documents],
        bad_rows=unread,
    )
