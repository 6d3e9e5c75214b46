"""PDF: its lines of text, and where each is on its page."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from statistics import median_low
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from samehand.errors import SamehandError
from samehand.files.formats import Content
from samehand.files.formats.layout import Line, Number, prose_of
from samehand.files.formats.line_numbers import without_line_numbers
from samehand.files.inputs import TEXT_LIMIT, check_size
from samehand.files.prose import LeftOutCounter
from samehand.files.zips import damaged

MOST_PAGES = 20_000

# PDFium drops the line end after a hyphen, and puts U+FFFE or U+0002 in the hyphen's place.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FIRST_NUMBER = re.compile(r"([0-9]{1,5})(?:\s+|$|(?=[^\W\d]))")
_LAST_NUMBER = re.compile(r"(?<=\D)([0-9]{1,5})$")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]{2,100}")
_LAM, _ALEFS = "\u0644", "\u0627\u0622\u0623\u0625"
_CAPTION, _STAMP = 50, 500  # the most characters of each
_MARGIN = 72  # points
_OCR = "Run it through OCR (OCRmyPDF, for one), or use the original document."
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents

Box = tuple[float, float, float, float]


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            pages, pictures = _pages(document, name)
    except pdfium.PdfiumError as error:
        raise damaged(name, "PDF", error) from error
    scans = _scans(pages, pictures)
    if not any(pages) or len(scans) == len(pages):
        raise SamehandError(f"{name}: this PDF has no text; it is blank, or a scanned picture.\n{_OCR}")
    if 2 * len(scans) > len(pages):
        raise SamehandError(
            f"{name}: {len(scans):,} of this PDF's {len(pages):,} pages are scanned pictures with no text.\n"
            f"{_OCR} If they are only illustrations, remove them."
        )
    text = "".join(line.text for page in pages for line in page)
    if 4 * len(_UNMAPPED.findall(text)) > len(text):
        raise SamehandError(f"{name}: this PDF's fonts don't say which letters they show.\n{_OCR}")
    if scans:
        counter.add_uncounted(f"{len(scans)} scanned or picture page{'s' * (len(scans) > 1)}")
    for number in scans:
        counter.add("text on scanned or picture pages", " ".join(line.text for line in pages[number]))
        pages[number] = []
    return Content(prose_of(without_line_numbers(pages, counter), counter))


def _scans(pages: list[list[Line]], pictures: list[int]) -> list[int]:
    """The pictures with no text but a caption or a scanner's stamp, which recurs or is in the margin."""
    shapes = Counter(
        shape for n in pictures for shape in {re.sub(r"\d+", "", line.text) for line in pages[n]}
    )

    def is_stamp(line: Line) -> bool:
        return shapes[re.sub(r"\d+", "", line.text)] > 1 or min(line.from_top, line.from_foot) < _MARGIN

    return [n for n in pictures if sum(len(line.text) for line in pages[n] if not is_stamp(line)) < _CAPTION]


def _pages(document: Any, name: str) -> tuple[list[list[Line]], list[int]]:
    """The lines of each page, and which pages are pictures with little text."""
    if len(document) > MOST_PAGES:
        raise SamehandError(f"{name}: too large, over the limit of {MOST_PAGES:,} pages.\nSplit it up.")
    pages, pictures, size = [], [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as characters:
            size += characters.count_chars()
            check_size(size, TEXT_LIMIT, name, " when unpacked")
            lines = list(_lines(characters, number, page.get_bbox()))
            if sum(len(line.text) for line in lines) < _STAMP and _is_picture(page):
                pictures.append(number)
            pages.append(lines)
    return pages, pictures


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 3


def _lines(characters: Any, page: int, bounds: tuple[float, float, float, float]) -> Iterator[Line]:
    _, foot, _, head = bounds
    text = characters.get_text_range(errors="replace")
    text = _with_ligatures_in_order(characters, text)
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
        place = partial(_box, characters, units, line)
        yield Line(
            text=re.sub(r"[\ufffe\x02]", "-", line),
            page=page,
            left=min(box[0] for box in boxes),
            right=max(box[2] for box in boxes),
            from_top=head - base,
            from_foot=base - foot,
            size=median_low(box[3] - box[1] for box in boxes),
            is_artifact=_is_artifact(characters, indices[0]),
            numbers=tuple(_numbers(line, place)),
        )


def _box(characters: Any, units: int, text: str, offset: int) -> Box:
    """The bounding box of a character of a text that starts so many UTF-16 units into the page."""
    index = raw.FPDFText_GetCharIndexFromTextIndex(characters, units + _units(text[:offset]))
    return characters.get_charbox(max(index, 0), loose=True)


def _numbers(line: str, box_at: Callable[[int], Box]) -> Iterator[Number]:
    def extent(start: int, end: int) -> tuple[float, float]:
        first, last = box_at(start), box_at(end - 1)
        return min(first[0], last[0]), max(first[2], last[2])

    if first := _FIRST_NUMBER.match(line):
        rest = extent(first.end(), len(line)) if first.end() < len(line) else None
        yield Number(first[1], True, *extent(*first.span(1)), rest)
    if last := _LAST_NUMBER.search(line, max(0, len(line) - 8)):
        yield Number(last[1], False, *extent(*last.span(1)), extent(0, len(line[: last.start(1)].rstrip())))


def _with_ligatures_in_order(characters: Any, text: str) -> str:
    """PDFium reverses right-to-left text letter by letter, even the letters of one glyph, which share a box.

    It leaves them in order if the font names the glyph as one character, which lam-alef then shows.
    """
    ligatures: list[tuple[int, int]] = []
    position, units = 0, 0
    for word in _RIGHT_TO_LEFT.finditer(text):
        units += _units(text[position : word.start()])
        position = start = word.start()
        for _, letters in groupby(_box(characters, units, word[0], at) for at in range(len(word[0]))):
            end = start + len(list(letters))
            ligatures += [(start, end)] * (end - start > 1)
            start = end
    spellings = Counter(text[start:end] for start, end in ligatures)
    in_order = sum(spellings[_LAM + alef] - spellings[alef + _LAM] for alef in _ALEFS) > 0
    ordered = list(text) if ligatures else []
    for start, end in ligatures:
        letters_of_glyph = text[start:end]
        is_lam_alef = set(letters_of_glyph) - set(_ALEFS) == {_LAM} and end - start == 2
        if letters_of_glyph[0] != _LAM if is_lam_alef else not in_order:
            ordered[start:end] = letters_of_glyph[::-1]
    return "".join(ordered) or text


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
