"""Document formats. Each is a module with `read(data, name, tally) -> Content`, and a line in `FORMATS`."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import IO

from samehand.errors import SamehandError
from samehand.files.inputs import TEXT_LIMIT, check_size, encoding_of
from samehand.files.prose import LeftOutCounter
from samehand.files.prose.chat_log import is_chat

FORMATS = {
    ".txt": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".xml": "tei",
    ".tei": "tei",
    ".docx": "word",
    ".docm": "word",
    ".pdf": "pdf",
    ".epub": "epub",
    ".odt": "odt",
    ".ott": "odt",
    ".fodt": "odt",
    ".rtf": "rtf",
    ".tex": "latex",
    ".ltx": "latex",
    ".eml": "eml",
    ".emlx": "eml",
    ".mbox": "mbox",
    ".mbx": "mbox",
    ".srt": "subtitles",
    ".vtt": "subtitles",
    ".ass": "subtitles",
    ".ssa": "subtitles",
    ".sbv": "subtitles",
    ".ttml": "subtitles",
}
HEAD = 4096  # bytes by which a format is known
WHATSAPP_EXPORT = re.compile(r"(?:_chat|(?!\.)[^/]*WhatsApp[^/]*)\.txt")  # its name among its pictures

_WITH_PICTURES = {"word", "odt", "rtf", "pdf", "epub", "eml", "mbox", "chat"}
_UNREAD = {".doc", ".pages", ".wpd", ".mobi", ".azw3"}
_OUTLOOK = {".msg", ".pst", ".ost", ".olm"}

# For standard input, and for an extension that is unknown or says no more than "text".
_SIGNATURES = {
    rb"%PDF-\d": "pdf",
    rb"PK\x03\x04.{26}mimetype.{0,100}application/vnd\.oasis": "odt",
    rb"PK\x03\x04.{26}mimetype": "epub",
}
_HEADER = r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)"
_TEXT_SIGNATURES = {
    r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])": "html",
    r"<\?xml[^>]*>\s*<office:document\s": "odt",
    r"<(\?xml|TEI[\s>.])": "tei",
    r"(%.*\s+)*+\\(documentclass|documentstyle|RequirePackage)\b": "latex",
    rf"From \S.*\n{_HEADER}{{2}}": "mbox",
    rf"(?i){_HEADER}*?(Received|Return-Path|Message-ID|MIME-Version|Content-Type|Delivered-To):": "eml",
    r"WEBVTT\b|\[Script Info\]|(\d+ *\n)?\d\d?:\d\d:\d\d[,.]\d+ *--> *\d": "subtitles",
    r'(?s)\{.*"messages": ?\[\s*\{.*("sender_name":|"from_id":|"actor_id":|"date_unixtime":)': "chat",
}


@dataclass(frozen=True)
class Content:
    """A document's text without its markup, and the author that it declares."""

    text: str
    author: str | None = None


def read_content(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    kind, suffix = format_of(data[:HEAD], name, io.BytesIO(data)), PurePath(name).suffix.lower()
    if kind == "plain" and suffix in _UNREAD:
        raise SamehandError(f"{name}: samehand does not read this format.\nSave it as .docx, .pdf or .txt.")
    if kind == "plain" and suffix in _OUTLOOK and b"\0" in data[:HEAD]:
        raise SamehandError(f"{name}: samehand does not read Outlook's files.\nSave it as .eml or .mbox.")
    if kind not in _WITH_PICTURES:
        check_size(len(data), TEXT_LIMIT, name)
    return import_module(f"{__name__}.{kind}").read(data, name, counter)


def format_of(head: bytes, name: str, file: IO[bytes]) -> str:
    """By the name's extension, or else by the first bytes. The file itself is read only if it is a zip."""
    if head.startswith(rb"{\rtf"):  # often named .doc
        return "rtf"
    if (kind := FORMATS.get(PurePath(name).suffix.lower(), "plain")) != "plain":
        return kind
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if head.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
            parts = zipfile.ZipFile(file).namelist()
            if sum(bool(WHATSAPP_EXPORT.fullmatch(part)) for part in parts) == 1:
                return "chat"
        return "plain" if PurePath(name).suffix.lower() in _UNREAD else "word"
    try:
        text = re.sub(r"\r\n?", "\n", head.decode(encoding_of(head, name), "ignore")).lstrip()
    except SamehandError:
        return "plain"
    kinds = (kind for signature, kind in _TEXT_SIGNATURES.items() if re.match(signature, text))
    return next(kinds, "chat" if is_chat(text) else "plain")
