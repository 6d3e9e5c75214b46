"""Word documents (ECMA-376), as they read with every tracked change accepted."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from samehand.errors import SamehandError
from samehand.files.archives import Archive, damaged
from samehand.files.formats import Content, markup
from samehand.files.prose import Tally, bibliography, pages

# By the last word of a relationship's type.
_OTHER_PARTS = {
    "header": pages.KIND,
    "footer": pages.KIND,
    "comments": "comments",
    "footnotes": markup.NOTES,
    "endnotes": markup.NOTES,
}
# Word's built-in styles have English names in the file, whatever the language; "Quotations" is LibreOffice's.
_STYLES = {
    r"(intense |block ?|long )?quot(e|ations?)|block text|epigraph": markup.BLOCK_QUOTATION,
    r"(endnote )?bibliography( \d)?": bibliography.KIND,
    r"toc (\d|heading)|contents (\d|heading)": markup.CONTENTS,
}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties; the second copy of each text box; readings printed above characters; formulae.
_NO_PROSE = {"pPr", "rPr", "sdtPr", "Fallback", "rt", "oMath"}
_QUOTATION_INDENT = 280  # twentieths of a point, as for PDF


def read(data: bytes, name: str, tally: Tally) -> Content:
    archive = Archive(data, name, "Word")
    main = next((part for kind, part in _related(archive, "", name) if kind == "officeDocument"), None)
    if main is None:
        raise damaged(name, "Word", "it has no main part")
    related = list(_related(archive, main, name))
    body = markup.parse_xml(archive.read(main), name).find("{*}body")
    if body is None:
        raise damaged(name, "Word", "it has no body")
    if body.find(".//{*}altChunk") is not None:
        raise SamehandError(f"{name}: some text is in an embedded file.\nOpen it in Word and save it again.")

    styles: dict[str, str] = {}
    for kind, part in related:
        if kind == "styles" and part in archive:
            styles = dict(_styles_left_out(markup.parse_xml(archive.read(part), name)))
        elif kind in _OTHER_PARTS and part in archive:
            tally.add(_OTHER_PARTS[kind], _all_text(markup.parse_xml(archive.read(part), name)))
    reader = _Body(styles, tally)
    reader.text_of(body)
    return Content("\n\n".join(reader.paragraphs))


class _Body:
    def __init__(self, styles: dict[str, str], tally: Tally) -> None:
        self.paragraphs: list[str] = []
        self._styles, self._tally = styles, tally
        self._carried = ""  # the text before a paragraph mark that was deleted
        self._introduced = False

    def text_of(self, element: Any) -> str:
        """The running text within an element; its paragraphs go to `paragraphs`."""
        tag = markup.local_name(element.tag)
        if tag == "t":
            return element.text or ""
        if tag in _CHARACTERS or tag in _NO_PROSE:
            return _CHARACTERS.get(tag, "")
        if kind := self._left_out_as(tag, element):
            self._tally.add(kind, _all_text(element))
            return ""
        text = "".join([self.text_of(child) for child in element])
        if tag == "p":
            self._end_paragraph(element, text)
            return ""
        if tag == "body" and self._carried.strip():
            self.paragraphs.append(self._carried.strip())
        return text

    def _left_out_as(self, tag: str, element: Any) -> str | None:
        if tag in ("del", "moveFrom"):
            return markup.DELETION
        if tag == "r" and _setting(element, "{*}rPr/{*}vanish", "val") in ("", "1", "true", "on"):
            return markup.HIDDEN
        if tag == "p":
            return self._styles.get(_setting(element, "{*}pPr/{*}pStyle", "val") or "")
        if tag != "sdt":
            return None
        if element.find("{*}sdtPr/{*}bibliography") is not None:
            return bibliography.KIND
        if element.find("{*}sdtPr/{*}showingPlcHdr") is not None:
            return "placeholder text"
        gallery = _setting(element, "{*}sdtPr//{*}docPartGallery", "val")
        return markup.CONTENTS if gallery == "Table of Contents" else None

    def _end_paragraph(self, paragraph: Any, text: str) -> None:
        self._carried += text
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            return
        text, self._carried = self._carried.strip(), ""
        if not text:
            return
        is_indented = _is_indented(paragraph)
        if self._introduced and is_indented:
            self._tally.add(markup.BLOCK_QUOTATION, text)
        else:
            self.paragraphs.append(text)
        self._introduced = text.endswith(":") and not is_indented


def _is_indented(paragraph: Any) -> bool:
    """Whether the whole paragraph is set in, and is not an item of a list."""
    indent = paragraph.find("{*}pPr/{*}ind")
    if indent is None or paragraph.find("{*}pPr/{*}numPr") is not None:
        return False
    settings = {markup.local_name(key): value for key, value in indent.items()}
    left = settings.get("left") or settings.get("start") or ""
    return left.isdecimal() and int(left) >= _QUOTATION_INDENT and settings.get("hanging", "0") == "0"


def _setting(element: Any, path: str, attribute: str) -> str | None:
    """An attribute of the element at a path: empty if it isn't set, and None if there is no such element."""
    found = element.find(path)
    if found is None:
        return None
    return next((value for key, value in found.items() if markup.local_name(key) == attribute), "")


def _all_text(element: Any) -> str:
    pieces = element.iter("{*}p", "{*}tab", "{*}br", "{*}t", "{*}delText")
    return "".join(piece.text or " " for piece in pieces)


def _styles_left_out(styles: Any) -> Iterator[tuple[str, str]]:
    for style in styles.iterfind("{*}style"):
        title = (_setting(style, "{*}name", "val") or "").lower()
        for pattern, kind in _STYLES.items():
            if re.fullmatch(pattern, title) and (identifier := _setting(style, ".", "styleId")):
                yield identifier, kind


def _related(archive: Archive, part: str, name: str) -> Iterator[tuple[str, str]]:
    """The kind and the path of each part that this one refers to."""
    folder, file = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{file}.rels")
    if listing in archive:
        for relation in markup.parse_xml(archive.read(listing), name):
            path = posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
            yield relation.get("Type", "").rpartition("/")[2], path.lstrip("/")
