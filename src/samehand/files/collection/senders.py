"""A mailbox or a chat as a collection, whose authors are the senders."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from samehand.errors import SamehandError
from samehand.files.documents import Document
from samehand.files.folders import document_paths, entries, is_folder
from samehand.files.formats import HEAD, WHATSAPP_EXPORT, chat, format_of
from samehand.files.formats.messages import Message, by_one_sender
from samehand.files.inputs import DOCUMENT_LIMIT, MEGABYTE, PathLike, display_name, opened, read_bytes
from samehand.files.prose import LeftOut, LeftOutCounter
from samehand.files.tables import is_table

MAILBOX_LIMIT = 4_000 * MEGABYTE  # attachments are most of it, and are not kept

_MEDIA = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".mp4", ".mov", ".opus", ".m4a", ".mp3", ".vcf"}


def holds_messages(source: object) -> bool:
    """Whether this is the path of a mailbox or a chat, or of a folder that holds nothing else."""
    return isinstance(source, str | os.PathLike) and bool(_files(Path(source)))


def read_messages(source: PathLike) -> tuple[list[Document], tuple[Path, ...]]:
    """Each e-mail, or all of each sender's messages in a chat; and the files that they came from."""
    files, name = _files(Path(source)), display_name(source)
    documents, rest, empty = [], LeftOutCounter(), 0
    for message in _messages(Path(source), files):
        if message.text:
            documents.append(Document(message.name, message.text, message.left_out, author=message.sender))
        else:
            rest.include(message.left_out)
            empty += bool(message.sender)
    if not documents:
        raise SamehandError(f"{name}: no message has any text of its sender's.\nCheck the export.")
    if empty:
        rest.add_uncounted(f"{empty:,} message{'s' * (empty > 1)} with no new text")
    # What belongs to no text is reported with the first.
    rest.include(documents[0].left_out)
    documents[0] = replace(documents[0], left_out=rest.left_out())
    return documents, tuple(files)


def read_one_sender(folder: PathLike) -> Document:
    """A folder of messages as one author's text."""
    files, name, counter = _files(Path(folder)), display_name(folder), LeftOutCounter()
    kind = "chat" if "chat" in files.values() else "mailbox"
    content = by_one_sender(_messages(Path(folder), files), name, kind, counter)
    if not content.text:
        raise SamehandError(f"{name}: no message has any text of its sender's.\nCheck the export.")
    return Document(name, content.text, counter.left_out(), author=content.author)


def _messages(source: Path, files: dict[Path, str]) -> Iterator[Message]:
    def label(path: Path) -> str:
        return path.name if path == source else path.relative_to(source).as_posix()

    def mails() -> Iterator[tuple[str, bytes]]:
        for path, kind in files.items():
            if kind == "eml":
                yield label(path), read_bytes(path, DOCUMENT_LIMIT)
            elif kind == "mbox":
                with opened(path, MAILBOX_LIMIT) as file:
                    yield from (
                        (f"{label(path)}#{n}", data) for n, data in mbox.split(file, display_name(path))
                    )

    from samehand.files.formats import mbox  # it loads lxml

    yield from mbox.messages(mails(), display_name(source))
    for path in (path for path, kind in files.items() if kind == "chat"):
        for message in chat.messages(read_bytes(path, DOCUMENT_LIMIT), display_name(path)):
            yield replace(message, name=f"{label(path)}#{message.name}")
    if "media" in files.values():
        yield Message("", "", "", (LeftOut("attachments", 0),))


def _files(source: Path) -> dict[Path, str]:
    """The format of each file to read. There are none if the source is anything else."""
    if not is_folder(source):
        return {source: kind} if (kind := _format(source)) in ("mbox", "chat") else {}
    if is_folder(source / "cur") and is_folder(source / "new"):
        # Maildir++ keeps its other folders under names such as ".Sent".
        boxes = [source, *sorted(box for box in source.glob("*") if is_folder(box / "cur"))]
        parts = [box / part for box in boxes for part in ("cur", "new") if is_folder(box / part)]
        return {path: "eml" for part in parts for path in document_paths(part)}
    if _format(source / "mbox") == "mbox":  # Apple Mail's export
        return {source / "mbox": "mbox"}
    files: dict[Path, str] = {}
    paths = entries(source)
    is_whatsapp = sum(bool(WHATSAPP_EXPORT.fullmatch(path.name)) for path in paths) == 1
    for path in paths:
        if is_whatsapp and path.suffix.lower() in _MEDIA | {".pdf"}:
            files[path] = "media"
        elif not path.is_symlink() and (inner := _files(path)):
            files |= inner
        elif path.suffix != ".msf":  # Thunderbird's index
            return {}
    return files if set(files.values()) - {"media"} else {}


def _format(path: Path) -> str | None:
    try:
        # A pipe can be read only once, and a table's first cell may hold a chat.
        if not path.is_file() or (is_table(path) and path.suffix.lower() != ".json"):
            return None
        with path.open("rb") as file:
            return format_of(file.read(HEAD), path.name, file)
    except OSError, ValueError:
        return None  # reading it in the usual way will say what is wrong
