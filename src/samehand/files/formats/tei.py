"""TEI XML."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from lxml import etree

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.formats import Content, markup
from samehand.files.inputs import TEXT_LIMIT, check_size, decode
from samehand.files.prose import LeftOutCounter, bibliography, drama, pages

_ROOTS = {"TEI", "TEI.2", "tei", "teiCorpus", "text"}
_DIVISIONS = {"act", "scene", "prologue", "epilogue", "induction"}
_EDITORIAL = "editorial matter"
_BY_TAG = {
    **dict.fromkeys(["teiHeader", "standOff", "facsimile"], "TEI header"),
    **dict.fromkeys(["front", "back"], markup.FRONT_AND_BACK),
    **dict.fromkeys(["cit", "epigraph"], markup.BLOCK_QUOTATION),
    **dict.fromkeys(["figDesc", "gap", "witDetail", "wit", "listApp"], _EDITORIAL),
    **dict.fromkeys(["stage", "set"], drama.DIRECTIONS),
    **dict.fromkeys(["speaker", "castList"], drama.SPEAKERS),
    "note": markup.NOTES,
    "fw": pages.KIND,
    "del": markup.DELETION,
    "listBibl": bibliography.KIND,
}
# Of an editor's alternatives, keep the author's spelling without the printer's errors.
_PREFERENCE = {"corr": 0, "orig": 1, "abbr": 1, "am": 1, "sic": 3, "reg": 4, "expan": 4, "ex": 4}
_OTHER_PREFERENCE = 2
_NOT_CHOSEN = "not-chosen"  # an attribute that marks the other alternatives


class _Edition(markup.Paragraphs):
    blocks = frozenset(
        "ab argument body byline cell closer dateline div div1 div2 div3 epigraph head item lg list opener p "  # noqa: SIM905
        "salute signed sp text trailer".split()
    )

    def __init__(self, name: str, counter: LeftOutCounter) -> None:
        super().__init__(counter)
        self.authors: list[str] = []
        self._name = name

    def left_out_as(self, tag: str, attributes: Mapping[str, str]) -> str | None:
        parent = self.open_tags[-1] if self.open_tags else ""
        if tag == "quote" and (parent.startswith(("div", "body")) or "block" in attributes.get("rend", "")):
            return markup.BLOCK_QUOTATION
        return _EDITORIAL if _NOT_CHOSEN in attributes else _BY_TAG.get(tag)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = markup.local_name(tag)
        if not self.open_tags and tag not in _ROOTS:
            raise SamehandError(
                f"{self._name}: this XML is not TEI; its root is {quoted(tag)}.\nSave it as plain text."
            )
        if tag == "author" and self.open_tags[-2:] == ["fileDesc", "titleStmt"]:
            self.authors.append("")
        elif self._in_author():
            self.authors[-1] += " "
        super().start(tag, attributes)
        if tag in ("lb", "pb", "cb") and attributes.get("break") == "no":
            self.join_word()
        elif tag in ("lb", "l"):
            self.break_line()

    def data(self, text: str) -> None:
        if self._in_author():
            self.authors[-1] += text
        if text.strip() or self.open_tags[-1:] not in (["choice"], ["app"], ["rdgGrp"], ["subst"]):
            super().data(text)

    def _in_author(self) -> bool:
        return self.open_tags[1:5] == ["teiHeader", "fileDesc", "titleStmt", "author"] and (
            "idno" not in self.open_tags
        )


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    edition = _Edition(name, counter)
    root = _parsed(data, name)
    for element in root.iter("{*}choice", "{*}app"):
        for alternative in _not_chosen(element):
            alternative.set(_NOT_CHOSEN, "")
    for event, element in etree.iterwalk(root, ("start", "end")):
        if event == "start":
            edition.start(element.tag, element.attrib)
            edition.data(element.text or "")
        else:
            edition.end(element.tag)
            is_glued = element.tag.endswith("stage") and (element.tail or "")[:1].isalnum()
            edition.data(" " * is_glued + (element.tail or ""))
    authors = " and ".join(" ".join(author.split()) for author in edition.authors)
    return Content(edition.close(), authors or None)


def with_headings(data: bytes, name: str) -> bytes:
    """The same edition with each division of a play headed as in "Act 2", whatever heading it had."""
    check_size(len(data), TEXT_LIMIT, name)
    root, counts = _parsed(data, name), Counter[str]()
    for division in list(root.iter("{*}div", "{*}div1", "{*}div2", "{*}div3")):
        if (kind := division.get("type", "").lower()) not in _DIVISIONS:
            continue
        counts[kind] += 1
        counts["scene"] *= kind != "act"
        for old in division.findall("{*}head"):
            old.set(_NOT_CHOSEN, "")
        number = division.get("n", "")
        number = number if re.fullmatch(r"[0-9]{1,3}|[IVXL]{1,7}", number) else str(counts[kind])
        head = etree.Element("head")
        head.text = f"{kind.title()} {number}" if kind in ("act", "scene") else kind.title()
        head.tail, division.text = division.text, None
        division.insert(0, head)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)


def _parsed(data: bytes, name: str) -> Any:
    # Editors save a file in another encoding and leave its declaration as it was.
    source = decode(data, name).lstrip().encode("utf-8", "replace")
    return markup.parse_xml(source, name, encoding="utf-8")


def _not_chosen(element: Any) -> list[Any]:
    """All but one alternative of a <choice>, or one reading of an <app>."""
    if markup.local_name(element.tag) == "choice":
        return sorted(element, key=lambda e: _PREFERENCE.get(markup.local_name(e.tag), _OTHER_PREFERENCE))[1:]
    if element.get("from"):  # it points at words that are in the text itself
        return [element]
    return sorted(_readings(element), key=lambda reading: markup.local_name(reading.tag) != "lem")[1:]


def _readings(group: Any) -> Iterator[Any]:
    for child in group.iterchildren("{*}lem", "{*}rdg", "{*}rdgGrp"):
        yield from _readings(child) if child.tag.endswith("rdgGrp") else [child]
