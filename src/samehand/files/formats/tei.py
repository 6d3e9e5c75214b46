"""TEI XML."""

from collections.abc import Mapping

from samehand.errors import SamehandError
from samehand.files.formats import Content, markup
from samehand.files.inputs import decode
from samehand.files.prose import Tally, bibliography, pages
from samehand.files.terminal import quoted

_ROOTS = {"TEI", "TEI.2", "tei", "teiCorpus", "text"}
_EDITORIAL = "editorial matter"
_BY_TAG = {
    **dict.fromkeys(["teiHeader", "standOff", "facsimile"], "TEI header"),
    **dict.fromkeys(["front", "back"], markup.FRONT_AND_BACK),
    **dict.fromkeys(["cit", "epigraph"], markup.BLOCK_QUOTATION),
    **dict.fromkeys(["figDesc", "gap", "witDetail"], _EDITORIAL),
    "note": markup.NOTES,
    "fw": pages.KIND,
    "del": markup.DELETION,
    "listBibl": bibliography.KIND,
    "speaker": "speakers' names",
}
# Of an editor's alternatives, keep the author's spelling without the printer's errors.
_NOT_CHOSEN = {"sic", "reg", "expan"}


class _Edition(markup.Paragraphs):
    blocks = frozenset(
        "ab argument body byline cell closer dateline div div1 div2 div3 epigraph head item lg list opener p "  # noqa: SIM905
        "salute signed sp text trailer".split()
    )

    def __init__(self, name: str, tally: Tally) -> None:
        super().__init__(tally)
        self.authors: list[str] = []
        self._name = name
        self._has_reading = False

    def left_out_as(self, tag: str, attributes: Mapping[str, str]) -> str | None:
        parent = self.open_tags[-1] if self.open_tags else ""
        if tag == "quote" and (parent.startswith(("div", "body")) or "block" in attributes.get("rend", "")):
            return markup.BLOCK_QUOTATION
        if tag in ("app", "lem", "rdg"):
            is_variant, self._has_reading = tag == "rdg" and self._has_reading, tag != "app"
            return _EDITORIAL if is_variant else None
        return _EDITORIAL if parent == "choice" and tag in _NOT_CHOSEN else _BY_TAG.get(tag)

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
        if text.strip() or self.open_tags[-1:] not in (["choice"], ["app"], ["subst"]):
            super().data(text)

    def _in_author(self) -> bool:
        return self.open_tags[1:5] == ["teiHeader", "fileDesc", "titleStmt", "author"] and (
            "idno" not in self.open_tags
        )


def read(data: bytes, name: str, tally: Tally) -> Content:
    edition = _Edition(name, tally)
    # Editors save a file in another encoding and leave its declaration as it was.
    source = decode(data, name).lstrip().encode("utf-8", "replace")
    text = markup.parse_xml(source, name, target=edition, encoding="utf-8")
    return Content(text, " and ".join(" ".join(author.split()) for author in edition.authors) or None)
