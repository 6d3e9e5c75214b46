"""One saved e-mail (RFC 5322 and MIME)."""

import email
import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import Message
from email.utils import parseaddr

from samehand.errors import SamehandError
from samehand.files.formats import Content, html
from samehand.files.inputs import decode
from samehand.files.prose import LeftOutCounter, mail, replies

_SIGNATURES = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    return content_of(parse(data, name), name, counter)


def parse(data: bytes, name: str) -> Message:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # as PowerShell and Notepad may save it again
        data = decode(data, name).encode()
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    # Apple Mail's .emlx has the message's length before it, and a property list after it.
    if length := re.match(rb"(\d{1,12}) *\n", data):
        data = data[length.end() : length.end() + int(length[1])]
    with _reading(name):
        return email.message_from_bytes(data)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """The email package fails on a few malformed headers, and on parts that are nested very deep."""
    try:
        yield
    except (ValueError, TypeError, RecursionError) as error:
        raise SamehandError(f"{name}: not a readable e-mail.\nSave its text as plain text.") from error


def content_of(message: Message, name: str, counter: LeftOutCounter) -> Content:
    counter.add("e-mail header", " ".join(f"{header} {value}" for header, value in message.raw_items()))
    with _reading(name):
        text = re.sub(r"\r\n?", "\n", "\n\n".join(_texts(message, name, counter)))
        sender = sender_of(message)
    text = replies.without_earlier_messages(text + "\n", counter, is_mail=True)
    return Content(mail.without_quoted_lines(text, counter), sender)


def sender_of(message: Message) -> str | None:
    """The address, since one person's name is written in many ways, and two people may share one."""
    sender = str(message.get("From", ""))
    if " via " in sender:  # a mailing list has put its own address there
        sender = str(message.get("X-Original-From") or message.get("Reply-To") or sender)
    if "@" not in sender:  # list archives write "ann at example.org (Ann)"
        sender = sender.replace(" at ", "@", 1)
    sender = " ".join(sender.split())[:500]
    bracketed = re.search(r"<([^<>\s]+@[^<>\s]+)>$", sender)  # the name may have an unquoted comma
    address = bracketed[1] if bracketed else parseaddr(sender)[1]
    return address.lower() if "@" in address else sender or None


def _texts(part: Message, name: str, counter: LeftOutCounter) -> Iterator[str]:
    """Every part that a mail program shows as the message's text, on both sides of an inline picture."""
    kind = part.get_content_type()
    children = (
        [child for child in part.get_payload() if isinstance(child, Message)] if part.is_multipart() else []
    )
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    if kind in _ENCRYPTED:
        counter.add_uncounted("encrypted text")
    elif kind == "multipart/alternative" and children:
        yield from _preferred_part(children, name, counter)
    elif kind.startswith("multipart/") and children:
        for child in children:
            yield from _texts(child, name, counter)
    elif kind in ("text/plain", "text/html") and not is_attached:
        data = part.get_payload(decode=True)
        text = decode(data, name, part.get_content_charset("")) if isinstance(data, bytes) else ""
        if kind == "text/html":
            yield html.text_of(text, counter)
        elif str(part.get_param("format")).lower() == "flowed":
            yield _unfolded(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        else:
            yield text
    elif kind not in _SIGNATURES:
        counter.add_uncounted("attachments")


def _preferred_part(alternatives: list[Message], name: str, counter: LeftOutCounter) -> list[str]:
    """Prefer plain text, which marks quoted lines best, unless it was sent empty."""
    for part in sorted(alternatives, key=lambda part: part.get_content_type() != "text/plain"):
        texts = list(_texts(part, name, counter))
        if any(map(str.strip, texts)):
            return texts
    return []


def _unfolded(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends with a space goes on in the next, if that is quoted as deeply."""
    pieces: list[str] = []
    open_quotes = None
    for line in re.split(r"\r?\n", text):
        words = line.lstrip(">")
        quotes, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if quotes != open_quotes or words == "-- ":
            pieces.append(f"\n{quotes} " if quotes else "\n")
        is_flowed = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if is_flowed and delete_space else words)
        open_quotes = quotes if is_flowed else None
    return "".join(pieces)[1:]
