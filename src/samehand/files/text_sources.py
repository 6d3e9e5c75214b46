"""Texts as a Python program passes them: strings, paths or documents."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from samehand.errors import SamehandError
from samehand.files.collection.authors import author_name
from samehand.files.collection.senders import holds_messages, read_one_sender
from samehand.files.documents import Document, parse_document, read_document
from samehand.files.escaping import quoted
from samehand.files.folders import document_paths, is_folder
from samehand.files.inputs import TEXT_LIMIT, check_size, display_name
from samehand.files.prose import extract_prose
from samehand.files.prose.chat_log import is_chat
from samehand.files.zips import is_zip, members, opened_zip

TextSource = str | os.PathLike[str] | Document

_EXTENSIONS = (
    "txt|text|md|html?|xml|tei|docx?|odt|rtf|pdf|epub|eml|mbox|tex|srt|vtt|[ct]sv|parquet|jsonl|xlsx"
)
_FILE_NAME = re.compile(rf"(\S+ ){{0,7}}\S+\.({_EXTENSIONS})|(\.{{0,2}}/|~/|[a-z]:\\)\S+", re.IGNORECASE)


def as_document(source: TextSource, name: str) -> Document:
    """A string is the text itself, and is cleaned as a file's would be. Only a `Path` is opened."""
    if isinstance(source, Document):
        return source
    if isinstance(source, os.PathLike):
        return _only_document(source) if _is_zipped_folder(source) else read_document(source)
    if not isinstance(source, str):
        raise SamehandError(
            f"{name} is of type {type(source).__name__}.\nPass the text as a string, or a Path."
        )
    if not source.strip():
        raise SamehandError(f"{name} is empty.\nPass some text.")
    # By its look alone: whether such a file exists is no business of a text's.
    if len(source) < 500 and _FILE_NAME.fullmatch(source.strip()):
        raise SamehandError(
            f"{name}, {quoted(source)}, looks like the name of a file.\n"
            "Pass the text itself, or a pathlib.Path to have the file read."
        )
    check_size(len(source), TEXT_LIMIT, name)
    if is_chat(source):
        return parse_document(source.encode(errors="replace"), name)
    prose = extract_prose(source)
    return Document(name, prose.text, prose.left_out)


def as_documents(sources: TextSource | Iterable[TextSource], name: str) -> list[Document]:
    """One text or several; the `Path` of a folder or a zip stands for its files. Strings are numbered."""
    return [as_document(file, label) for file, label in _labelled(sources, name)]


def named_documents(sources: Any, numbered: int) -> Iterator[tuple[str, str, Document]]:
    """Each text's name and author, if it has one, as they are wanted.

    A mapping gives a text its name, or a list of texts their author. Other strings count on from `numbered`.
    """
    for key, entry in sources.items() if isinstance(sources, Mapping) else [(None, sources)]:
        if key is not None and not str(key).strip():
            raise SamehandError("A text or an author has an empty name.\nGive each a name.")
        author = "" if key is None or _is_one(entry) else author_name(str(key))
        for source, label in _labelled(entry, f"text by {author}" if author else "text"):
            document, numbered = as_document(source, label), numbered + 1
            if key is not None and not author:
                yield str(key), author, document
            else:
                yield str(numbered) if isinstance(source, str) else document.name, author, document


def _is_one(sources: object) -> bool:
    return isinstance(sources, str | bytes | os.PathLike | Document) or not isinstance(sources, Iterable)


def _labelled(sources: Any, name: str) -> Iterator[tuple[TextSource, str]]:
    for number, source in enumerate([sources] if _is_one(sources) else sources, 1):
        label = f"The {name}" if source is sources else f"{name[0].upper()}{name[1:]} {number}"
        is_many = isinstance(source, os.PathLike) and is_folder(source)
        if is_many and holds_messages(source):
            yield read_one_sender(source), label
            continue
        for file in document_paths(source) if is_many else [source]:
            yield from (
                (member, label) for member in (_unzipped(file) if _is_zipped_folder(file) else [file])
            )


def _is_zipped_folder(source: object) -> bool:
    return isinstance(source, os.PathLike) and is_zip(source) and not holds_messages(source)


def _unzipped(path: os.PathLike[str]) -> Iterator[Document]:
    if not (found := members(path)):
        raise SamehandError(
            f"{display_name(path)}: this zip holds no documents.\nName the one that has the texts."
        )
    with opened_zip(path) as archive:
        yield from (parse_document(member.read(archive), member.name) for member in found)


def _only_document(path: os.PathLike[str]) -> Document:
    if (count := len(members(path))) > 1:
        raise SamehandError(
            f"{display_name(path)}: this zip holds {count:,} files, where one document is needed.\n"
            "Unpack it, and name one of them."
        )
    (document,) = _unzipped(path)
    return document
