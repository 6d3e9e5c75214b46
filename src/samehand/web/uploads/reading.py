"""Read a field's uploads as a collection, a document or pairs, with the client's corrections applied.

A preview and a job both read through here, so what was shown is what is run.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from samehand.errors import Remedy, SamehandError
from samehand.files import (
    Collection,
    Columns,
    Document,
    LeftOut,
    Pairs,
    as_documents,
    read_collection,
    read_document,
    read_pairs,
)
from samehand.files.collection.authors import author_name
from samehand.files.collection.spellings import Spellings
from samehand.files.notes import left_out_notes
from samehand.files.tables import is_table, zipped_table
from samehand.files.validation import combined_error, listed
from samehand.files.zips import is_zip
from samehand.tasks.texts import distinct
from samehand.web.uploads.storage import Group, saved_groups


@dataclass(frozen=True)
class Choices:
    """`groups` has a number for each file. Each group is read by itself, as the command reads one path.

    A text's key is the one that its preview gives.
    """

    groups: list[int] = field(default_factory=list)
    columns: dict[int, Columns] = field(default_factory=dict)  # by group
    authors: dict[str, str] = field(default_factory=dict)  # by key
    left_out: list[str] = field(default_factory=list)  # keys

    def columns_of(self, group: int) -> Columns:
        return self.columns.get(group, Columns())


class AuthorMode(Enum):
    NONE = auto()
    KNOWN = auto()  # a folder of documents may be one author's
    CLASS = auto()  # a folder is one author's only if its files name nobody
    OPTIONAL = auto()  # as for a class, but it may be that no text has one


@dataclass(frozen=True)
class UploadedText:
    key: str
    name: str
    text: str = field(repr=False)
    author: str
    left_out: tuple[LeftOut, ...]
    extra: dict[str, str]
    fault: str
    is_used: bool


@dataclass(frozen=True)
class UploadedTexts:
    """All that was found, usable or not."""

    texts: list[UploadedText]
    notes: list[str]
    faults: list[str]  # of a whole group
    remedies: list[str]
    rules: list[str]  # by which the authors were found
    has_authors: bool

    @property
    def used(self) -> list[UploadedText]:
        return [text for text in self.texts if text.is_used]

    def check(self) -> None:
        bad = [text.fault for text in self.used if text.fault]
        unsigned = [
            f"{text.name}: its author is not given."
            for text in self.used
            if self.has_authors and not (text.author or text.fault)
        ]
        if self.faults or bad or unsigned:
            remedies = self.remedies * bool(bad) + [Remedy.ADD_AUTHORS] * bool(unsigned)
            raise combined_error([*self.faults, *bad, *unsigned], remedies)
        if not self.used:
            raise SamehandError("Every text is left out.\nKeep at least one.")

    def collection(self, name: str) -> Collection:
        self.check()
        used, unused = self.used, [text.name for text in self.texts if not text.is_used]
        accounts = [text.left_out for text in used]
        chosen = [f"{name}: left out by choice: {listed(unused)}."] * bool(unused)
        headers = dict.fromkeys(header for text in used for header in text.extra)
        return Collection(
            name,
            [text.text for text in used],
            [text.name for text in used],
            [text.author for text in used] if self.has_authors else None,
            {header: [text.extra.get(header, "") for text in used] for header in headers},
            accounts,
            notes=(*self.notes, *chosen),
        )


def read_texts(folder: Path, choices: Choices, authors: AuthorMode) -> UploadedTexts:
    groups, left_out = saved_groups(folder), set(choices.left_out)
    texts, notes, faults, remedies, rules = [], list[str](), [], [], []
    for group in groups:
        try:
            found = _read_group(group, choices.columns_of(group.number), authors, is_alone=len(groups) == 1)
        except SamehandError as error:
            faults.append(group.with_client_names(str(error)))
            continue
        notes += map(group.with_client_names, found.notes)
        remedies += found.remedies
        rules += [group.with_client_names(found.author_rule)] * any(found.authors or ())
        names = _unwrapped(found.documents) if len(groups) == 1 else found.documents
        for at, document in enumerate(found.documents):
            key = f"{group.number}/{document}"
            author = author_name(choices.authors.get(key, found.authors[at] if found.authors else ""))
            extra = {header: values[at] for header, values in found.extra.items()}
            fault = group.with_client_names(found.bad_rows[at]) if at in found.bad_rows else ""
            texts.append(
                UploadedText(
                    key,
                    names[at],
                    found.texts[at],
                    author,
                    found.left_out[at],
                    extra,
                    fault,
                    key not in left_out,
                )
            )
    spellings, has_authors = Spellings(), authors is not AuthorMode.NONE
    if authors is AuthorMode.OPTIONAL and texts and not any(text.author for text in texts):
        has_authors = False
        notes.append("No reference text has an author, so each is taken for another person's.")
    names, spelt = distinct(text.name for text in texts), spellings.unified([text.author for text in texts])
    return UploadedTexts(
        [
            replace(text, name=name, author=author)
            for text, name, author in zip(texts, names, spelt, strict=True)
        ],
        [*notes, *spellings.notes("Authors") * has_authors],
        faults,
        remedies,
        list(dict.fromkeys(filter(None, rules))),
        has_authors,
    )


def table_of(group: Group) -> Path | None:
    """The group's one file, if that is a table."""
    first, *others = group.files
    return first if not others and (is_table(first) or zipped_table(first)) else None


def read_one_document(folder: Path) -> Document:
    group, path = only_file(folder)
    with group.errors_with_client_names():
        document = read_document(path)
    return replace(document, name=group.with_client_names(document.name))


def read_documents(group: Group, path: Path) -> list[Document]:
    """One, or those of a zip."""
    with group.errors_with_client_names():
        documents = as_documents(path, "text")
    return [replace(document, name=group.with_client_names(document.name)) for document in documents]


def read_table_of_pairs(folder: Path, choices: Choices, *, labelled: bool) -> Pairs:
    group, path = only_file(folder)
    with group.errors_with_client_names():
        pairs = read_pairs(path, columns=choices.columns_of(group.number), labelled=labelled)
    name = group.with_client_names(pairs.name)
    notes = *map(group.with_client_names, pairs.notes), *left_out_notes(name, pairs.left_out, "pair")
    return replace(pairs, name=name, notes=notes)


def only_file(folder: Path) -> tuple[Group, Path]:
    first, *others = [(group, path) for group in saved_groups(folder) for path in group.files]
    if others:
        raise SamehandError("There are several files, where one is needed.\nKeep one.")
    return first


def _read_group(group: Group, columns: Columns, authors: AuthorMode, *, is_alone: bool) -> Collection:
    """An author may be ""."""
    if table := table_of(group):
        if authors is AuthorMode.OPTIONAL:
            return _with_any_authors(table, columns)
        return read_collection(
            table, columns=columns, authors=authors is not AuthorMode.NONE, keep_going=True
        )
    first, *others = group.folder.iterdir()
    source = group.folder if others else first
    if authors is AuthorMode.NONE:
        return read_collection(source, columns=columns, keep_going=True)
    if others or not (first.is_dir() or is_zip(first)) or (authors is AuthorMode.OPTIONAL and is_alone):
        return _with_any_authors(source, columns)
    if authors is not AuthorMode.KNOWN and any((texts := _with_any_authors(source, columns)).authors or ()):
        return texts
    # From the folder above, its own name can be the author's.
    return _with_any_authors(group.folder, columns)


def _with_any_authors(source: Path, columns: Columns) -> Collection:
    texts = read_collection(source, columns=columns, keep_going=True)
    if not texts.authors:
        # `authors=True` finds the authors that are given, but blanks the texts that have none.
        with contextlib.suppress(SamehandError):
            signed = read_collection(source, columns=columns, authors=True, keep_going=True)
            return replace(texts, authors=signed.authors)
    return texts


def _unwrapped(names: Sequence[str]) -> Sequence[str]:
    """The names without any top folder that they all share."""
    splits = [name.partition("/") for name in names]
    is_wrapped = all(rest and folder == splits[0][0] for folder, _, rest in splits)
    return [rest for _, _, rest in splits] if is_wrapped else names
