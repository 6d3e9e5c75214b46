"""PDF: its lines of text, and where each is on its page."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from statistics import median_low
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from samehand.errors import SamehandError
from samehand.files.archives import damaged
from samehand.files.formats import Content
from samehand.files.formats.layout import Line, prose_of
from samehand.files.inputs import TEXT_LIMIT, check_size
from samehand.files.prose import Tally

MOST_PAGES = 20_000

# PDFium drops the line end after a hyphen, and puts U+FFFE or U+0002 in the hyphen's place.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OCR = "Run it through OCR (OCRmyPDF, for one), or use the original document."
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents


def read(data: bytes, name: str, tally: Tally) -> Content:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            pages, pictures = _pages(document, name)
    except pdfium.PdfiumError as error:
        raise damaged(name, "PDF", error) from error
    # A scanner may stamp its name or a number on each page.
    if not any(pages) or pictures == len(pages):
        raise SamehandError(f"{name}: this PDF has no text; it is blank, or a scanned picture.\n{_OCR}")
    text = "".join(line.text for page in pages for line in page)
    if 4 * len(_UNMAPPED.findall(text)) > len(text):
        raise SamehandError(f"{name}: this PDF's fonts don't say which letters they show.\n{_OCR}")
    if pictures:
        tally.add_uncounted(f"{pictures} scanned or picture page{'s' * (pictures > 1)}")
    return Content(prose_of(pages, tally))


def _pages(document: Any, name: str) -> tuple[list[list[Line]], int]:
    """The lines of each page, and how many pages are pictures."""
    if len(document) > MOST_PAGES:
        raise SamehandError(f"{name}: too large, over the limit of {MOST_PAGES:,} pages.\nSplit it up.")
    pages, pictures, size = [], 0, 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as characters:
            size += characters.count_chars()
            check_size(size, TEXT_LIMIT, name, " when unpacked")
            lines = list(_lines(characters, number, page.get_bbox()))
            pictures += sum(len(line.text) for line in lines) < 50 and _is_picture(page)
            pages.append(lines)
    return pages, pictures


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 3


def _lines(characters: Any, page: int, bounds: tuple[float, float, float, float]) -> Iterator[Line]:
    _, foot, _, head = bounds
    text = characters.get_text_range(errors="replace")
    position, units = 0, 0
    for found in _LINE.finditer(text):
        line = found[0].rstrip()
        units += _units(text[position : found.start()])
        position = found.start()
        # Any one character may be a superscript or a space, so a few vote on the line's height and size.
        offsets = [0, *(len(line) * quarter // 4 for quarter in (1, 2, 3)), len(line) - 1]
        indices = [
            raw.FPDFText_GetCharIndexFromTextIndex(characters, units + _units(line[:offset]))
            for offset in offsets
            if not line[offset].isspace()
        ]
        boxes = [characters.get_charbox(max(index, 0), loose=True) for index in indices]
        base = median_low(box[1] for box in boxes)
        yield Line(
            text=re.sub(r"[\ufffe\x02]", "-", line),
            page=page,
            left=boxes[0][0],
            right=boxes[-1][2],
            from_top=head - base,
            from_foot=base - foot,
            size=median_low(box[3] - box[1] for box in boxes),
            is_artifact=_is_artifact(characters, indices[0]),
        )


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


def _is_artifact(characters: Any, index: int) -> bool:
    """Whether a tagged PDF says that this character is not content (ISO 32000, 14.8.2.2)."""
    holder = raw.FPDFText_GetTextObject(characters, index)
    for number in range(raw.FPDFPageObj_CountMarks(holder)):
        title, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(holder, number)
        raw.FPDFPageObjMark_GetName(mark, title, ctypes.sizeof(title), length)
        if bytes(title).startswith("Artifact\0".encode("utf-16-le")):
            return True
    return False
