"""Plain text."""

from samehand.files.formats import Content
from samehand.files.inputs import decode
from samehand.files.prose import LeftOutCounter


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    return Content(decode(data, name))
