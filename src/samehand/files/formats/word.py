"""Word documents (ECMA-376), transitional and strict."""

import posixpath
from collections.abc import Iterator
from typing import Any

from samehand.errors import SamehandError
from samehand.files.formats import Content, markup, paragraphs
from samehand.files.formats.paragraphs import Paragraph, Run, points
from samehand.files.prose import LeftOutCounter, bibliography, pages
from samehand.files.zips import Archive, damaged

# By the last word of a relationship's type.
_OTHER_PARTS = {
    "header": pages.KIND,
    "footer": pages.KIND,
    "comments": markup.COMMENTS,
    "footnotes": markup.NOTES,
    "endnotes": markup.NOTES,
}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What AutoCorrect makes of ":)", ":|", ":(" and arrows, by the code of the Wingdings character.
_WINGDINGS = {"4A": "🙂", "4B": "😐", "4C": "🙁", "DF": "←", "E0": "→", "E7": "←", "E8": "→"}
# Properties; the second copy of each text box; readings printed above characters; formulae.
_NO_PROSE = {"pPr", "rPr", "sdtPr", "Fallback", "rt", "oMath"}
_ON = ("", "1", "true", "on")

Settings = dict[str, str]  # by element and attribute, as in "ind.left"


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    archive = Archive(data, name, "Word")
    package = dict(_related(archive, "", name))
    main = package.get("officeDocument")
    if main is None or main.startswith(("ppt/", "xl/")):
        what = "a zip archive, not one document" if main is None else "a presentation or a workbook"
        remedy = (
            "Unpack it, and name a file inside it." if main is None else "Save its text as .docx or .pdf."
        )
        raise SamehandError(f"{name}: this is {what}.\n{remedy}")
    related = list(_related(archive, main, name))
    body = markup.parse_xml(archive.read(main), name).find("{*}body")
    if body is None:
        raise damaged(name, "Word", "it has no body")
    if body.find(".//{*}altChunk") is not None:
        raise SamehandError(f"{name}: some text is in an embedded file.\nOpen it in Word and save it again.")

    styles = _Styles([])
    for kind, part in related:
        if kind == "styles" and part in archive:
            styles = _Styles(markup.parse_xml(archive.read(part), name).findall("{*}style"))
        elif kind in _OTHER_PARTS and part in archive:
            counter.add(_OTHER_PARTS[kind], _all_text(markup.parse_xml(archive.read(part), name)))
    creator = ""
    if (part := package.get("core-properties", "")) in archive:
        creator = markup.parse_xml(archive.read(part), name).findtext("{*}creator", "")
    reader = _WordBody(styles, counter)
    reader.read(body, Paragraph(), {}, Run(""))
    return Content(paragraphs.prose_of(reader.paragraphs, creator, counter))


class _Styles:
    """Each style's settings, with those that it inherits."""

    def __init__(self, elements: list[Any]) -> None:
        self._elements = {_attribute(style, "styleId"): style for style in elements}
        self._parents = {key: _setting(style, "{*}basedOn") or "" for key, style in self._elements.items()}
        self._settings: dict[str, Settings] = {}

    def __getitem__(self, identifier: str) -> Settings:
        if identifier not in self._settings:
            styles = [self._elements[key] for key in paragraphs.lineage(identifier, self._parents)]
            titles = [_setting(style, "{*}name") or "" for style in styles]
            settings = {"kind": paragraphs.kind_of_style(titles) or ""}
            if paragraphs.is_list_style(titles):
                settings["numPr"] = ""
            for style in reversed(styles):
                settings |= _settings(style.find("{*}pPr")) | _settings(style.find("{*}rPr"))
            self._settings[identifier] = settings
        return self._settings[identifier]


class _WordBody:
    def __init__(self, styles: _Styles, counter: LeftOutCounter) -> None:
        self.paragraphs: list[Paragraph] = []
        self._styles, self._tally = styles, counter

    def read(self, element: Any, paragraph: Paragraph, style: Settings, change: Run) -> None:
        """`style` is the paragraph's, and `change` says who inserted or deleted what is inside."""
        tag = markup.local_name(element.tag)
        if tag in _NO_PROSE:
            return
        if (text := self._text_of(tag, element)) is not None:
            paragraph.runs.append(change._replace(text=text))
            return
        if kind := self._left_out_as(tag, element, style):
            self._tally.add(kind, _all_text(element))
            return
        if tag == "p":
            style = self._styles[_setting(element, "{*}pPr/{*}pStyle") or ""]
            paragraph = _paragraph(element, style | _settings(element.find("{*}pPr")))
        change = _changed(change, tag, element)
        for child in element:
            self.read(child, paragraph, style, change)
        if tag == "p":
            self.paragraphs.append(paragraph)

    def _text_of(self, tag: str, element: Any) -> str | None:
        if tag in ("t", "delText"):
            return element.text or ""
        if tag not in ("sym", "symEx"):
            return _CHARACTERS.get(tag)
        code, font = _attribute(element, "char").upper(), _attribute(element, "font")
        if font == "Wingdings" and code[-2:] in _WINGDINGS:
            return _WINGDINGS[code[-2:]]
        try:
            character = chr(int(code, 16))
        except ValueError, OverflowError:
            character = "\0"
        if character.isprintable() or (tag == "symEx" and ord(character) > 0xFFFF):  # a newer emoji
            return character
        self._tally.add_uncounted("characters of symbol fonts")
        return ""

    def _left_out_as(self, tag: str, element: Any, style: Settings) -> str | None:
        if tag == "r":
            direct = _settings(element.find("{*}rPr"))
            layers = direct, self._styles[direct.get("rStyle.val", "")], style
            nearest = next((layer for layer in layers if "vanish" in layer), None)
            return markup.HIDDEN if nearest and nearest["vanish.val"] in _ON else None
        if tag != "sdt":
            return None
        if element.find("{*}sdtPr/{*}bibliography") is not None:
            return bibliography.KIND
        if element.find("{*}sdtPr/{*}showingPlcHdr") is not None:
            return "placeholder text"
        gallery = _setting(element, "{*}sdtPr//{*}docPartGallery")
        return markup.CONTENTS if gallery == "Table of Contents" else None


def _paragraph(element: Any, settings: Settings) -> Paragraph:
    end = Run("" if settings.get("framePr.dropCap") in ("drop", "margin") else "\n")
    for mark in element.iterfind("{*}pPr/{*}rPr/*"):
        end = _changed(end, markup.local_name(mark.tag), mark)
    return Paragraph(
        left_out_as=settings["kind"] or None,
        indent=points(settings.get("ind.left")),
        is_item="numPr" in settings or points(settings.get("ind.hanging")) > 0,
        end=end,
    )


def _changed(run: Run, tag: str, element: Any) -> Run:
    if tag in ("ins", "moveTo"):
        return run._replace(inserted_by=_attribute(element, "author"))
    if tag in ("del", "moveFrom"):
        return run._replace(deleted_by=_attribute(element, "author"))
    return run


def _settings(properties: Any) -> Settings:
    settings = {}
    for child in () if properties is None else properties:
        tag = markup.local_name(child.tag)
        settings[tag] = settings[f"{tag}.val"] = ""
        for key, value in child.items():
            # Strict documents say "start".
            settings[f"{tag}.{markup.local_name(key).replace('start', 'left')}"] = value
    return settings


def _setting(element: Any, path: str) -> str | None:
    """The value of the element at a path, or None if there is no such element."""
    found = element.find(path)
    return None if found is None else _attribute(found, "val")


def _attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if markup.local_name(key) == name), "")


def _all_text(element: Any) -> str:
    pieces = element.iter("{*}p", "{*}tab", "{*}br", "{*}t", "{*}delText")
    return "".join(piece.text or " " for piece in pieces)


def _related(archive: Archive, part: str, name: str) -> Iterator[tuple[str, str]]:
    """The kind and the path of each part that this one refers to."""
    folder, file = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{file}.rels")
    if listing in archive:
        for relation in markup.parse_xml(archive.read(listing), name):
            path = posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
            yield relation.get("Type", "").rpartition("/")[2], path.lstrip("/")
