"""What was understood of a field's files, to be checked and corrected before a task is run."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from samehand.errors import SamehandError
from samehand.files import Columns, LeftOut, printable
from samehand.files.collection.authors import name_column_of
from samehand.files.parts import in_parts
from samehand.files.tables import table_parts
from samehand.files.tables.id_column import with_id_column
from samehand.tasks.printing import counted
from samehand.text import tokenise
from samehand.web.faults import for_web
from samehand.web.uploads.reading import (
    AuthorMode,
    Choices,
    UploadedText,
    UploadedTexts,
    only_file,
    read_documents,
    read_table_of_pairs,
    read_texts,
    table_of,
)
from samehand.web.uploads.storage import Group, saved_groups

Kind = Literal["documents", "texts", "known", "class", "reference", "pairs", "labelled"]

LISTED = 1000  # texts
_AUTHORS = {
    "texts": AuthorMode.NONE,
    "known": AuthorMode.KNOWN,
    "class": AuthorMode.CLASS,
    "reference": AuthorMode.OPTIONAL,
}


@dataclass(frozen=True)
class TextPreview:
    key: str
    name: str
    author: str
    words: int
    left_out: list[str]
    fault: str


@dataclass(frozen=True)
class AuthorPreview:
    name: str
    texts: int
    words: int


@dataclass(frozen=True)
class TablePreview:
    group: int
    name: str
    headers: list[str]
    columns: dict[str, str | None]  # the header that is read for each role


@dataclass(frozen=True)
class Preview:
    """`fault` is what a task would refuse these files for. Of very many texts, only some are listed."""

    summary: str = ""
    texts: list[TextPreview] = field(default_factory=list)
    authors: list[AuthorPreview] = field(default_factory=list)
    tables: list[TablePreview] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fault: str = ""


def preview(folder: Path, kind: Kind, choices: Choices) -> Preview:
    if kind in ("pairs", "labelled"):
        return _of_pairs(folder, choices, labelled=kind == "labelled")
    groups = saved_groups(folder)
    if kind == "documents":
        return _of_texts(UploadedTexts(list(_documents(groups)), [], [], [], [], has_authors=False), [])
    roles = ["text", "document"] + ["author"] * (kind != "texts")
    tables = [table for group in groups for table in _tables(group, choices.columns_of(group.number), roles)]
    return _of_texts(read_texts(folder, choices, _AUTHORS[kind]), tables)


def _of_texts(found: UploadedTexts, tables: list[TablePreview]) -> Preview:
    words = dict(zip((text.key for text in found.texts), _word_counts(found.texts), strict=True))
    used = [text for text in found.used if not text.fault]
    texts_by, words_by = (
        Counter(text.author for text in used if text.author and found.has_authors),
        Counter[str](),
    )
    for text in used:
        words_by[text.author] += words[text.key]
    summary = f"{counted(len(used), 'text')}, {counted(words_by.total(), 'word')}"
    shown = (
        found.texts if len(found.texts) <= LISTED else sorted(found.texts, key=lambda text: not text.fault)
    )
    notes = [
        *found.notes,
        *[f"Authors were found by {' and by '.join(found.rules)}."] * bool(found.rules and texts_by),
    ]
    notes += [f"Only {LISTED:,} of the {len(shown):,} texts are listed."] * (len(shown) > LISTED)
    try:
        found.check()
        fault = ""
    except SamehandError as error:
        fault = for_web(str(error))
    return Preview(
        f"{counted(len(texts_by), 'author')}, {summary}" if found.has_authors else summary,
        [
            TextPreview(
                t.key, printable(t.name), t.author, words[t.key], _described(t.left_out), for_web(t.fault)
            )
            for t in shown[:LISTED]
        ],
        [
            AuthorPreview(printable(name), texts_by[name], words_by[name])
            for name in sorted(texts_by)[:LISTED]
        ],
        tables,
        list(map(for_web, notes)),
        fault,
    )


def _of_pairs(folder: Path, choices: Choices, *, labelled: bool) -> Preview:
    group, _ = only_file(folder)
    roles = ["id", "text", "text1", "text2"] + ["label"] * labelled
    tables = _tables(group, choices.columns_of(group.number), roles)
    try:
        pairs = read_table_of_pairs(folder, choices, labelled=labelled)
    except SamehandError as error:
        return Preview(tables=tables, fault=for_web(str(error)))
    summary = counted(len(pairs), "pair") + (f", {sum(pairs.labels):,} by one author" if pairs.labels else "")
    return Preview(summary, tables=tables, notes=list(map(for_web, pairs.notes)))


def _documents(groups: Sequence[Group]) -> Iterator[UploadedText]:
    for group in groups:
        for path in group.files:
            name = path.relative_to(group.folder).as_posix()
            try:
                for read in read_documents(group, path):
                    key = f"{group.number}/{read.name}"
                    yield UploadedText(key, read.name, read.text, "", read.left_out, {}, "", is_used=True)
            except SamehandError as error:
                fault = str(error).replace("\n", " ")
                yield UploadedText(f"{group.number}/{name}", name, "", "", (), {}, fault, is_used=True)


def _tables(group: Group, columns: Columns, roles: Sequence[str]) -> list[TablePreview]:
    """The group's table, if it is one. What is wrong with it is told when it is read in full."""
    try:
        if not (path := table_of(group)):
            return []
        table = next(table_parts(path, columns))
    except SamehandError:
        return []
    read: dict[str, str | None] = dict.fromkeys(roles)
    with contextlib.suppress(SamehandError):
        columns, _ = with_id_column(table, columns, of_pairs="id" in roles)
    for role in roles:
        with contextlib.suppress(SamehandError):
            at = name_column_of(table, columns) if role == "document" else table.find(role, columns)
            read[role] = None if at is None else table.headers[at]
    return [TablePreview(group.number, group.with_client_names(table.name), table.headers, read)]


def _word_counts(texts: Sequence[UploadedText]) -> Iterator[int]:
    for part in in_parts((text.text for text in texts), len):
        tokens = tokenise(part)
        yield from np.bincount(tokens.owners[tokens.is_word], minlength=len(part)).tolist()


def _described(left_out: Sequence[LeftOut]) -> list[str]:
    return [part.kind + f" ({counted(part.words, 'word')})" * bool(part.words) for part in left_out]
