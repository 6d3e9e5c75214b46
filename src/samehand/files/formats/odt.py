"""OpenDocument text (ISO 26300), zipped or flat."""

import re
from typing import Any

from samehand.errors import SamehandError
from samehand.files.formats import Content, markup, paragraphs
from samehand.files.formats.paragraphs import Paragraph, Run, points
from samehand.files.prose import LeftOutCounter, bibliography, pages
from samehand.files.zips import Archive, damaged

_BY_TAG = {
    "note": markup.NOTES,
    "annotation": markup.COMMENTS,
    "bibliography": bibliography.KIND,
    **dict.fromkeys(["hidden-text", "hidden-paragraph"], markup.HIDDEN),
    **dict.fromkeys(["table-of-content", "alphabetical-index", "illustration-index"], markup.CONTENTS),
    **dict.fromkeys(["table-index", "object-index", "user-index"], markup.CONTENTS),
    "placeholder": "placeholder text",
}
# Changes are read where they apply. The rest: a list's numbers; pictures' descriptions; formulae; readings.
_NO_PROSE = {
    "tracked-changes",
    "change-info",
    "number",
    "title",
    "desc",
    "binary-data",
    "object",
    "ruby-text",
}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_SPACES = re.compile(r"[ \t\r\n]+")
_MANIFEST = "META-INF/manifest.xml"

Settings = dict[str, str]


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    parts = _parts(data, name) if data.startswith(b"PK") else [markup.parse_xml(data, name)]
    body = parts[-1].find("{*}body/{*}text")
    if body is None:
        raise SamehandError(f"{name}: this is not a text document.\nSave its text as .odt, .docx or .pdf.")
    for part in parts:
        for page in part.iterfind("{*}master-styles/{*}master-page"):
            counter.add(pages.KIND, _all_text(page))
    reader = _OdtBody(parts, body, counter)
    reader.read(body, Paragraph(), False)
    creator = "".join(part.findtext("{*}meta/{*}initial-creator", "") for part in parts)
    return Content(paragraphs.prose_of(reader.paragraphs, creator, counter))


def _parts(data: bytes, name: str) -> list[Any]:
    archive = Archive(data, name, "OpenDocument")
    if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
        raise damaged(name, "OpenDocument", "it is encrypted")
    names = [*(part for part in ("meta.xml", "styles.xml") if part in archive), "content.xml"]
    return [markup.parse_xml(archive.read(part), name) for part in names]


class _OdtBody:
    def __init__(self, parts: list[Any], body: Any, counter: LeftOutCounter) -> None:
        self.paragraphs: list[Paragraph] = []
        self._tally = counter
        self._styles = {
            f"{settings.get('family')}/{settings.get('name')}": settings
            for part in parts
            for settings in map(_settings, part.iterfind("*/{*}style"))
        }
        self._parents = {
            key: f"{style.get('family')}/{style.get('parent-style-name')}"
            for key, style in self._styles.items()
        }
        self._inherited: dict[str, Settings] = {}
        self._changes = {_attributes(region).get("id"): region for region in body.iter("{*}changed-region")}
        self._change = Run("")

    def read(self, element: Any, paragraph: Paragraph, hidden: bool) -> None:
        tag, attributes = markup.local_name(element.tag), _attributes(element)
        if tag in _NO_PROSE:
            return
        if kind := _BY_TAG.get(tag) or (attributes.get("display") == "none" and markup.HIDDEN):
            self._tally.add(kind, _all_text(element))
            return
        if tag in ("change", "change-start", "change-end"):
            self._track(tag, attributes.get("change-id"), paragraph)
            return
        is_paragraph = tag in ("p", "h")
        if is_paragraph or tag == "span":
            style = self._style("paragraph" if is_paragraph else "text", attributes.get("style-name"))
            hidden = style["display"] == "none" if "display" in style else hidden
            paragraph = _paragraph(element, style) if is_paragraph else paragraph
        self._add(_CHARACTERS.get(tag) or _SPACES.sub(" ", element.text or ""), paragraph, hidden)
        for child in element:
            self.read(child, paragraph, hidden)
            self._add(_SPACES.sub(" ", child.tail or ""), paragraph, hidden)
        if is_paragraph:
            paragraph.end = self._change._replace(text="\n")
            self.paragraphs.append(paragraph)

    def _add(self, text: str, paragraph: Paragraph, hidden: bool) -> None:
        if hidden:
            self._tally.add(markup.HIDDEN, text)
        elif text:
            paragraph.runs.append(self._change._replace(text=text))

    def _track(self, tag: str, identifier: str | None, paragraph: Paragraph) -> None:
        """An insertion lies between two marks. Deleted text does too, or is kept with the list of changes."""
        for change in self._changes.get(identifier, ()):
            kind, person = markup.local_name(change.tag), change.findtext("{*}change-info/{*}creator", "")
            if kind not in ("insertion", "deletion"):
                continue
            if tag == "change":
                paragraph.runs.append(Run(_all_text(change), deleted_by=person))
                del self._changes[identifier]
                return
            who = person if tag == "change-start" else None
            before = self._change
            self._change = (
                Run("", who, before.deleted_by) if kind == "insertion" else Run("", before.inserted_by, who)
            )

    def _style(self, family: str, name: str | None) -> Settings:
        if (key := f"{family}/{name}") not in self._inherited:
            styles = [self._styles[parent] for parent in paragraphs.lineage(key, self._parents)]
            titles = [style.get("display-name") or style.get("name", "") for style in styles]
            inherited = {"kind": paragraphs.kind_of_style(titles) or ""}
            inherited |= {"is-list": ""} if paragraphs.is_list_style(titles) else {}
            for style in reversed(styles):
                inherited |= style
            self._inherited[key] = inherited
        return self._inherited[key]


def _paragraph(element: Any, style: Settings) -> Paragraph:
    is_item = "is-list" in style or element.getparent().tag.endswith("}list-item")
    return Paragraph(
        left_out_as=style["kind"] or None,
        indent=points(style.get("margin-left")),
        is_item=is_item or points(style.get("text-indent")) < 0,
    )


def _attributes(element: Any) -> Settings:
    return {markup.local_name(key): value for key, value in element.items()}


def _settings(style: Any) -> Settings:
    return {key: value for element in (*style, style) for key, value in _attributes(element).items()}


def _all_text(element: Any) -> str:
    """An element's text, without a note's number or a comment's author and date."""
    tag = markup.local_name(element.tag)
    if (
        tag in _CHARACTERS
        or tag in _NO_PROSE
        or tag in ("creator", "date", "creator-initials", "note-citation")
    ):
        return _CHARACTERS.get(tag, "")
    pieces, between = [element.text or ""], ""
    for child in element:
        pieces += [between, _all_text(child), child.tail or ""]
        between = "\n\n" if markup.local_name(child.tag) in ("p", "h") else ""
    return "".join(pieces)
