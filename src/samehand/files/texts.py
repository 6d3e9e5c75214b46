"""Texts as a Python program passes them: strings, paths or documents."""

import os
import re
from collections.abc import Iterable, Sequence

from samehand.errors import SamehandError
from samehand.files.documents import Document, read_document
from samehand.files.folders import document_paths, is_folder
from samehand.files.inputs import TEXT_LIMIT, check_size
from samehand.files.prose import extract_prose
from samehand.files.terminal import quoted

TextSource = str | os.PathLike[str] | Document

_EXTENSIONS = "txt|text|md|html?|xml|tei|docx?|odt|rtf|pdf|epub|eml|csv"
_FILE_NAME = re.compile(rf"(\S+ ){{0,7}}\S+\.({_EXTENSIONS})|(\.{{0,2}}/|~/|[a-z]:\\)\S+", re.IGNORECASE)


def as_document(source: TextSource, name: str) -> Document:
    """A string is the text itself, and is cleaned as a file's would be. Only a `Path` is opened."""
    if isinstance(source, Document):
        return source
    if isinstance(source, os.PathLike):
        return read_document(source)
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
    prose = extract_prose(source)
    return Document(name, prose.text, prose.left_out)


def as_documents(sources: TextSource | Iterable[TextSource], name: str) -> list[Document]:
    """One text or several; the `Path` of a folder stands for its files. Strings are named by their number."""
    if isinstance(sources, str | bytes | os.PathLike | Document) or not isinstance(sources, Iterable):
        named = [(sources, f"The {name}")]
    else:
        named = [(source, f"{name.capitalize()} {number}") for number, source in enumerate(sources, 1)]
    return [as_document(file, label) for source, label in named for file in _files(source)]


def _files(source: TextSource) -> Sequence[TextSource]:
    return document_paths(source) if isinstance(source, os.PathLike) and is_folder(source) else [source]
