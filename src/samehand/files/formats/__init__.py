"""Document formats. Each is a module with `read(data, name, tally) -> Content`, and a line in `FORMATS`."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from samehand.errors import SamehandError
from samehand.files.inputs import TEXT_LIMIT, check_size
from samehand.files.prose import Tally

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
    ".eml": "eml",
}
_WITH_PICTURES = {"word", "pdf", "epub", "eml"}
_UNREAD = {".doc", ".odt", ".pages", ".rtf", ".wpd", ".mobi", ".azw3"}

# For standard input, and for an extension that is unknown or says no more than "text".
_SIGNATURES = {
    rb"%PDF-\d": "pdf",
    rb"PK\x03\x04.{26}mimetype": "epub",
    rb"PK\x03\x04": "word",
    rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])": "html",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|TEI[\s>.])": "tei",
}


@dataclass(frozen=True)
class Content:
    """A document's text without its markup, and the author that it declares."""

    text: str
    author: str | None = None


def read_content(data: bytes, name: str, tally: Tally) -> Content:
    suffix = PurePath(name).suffix.lower()
    if suffix in _UNREAD or data.startswith(rb"{\rtf"):
        raise SamehandError(f"{name}: samehand does not read this format.\nSave it as .docx, .pdf or .txt.")
    kind = FORMATS.get(suffix, "plain")
    if kind == "plain":
        kind = next((k for start, k in _SIGNATURES.items() if re.match(start, data[:2000], re.DOTALL)), kind)
    if kind not in _WITH_PICTURES:
        check_size(len(data), TEXT_LIMIT, name)
    return import_module(f"{__name__}.{kind}").read(data, name, tally)
