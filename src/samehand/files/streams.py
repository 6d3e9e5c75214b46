"""Pairs and collections a part at a time, in memory that does not grow with the input.

Parts are not yet `cleaned`: that is for whichever core takes them. Faults are raised at the input's end, all
at once, and no part follows the first of them.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from samehand.errors import Remedy
from samehand.files.collection.listing import File, Listing
from samehand.files.collection.reading import (
    Collection,
    is_document_file,
    is_document_folder,
    misplaced_metadata,
    raw_texts,
    read_collection,
    read_files,
)
from samehand.files.collection.senders import holds_messages
from samehand.files.collection.spellings import Spellings
from samehand.files.inputs import display_name
from samehand.files.notes import LeftOutTotal, authors_notes
from samehand.files.pairs import Pairs, pair_tables, raw_pairs
from samehand.files.pan.verification import truth_file
from samehand.files.parts import in_parts
from samehand.files.prose import LeftOut
from samehand.files.tables import table_parts, table_sources
from samehand.files.tables.columns import DEFAULT_COLUMNS, Columns
from samehand.files.tables.frames import is_frame
from samehand.files.tables.id_column import with_id_column
from samehand.files.tables.table import Table
from samehand.files.text_sources import named_documents
from samehand.files.validation import UniqueNames, also_checking, check_rows, grouped, without_faults
from samehand.files.zips import Member

Accounts = list[tuple[LeftOut, ...]]
# Gives each list of files with what a function makes of it, in order, perhaps on several cores.
FileReader = Callable[
    [Callable[[list[File]], Collection], Iterable[list[File]]], Iterable[tuple[list[File], Collection]]
]

_FILE = 2_000  # what opening a file costs, in characters


@dataclass(frozen=True)
class ReadOptions:
    """How a collection is read."""

    columns: Columns = DEFAULT_COLUMNS
    metadata: Any = None  # a table with the authors of a folder's files
    on_bad_row: Callable[[str], None] | None = None  # if set, they are reported here and skipped
    numbered: int = 0  # texts without names are counted on from this
    passed_over: Path | None = None  # a folder that holds no documents, though it may lie among them
    named: bool = True  # whether names matter, and so may not be repeated
    authors: Sequence[str] | None = None  # if they matter: the spellings that are in use already
    on_note: Callable[[str], None] | None = None  # called with each note, after the last part
    clean: bool = False  # whether parts are `cleaned` here, for work that stays on one core


DEFAULT_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class Stream[Part: (Pairs, Collection)]:
    sources: tuple[Path, ...]
    parts: Iterator[Part]

    @classmethod
    def begun(cls, sources: tuple[Path, ...], parts: Iterator[Part]) -> Stream[Part]:
        """Reads the first part now, so that a wrong file or header is met before any long work."""
        return cls(sources, chain(list(islice(parts, 1)), parts))


def stream_pairs(
    source: Any, *, columns: Columns = DEFAULT_COLUMNS, keep_going: bool = False
) -> Stream[Pairs]:
    """What `read_pairs` reads, without labels or other columns."""
    tables, columns, sources, place = pair_tables(source, columns, whole=False)
    truth = place and truth_file(place)
    parts = _unique(_pairs(tables, columns), "ID")
    return Stream.begun(
        sources + ((truth,) if truth else ()),
        parts if keep_going else without_faults(parts, Remedy.KEEP_GOING),
    )


def as_stream(source: Any, reader: FileReader, options: ReadOptions = DEFAULT_OPTIONS) -> Stream[Collection]:
    """A collection as a program passes it. A string is a text, and only a `Path` is opened.

    An author who is not given is "".
    """
    columns, sources = options.columns, table_sources(source) if isinstance(source, os.PathLike) else ()
    if isinstance(source, os.PathLike) and options.metadata is None and holds_messages(source):
        source = read_collection(source)
        sources = source.sources
    if isinstance(source, os.PathLike) and is_document_folder(source):
        listing = Listing.of(Path(source), columns, options.metadata, options.passed_over)
        sources, parts = listing.sources, _files(listing, reader, display_name(source))
    elif options.metadata is not None:
        raise misplaced_metadata()
    elif isinstance(source, Collection):
        parts = iter([source])
    elif isinstance(source, os.PathLike) and is_document_file(source, columns):
        parts = iter([read_collection(source, columns=columns)])
    else:
        is_table = isinstance(source, os.PathLike) or is_frame(source)
        numbered = _rows(source, options) if is_table else _in_memory_parts(source, options.numbered)
        parts = _unique(numbered, "document name") if options.named else (part for part, _ in numbered)
    parts = _with_notes(parts, options)
    return Stream.begun(
        sources,
        without_faults(parts)
        if options.on_bad_row is None
        else _reporting_bad_rows(parts, options.on_bad_row),
    )


def on_cleaned[Done](work: Callable[[Collection], Done], part: Collection) -> tuple[Done, Accounts]:
    """Clean a part on the core that takes it. Gives what `work` makes of it, and what was newly left out."""
    cleaned = part.cleaned()
    return work(cleaned), [] if part.left_out else list(filter(None, cleaned.left_out))


def _pairs(tables: Iterator[Table], columns: Columns) -> Iterator[tuple[Pairs, Sequence[int]]]:
    for table in tables:
        columns, notes = (columns, ()) if table.before else with_id_column(table, columns, of_pairs=True)
        yield replace(raw_pairs(table, columns, False), extra={}, notes=notes), table.rows


def _rows(source: Any, options: ReadOptions) -> Iterator[tuple[Collection, Sequence[int]]]:
    columns = options.columns
    with closing(UniqueNames("title")) as titles:
        for table in table_parts(source, columns):
            columns, notes = (columns, ()) if table.before else with_id_column(table, columns, of_pairs=False)
            table.before += options.numbered
            texts = raw_texts(table, columns, False, None if options.numbered else titles)
            yield replace(texts, notes=notes), table.rows


def _with_notes(parts: Iterable[Collection], options: ReadOptions) -> Iterator[Collection]:
    """With one spelling for each author, if they matter. The notes come at the end."""
    spellings, texts_by, left_out = Spellings(options.authors or ()), Counter[str](), LeftOutTotal()
    notes, name, rule = list[str](), "", ""
    for part in parts:
        part = part.cleaned() if options.clean else part
        if options.authors is not None and part.authors:
            part = replace(part, authors=spellings.unified(part.authors))
            texts_by.update(author for at, author in enumerate(part.authors or ()) if at not in part.bad_rows)
        notes += part.notes
        left_out.add(part.left_out)
        name, rule = part.name, part.author_rule
        yield part
    if options.on_note:
        notes += *authors_notes(name, texts_by, rule), *spellings.notes(name), *left_out.notes(name, "text")
        for note in notes:
            options.on_note(note)


def _in_memory_parts(source: Any, numbered: int) -> Iterator[tuple[Collection, Sequence[int]]]:
    total, done = len(source) if isinstance(source, list | tuple) else 0, 0
    for part in in_parts(named_documents(source, numbered), lambda row: len(row[2].text)):
        names, authors, documents = map(list, zip(*part, strict=True))
        texts, left_out = (
            [document.text for document in documents],
            [document.left_out for document in documents],
        )
        rows = range(done + 1, (done := done + len(part)) + 1)
        yield (
            Collection("The texts", texts, names, authors, left_out=left_out, share=done / max(total, done)),
            rows,
        )


def _unique[Part: (Pairs, Collection)](
    parts: Iterable[tuple[Part, Sequence[int]]], what: str
) -> Iterator[Part]:
    """Each part comes with the numbers of its rows. After a repeat, parts are only checked."""
    faults, remedies = list[str](), list[str]()
    with closing(UniqueNames(what)) as names:
        for part, rows in parts:
            names.add(part.name, part.ids if isinstance(part, Pairs) else part.documents, rows)
            if names.are_unique:
                yield part
            else:
                faults += part.bad_rows.values()
                remedies += part.remedies
        with also_checking(lambda: check_rows(faults, remedies)):
            names.check()


def _reporting_bad_rows(parts: Iterable[Collection], tell: Callable[[str], None]) -> Iterator[Collection]:
    faults: list[str] = []
    for part in parts:
        faults += part.bad_rows.values()
        yield part
    for line in grouped(faults):
        tell(line)


def _files(listing: Listing, reader: FileReader, name: str) -> Iterator[Collection]:
    def size(file: File) -> int:
        if isinstance(file.source, Member):
            return _FILE + file.source.info.file_size
        return _FILE + (os.path.getsize(file.source) if os.path.isfile(file.source) else 0)  # noqa: PTH113, PTH202

    done = 0
    for _, texts in reader(read_files, in_parts(listing.unpacked(), size)):
        done += len(texts)
        yield replace(texts, name=name, share=done / len(listing.files), author_rule=listing.author_rule)
