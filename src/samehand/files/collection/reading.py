"""Many texts, perhaps with their authors: from a table, a folder or one file."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from samehand.errors import Remedy, SamehandError
from samehand.files.collection.authors import (
    BY_FILE_NAME,
    authors_in,
    name_column_of,
    stylo_author,
)
from samehand.files.collection.listing import File, Listing
from samehand.files.collection.senders import holds_messages, read_messages
from samehand.files.collection.spellings import Spellings
from samehand.files.documents import Document, parse_document, read_document
from samehand.files.escaping import quoted
from samehand.files.folders import is_folder
from samehand.files.inputs import display_name
from samehand.files.notes import authors_notes
from samehand.files.prose import LeftOut, extract_prose
from samehand.files.tables import is_table, read_table, shards, table_sources, zipped_table
from samehand.files.tables.columns import DEFAULT_COLUMNS, Columns, missing_column
from samehand.files.tables.delimited import starts_with_header
from samehand.files.tables.id_column import with_id_column
from samehand.files.tables.table import ERROR_REMEDY, OVERFULL, OVERFULL_REMEDY, Table, error_in
from samehand.files.validation import UniqueNames, also_checking, check_rows, check_unique, combined_error
from samehand.files.zips import Member, is_zip

_NEEDED = "text", "document name", "author"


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
    notes: tuple[str, ...] = field(default=(), repr=False)  # how names were found, and which were merged
    author_rule: str = field(default="", repr=False)  # such as "folder"

    def __len__(self) -> int:
        return len(self.texts)

    def authors_notes(self) -> tuple[str, ...]:
        """Which authors were found, and by which rule."""
        return authors_notes(self.name, Counter(self.authors or ()), self.author_rule)

    def with_unified_authors(self) -> Collection:
        """A copy with one spelling for each author."""
        spellings = Spellings()
        authors = self.authors and spellings.unified(self.authors)
        return replace(self, authors=authors, notes=self.notes + spellings.notes(self.name))

    def cleaned(self) -> Collection:
        """With only the authors' own prose. Texts whose `left_out` is filled in are clean already."""
        if self.left_out:
            return self
        prose = [extract_prose(text) for text in self.texts]
        return replace(self, texts=[item.text for item in prose], left_out=[item.left_out for item in prose])


def read_collection(
    source: Any,
    *,
    columns: Columns = DEFAULT_COLUMNS,
    authors: bool = False,
    metadata: Any = None,
    keep_going: bool = False,
) -> Collection:
    """Read a table (a path, "-" or a DataFrame), a folder, a zip or one document.

    `authors` requires every text to have one.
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
        raise combined_error([f"{document.name}: its author is not given."], [Remedy.ADD_AUTHORS])
    names = [author] if author else None
    rule = BY_FILE_NAME if stylo_author(path) else "what the document declares"
    return Collection(
        document.name, [document.text], [path.name], names, {}, [document.left_out], (path,), author_rule=rule
    )


def misplaced_metadata() -> SamehandError:
    return SamehandError(
        "A metadata table describes the files of a folder, and the texts are not a folder.\n"
        "Name the folder, or leave the metadata out."
    )


def is_document_folder(source: Any) -> bool:
    """Whether a source is a folder or a zip, other than one that holds a table."""
    return not zipped_table(source) if is_zip(source) else is_folder(source) and not shards(source)


def is_document_file(source: Any, columns: Columns) -> bool:
    """Whether a source is one document. A pipe, like standard input, is taken for a table."""
    if is_folder(source) or is_zip(source) or not table_sources(source) or is_table(source):
        return False
    if os.path.isfile(source):  # noqa: PTH113 - never raises
        path = Path(source)
        return path.suffix.lower() not in ("", ".txt", ".dat") or not starts_with_header(path, columns)
    return not os.path.exists(source)  # noqa: PTH110


def collection_of(
    table: Table, columns: Columns, authors: bool, keep_going: bool, sources: tuple[Path, ...]
) -> Collection:
    columns, notes = with_id_column(table, columns, of_pairs=False)
    with closing(UniqueNames("title")) as titles:
        texts = raw_texts(table, columns, authors, titles)
    faults = () if keep_going else texts.bad_rows.values()
    with also_checking(lambda: check_rows(faults, texts.remedies)):
        check_unique(table.name, "document name", texts.documents, table.rows)
    check_rows(faults, texts.remedies)
    given = texts.authors if authors or all(texts.authors or [""]) else None
    used = [
        table.find("text", columns),
        name_column_of(table, columns),
        table.find("author", columns) if given else None,
    ]
    texts = replace(texts.cleaned(), authors=given, extra=table.extra(used), sources=sources, notes=notes)
    return texts.with_unified_authors()


def raw_texts(table: Table, columns: Columns, authors: bool, titles: UniqueNames | None) -> Collection:
    """The rows of a table or of a part, checked one by one, and not yet `cleaned`. An author may be "".

    `titles` holds those of the earlier parts, or is None if they are not known.
    """
    text_column, author_column = table.find("text", columns), table.find("author", columns)
    if text_column is None:
        raise missing_column(table.name, "text", table.headers, Remedy.TEXT_COLUMN)
    if authors and author_column is None:
        raise missing_column(table.name, "author", table.headers, Remedy.AUTHOR_COLUMN)
    texts, documents = table.strings(text_column), _document_names(table, columns, titles)
    names = [""] * len(texts) if author_column is None else authors_in(table, author_column)

    bad_rows, remedies = {}, [OVERFULL_REMEDY] * bool(table.overfull)
    for at, cell in enumerate(table.cells[text_column]):
        errors = list(
            filter(None, map(error_in, _NEEDED, (texts[at], documents[at], names[at]), strict=False))
        )
        if errors[-1:] == [error_in("author", names[at])] and not authors:  # it was looked up, and is unknown
            errors, names[at] = errors[:-1], ""
        needed = texts[at], documents[at], names[at] or not authors
        if all(needed) and isinstance(cell, str) and at not in table.overfull and not errors:
            continue
        causes = [f"the {what} is empty." for what, value in zip(_NEEDED, needed, strict=True) if not value]
        causes += errors if isinstance(cell, str) else ["the text is a list, where one text is needed."]
        cause = OVERFULL if at in table.overfull else " Also, ".join(causes)
        bad_rows[at], texts[at] = f"{table.name}, row {table.rows[at]}: {cause}", ""
        remedies += [ERROR_REMEDY] * bool(errors)
    remedies += ["Correct these rows, or remove them."] * bool(bad_rows)
    rule = "" if author_column is None else f"column {quoted(table.headers[author_column])}"
    return Collection(
        table.name,
        texts,
        documents,
        names,
        bad_rows=bad_rows,
        remedies=remedies,
        share=table.share,
        author_rule=rule,
    )


def _read_messages(source: Any) -> Collection:
    documents, sources = read_messages(source)
    texts, names = [each.text for each in documents], [each.name for each in documents]
    senders, left_out = [each.author or "" for each in documents], [each.left_out for each in documents]
    return Collection(
        display_name(source), texts, names, senders, left_out=left_out, sources=sources, author_rule="sender"
    ).with_unified_authors()


def _document_names(table: Table, columns: Columns, titles: UniqueNames | None) -> list[str]:
    """Without a column of names, the rows' titles or numbers. A title that may be taken gets both."""
    column = name_column_of(table, columns)
    names = table.names(column)
    if column is not None or (column := table.find("title", columns)) is None:
        return names
    given = (" ".join(title.split()) for title in table.strings(column))
    return [
        number if not title else title if _is_free(title, titles) else f"{title} ({number})"
        for title, number in zip(given, names, strict=True)
    ]


def _is_free(title: str, titles: UniqueNames | None) -> bool:
    # "1984" is also the name of that row, if it has no title.
    return titles is not None and not title.isdigit() and not error_in("", title) and titles.is_new(title)


def _read_folder(
    folder: Path, columns: Columns, authors: bool, metadata: Any, keep_going: bool
) -> Collection:
    listing = Listing.of(folder, columns, metadata)
    texts = read_files(listing.unpacked())
    names, bad_rows, remedies = texts.authors or [], dict(texts.bad_rows), list[str]()
    for at, file in enumerate(listing.files):
        if authors and not names[at] and at not in bad_rows:
            bad_rows[at], texts.texts[at] = f"{file.shown}: its author is not given.", ""
            remedies = [Remedy.ADD_AUTHORS]
    if bad_rows and not keep_going:
        raise combined_error(bad_rows.values(), remedies)
    return replace(
        texts,
        name=display_name(folder),
        authors=names if authors or all(names) else None,
        extra=listing.extra,
        sources=listing.sources,
        bad_rows=bad_rows,
        author_rule=listing.author_rule,
    ).with_unified_authors()


def read_files(files: Iterable[File]) -> Collection:
    """Some of a folder's files. An author may be ""."""
    texts, names, authors, left_out, unread = [], [], [], [], {}
    for at, file in enumerate(files):
        try:
            document = _read_file(file)
        except SamehandError as error:
            document, unread[at] = Document(file.shown, ""), str(error).replace("\n", " ")
        texts.append(document.text)
        names.append(file.name)
        authors.append((file.may_declare and document.author) or file.author)
        left_out.append(document.left_out)
    return Collection("", texts, names, authors, left_out=left_out, bad_rows=unread)


def _read_file(file: File) -> Document:
    if not isinstance(file.source, Member):
        return read_document(file.source)
    if isinstance(file.data, SamehandError):
        raise file.data
    return parse_document(file.data, file.shown)
