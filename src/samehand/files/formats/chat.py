"""Chat exports: text, WhatsApp's zip, and the JSON of Telegram and Messenger."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from samehand.errors import SamehandError
from samehand.files.formats import WHATSAPP_EXPORT, Content
from samehand.files.formats.messages import Message, by_one_sender
from samehand.files.inputs import TEXT_LIMIT, check_size, decode
from samehand.files.prose import LeftOutCounter, chat_log, extract_prose
from samehand.files.zips import Archive


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    return by_one_sender(messages(data, name), name, "chat", counter)


def messages(data: bytes, name: str) -> Iterator[Message]:
    """All of one sender's messages as one, since most are a few words long."""
    general = LeftOutCounter()
    if data.startswith(b"PK"):
        archive = Archive(data, name, "zip", TEXT_LIMIT)
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
        data = archive.read(next(filter(WHATSAPP_EXPORT.fullmatch, parts)))
        if len(parts) > 1:
            general.add_uncounted("attachments")
    check_size(len(data), TEXT_LIMIT, name)
    text = re.sub(r"\r\n?", "\n", decode(data, name))
    found = (
        _from_json(text, name, general)
        if text.lstrip().startswith("{")
        else chat_log.chat_messages(text, general)
    )
    texts: defaultdict[str, list[str]] = defaultdict(list)
    counters: defaultdict[str, LeftOutCounter] = defaultdict(LeftOutCounter)
    for sender, header, words in found:
        prose = extract_prose(words)
        texts[sender] += filter(None, [prose.text])
        counters[sender].include(prose.left_out)
        counters[sender].add(chat_log.STAMPS, header)
    for sender, sender_texts in texts.items():
        yield Message(sender, sender, "\n\n".join(sender_texts), counters[sender].left_out())
    yield Message("", "", "", general.left_out())


def _from_json(text: str, name: str, counter: LeftOutCounter) -> Iterator[tuple[str, str, str]]:
    try:
        entries = json.loads(text)["messages"]
        is_messenger = any("sender_name" in entry for entry in entries)
        # Messenger lists the newest first.
        for entry in reversed(entries) if is_messenger else entries:
            sender, words = _messenger(entry) if is_messenger else _telegram(entry, counter)
            if entry.get("forwarded_from"):
                counter.add("forwarded messages", words)
            elif sender and words.strip():
                yield sender.strip(), sender, words.strip()
            else:
                counter.add_uncounted(chat_log.NOTICES)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SamehandError(f"{name}: not a readable chat ({error!r}).\nExport the chat again.") from error


def _telegram(entry: Any, counter: LeftOutCounter) -> tuple[str, str]:
    pieces = []
    for piece in entry["text"] if isinstance(entry.get("text"), list) else [entry.get("text", "")]:
        if isinstance(piece, dict) and piece.get("type") == "blockquote":
            counter.add("block quotations", piece["text"])
        else:
            pieces.append(piece["text"] if isinstance(piece, dict) else piece)
    return entry.get("from") or entry.get("from_id", ""), "".join(pieces)


def _messenger(entry: Any) -> tuple[str, str]:
    import ftfy

    # Meta escapes each byte of UTF-8 as if it were a character.
    return ftfy.fix_encoding(entry.get("sender_name", "")), ftfy.fix_encoding(entry.get("content", ""))
