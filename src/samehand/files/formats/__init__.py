"""Document formats. Each is a module with `read(data, name, tally) -> Content`, and a line in `FORMATS`."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from samehand.errors import SamehandError
from samehand.files.prose import Tally

FORMATS = {
    ".txt": "plain",
}
_UNREAD = {".doc", ".odt", ".pages", ".rtf", ".wpd", ".mobi", ".azw3"}

# For standard input and unknown extensions.
_SIGNATURES: dict[bytes, str] = {}


@dataclass(frozen=True)
class Content:
    """A document's text without its markup, and the author that it declares."""

    text: str
    author: str | None = None


def read_content(data: bytes, name: str, tally: Tally) -> Content:
    suffix = PurePath(name).suffix.lower()
    if suffix in _UNREAD or data.startswith(rb"{\rtf"):
        raise SamehandError(f"{name}: samehand does not read this format.\nSave it as .docx, .pdf or .txt.")
    by_content = next((kind for start, kind in _SIGNATURES.items() if re.match(start, data[:2000])), "plain")
    return import_module(f"{__name__}.{FORMATS.get(suffix, by_content)}").read(data, name, tally)
