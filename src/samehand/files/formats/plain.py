"""Plain text."""

from samehand.files.formats import Content
from samehand.files.inputs import decode
from samehand.files.prose import Tally


def read(data: bytes, name: str, tally: Tally) -> Content:
    return Content(decode(data, name))
