"""Mailboxes: an mbox file (RFC 4155), or any run of messages."""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from samehand.errors import SamehandError
from samehand.files.formats import Content, eml
from samehand.files.formats.messages import Message, by_one_sender
from samehand.files.inputs import DOCUMENT_LIMIT, MEGABYTE, TEXT_LIMIT, check_size, decode
from samehand.files.prose import LeftOut, LeftOutCounter, extract_prose

# With the date, since not every program escapes a line of prose that starts with "From ".
_POSTMARK = re.compile(rb"(?:\xef\xbb\xbf)?From (?:.{0,200}\d\d?:\d\d.{0,20} \d{4}.{0,30}|- ?|\S+@\S+ ?)\r?$")
_ESCAPED = re.compile(rb">+From ")
_UNKNOWN = "unknown sender"


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode(data, name).encode()
    return by_one_sender(messages(split(io.BytesIO(data), name), name), name, "mailbox", counter)


def split(file: IO[bytes], name: str) -> Iterator[tuple[str, bytes]]:
    """Each message's number and bytes. The mailbox module reads only paths, and splits at any "From "."""
    number, message = 0, bytearray()
    for line in iter(partial(file.readline, MEGABYTE), b""):
        if _POSTMARK.match(line):
            if number:
                yield str(number), bytes(message)
            number, message = number + 1, bytearray()
        elif number:
            message += line[1:] if _ESCAPED.match(line) else line
            check_size(len(message), DOCUMENT_LIMIT, name, " in one message")
        elif line.strip():
            raise SamehandError(
                f'{name}: not an mbox file, as it does not start with a "From " line.\n'
                "Export the mailbox again, or give this file the extension of its format."
            )
    if number:
        yield str(number), bytes(message)


def messages(raw: Iterable[tuple[str, bytes]], name: str) -> Iterator[Message]:
    """A message that is there twice, as under two of Gmail's labels, has its text only the first time."""
    seen: set[bytes] = set()
    for label, data in raw:
        place, counter = f"{name}, message {label}", LeftOutCounter()
        try:
            message = eml.parse(data, place)
            content = eml.content_of(message, place, counter)
        except SamehandError:
            yield Message(label, _UNKNOWN, "", (LeftOut(f"unreadable message {label}", 0),))
            continue
        check_size(len(content.text), TEXT_LIMIT, place)
        prose, sender = extract_prose(content.text, counter), content.author or _UNKNOWN
        if identifier := message.get("Message-ID"):
            key = hashlib.sha256(f"{identifier} {sender} {prose.text}".encode(errors="replace")).digest()
            if key in seen:
                yield Message(label, sender, "", (LeftOut("repeated messages", len(prose.text.split())),))
                continue
            seen.add(key)
        yield Message(label, sender, prose.text, prose.left_out)
