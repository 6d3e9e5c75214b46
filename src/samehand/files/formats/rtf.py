"""Rich Text Format 1.9.

striprtf's tables say what the control words are. Its converter is not used: it keeps hidden and deleted text,
adds each link's address, and drops notes and comments without a count.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from striprtf.striprtf import charset_map, destinations, specialchars

from samehand.files.formats import Content, markup, paragraphs
from samehand.files.formats.paragraphs import Paragraph, Run
from samehand.files.inputs import encoding_of
from samehand.files.prose import LeftOutCounter, bibliography, pages
from samehand.files.zips import damaged

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_BODY, _SKIPPED = "body", "skipped"
_LEFT_OUT = {
    "footnote": markup.NOTES,
    "annotation": markup.COMMENTS,
    **{edge + side: pages.KIND for edge in ("header", "footer") for side in ("", "l", "r", "f")},
}
_TABLES = {"fonttbl", "stylesheet", "revtbl", "author", "fldinst"}
# A text box's text lies inside a shape's instructions, and the author's name inside the document's.
_ENTERED = {"shp": _SKIPPED, "shpinst": _SKIPPED, "shpgrp": _SKIPPED, "info": _SKIPPED, "shptxt": _BODY}
_FIELDS = {"TOC": markup.CONTENTS, "BIBLIOGRAPHY": bibliography.KIND}
_PARAGRAPH_ENDS = {"par", "sect", "page", "cell", "nestcell", "row", "\n", "\r"}
_CHARACTERS = specialchars | {"tab": " ", "-": "", "_": "-"}
_CODE_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_CHARACTER_SETTINGS = {"v", "deleted", "revised", "revauth", "revauthdel", "f", "cs"}
_PARAGRAPH_SETTINGS = {"s", "li", "fi", "ls", "dropcapli"}
_DEEPEST = 1000


@dataclass(frozen=True)
class _Group:
    """The formatting state inside a pair of braces."""

    settings: dict[str, int]
    destination: str = _BODY
    is_closed: bool = False  # nothing inside it is text


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(rb"{\rtf"):
        raise damaged(name, "RTF", r"it does not start with {\rtf")
    # Scripts write bare UTF-8, though the format does not allow it.
    reader = _Reader(
        is_utf8=not data.isascii() and b"\\bin" not in data and "utf" in encoding_of(data, name).lower()
    )
    try:
        reader.read(data)
    except (EOFError, LookupError, ValueError) as error:
        raise damaged(name, "RTF", error) from error
    for kind, pieces in reader.texts.items():
        if kind not in _TABLES:
            counter.add(kind, "".join(pieces))
    creator = "".join(reader.texts["author"])
    return Content(paragraphs.prose_of(reader.paragraphs, creator, counter))


class _Reader:
    def __init__(self, *, is_utf8: bool) -> None:
        self._is_utf8 = is_utf8
        self.paragraphs: list[Paragraph] = []
        self.texts: defaultdict[str, list[str]] = defaultdict(list)  # all but the body, by kind
        self._group, self._outer = _Group({}), list[_Group]()
        self._runs: list[Run] = []
        self._bytes = bytearray()
        self._units: list[str] = []  # of UTF-16
        self._fallback = 0  # characters still to pass over, which stand in for the last \u
        self._code_page, self._default_font = "cp1252", 0
        self._code_pages: dict[int, str] = {}  # by font
        self._people: list[str] = []
        self._titles: defaultdict[str, str] = defaultdict(str)
        self._parents: dict[str, str] = {}

    def read(self, data: bytes) -> None:
        position, is_optional = data.index(b"{"), False
        while token := _TOKEN.search(data, position):
            position = token.end()
            if token["text"] or token["byte"]:
                piece = token["text"] or bytes.fromhex(token["byte"].decode())
                piece, self._fallback = piece[self._fallback :], max(0, self._fallback - len(piece))
                if piece and self._group.destination != _SKIPPED:
                    self._flush_units()
                    if token["text"] and self._is_utf8 and not piece.isascii():
                        self._flush_bytes()
                        self._add(piece.decode(errors="replace"))
                    else:
                        self._bytes += piece
                continue
            word = (token["word"] or token["symbol"] or b"").decode("latin-1")
            number = None if token["number"] is None else int(token["number"])
            self._fallback = 0
            if word in ("\\", "{", "}"):  # perhaps the second byte of a character
                self._flush_units()
                self._bytes += word.encode()
                continue
            self._flush_bytes()
            if word not in ("u", "uc"):
                self._flush_units()
            if word == "bin":
                position += max(0, number or 0)
            elif word == "*":
                is_optional = True
                continue
            elif word:
                self._control(word, number, is_optional)
            elif token["brace"] == b"{":
                if len(self._outer) > _DEEPEST:
                    raise ValueError("its braces are nested too deep")
                self._outer.append(self._group)
            elif len(self._outer) > 1:
                self._group = self._outer.pop()
            else:
                self._end_paragraph()
                if re.search(rb"\\par\b", data[position:]):
                    raise ValueError("text follows its last brace")
                return
            is_optional = False
        raise EOFError("it is cut short")

    def _control(self, word: str, number: int | None, is_optional: bool) -> None:
        group = self._group
        if group.is_closed:
            return
        if word in _LEFT_OUT or word in _TABLES or word in _ENTERED:
            self._group = replace(group, destination=_LEFT_OUT.get(word) or _ENTERED.get(word, word))
            if word == "fldinst":
                self.texts[word].clear()
            else:
                self.texts[self._group.destination].append(" " * (word in _LEFT_OUT))
        elif is_optional or word in destinations or word == "listtext":
            self._group = replace(group, destination=_SKIPPED, is_closed=True)
        elif word == "fldrslt":
            instruction = "".join(self.texts["fldinst"]).split()[:1]
            self._group = replace(group, destination=_FIELDS.get("".join(instruction), group.destination))
        elif word == "u" and number is not None:
            self._units.append(chr(number % 0x10000))
            self._fallback = group.settings.get("uc", 1)
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph()
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in ("plain", "pard"):
            reset = _CHARACTER_SETTINGS if word == "plain" else _PARAGRAPH_SETTINGS
            self._group = replace(group, settings={k: v for k, v in group.settings.items() if k not in reset})
        elif word in _CHARACTER_SETTINGS or word in _PARAGRAPH_SETTINGS or word in ("uc", "sbasedon"):
            value = 1 if number is None else number
            self._group = replace(
                group, settings=group.settings | {word: max(0, value) if word == "uc" else value}
            )
        elif word == "fcharset" and number and number in charset_map:
            self._code_pages[group.settings.get("f", 0)] = charset_map[number]
        elif word == "deff":
            self._default_font = number or 0
        elif word in _CODE_PAGES or (word == "ansicpg" and number):
            self._code_page = _CODE_PAGES.get(word) or ("mac_roman" if number == 10000 else f"cp{number}")

    def _flush_bytes(self) -> None:
        if self._bytes:
            font = self._group.settings.get("f", self._default_font)
            is_name = self._group.destination in _TABLES or self._bytes.isascii()
            code_page = self._code_page if is_name else self._code_pages.get(font, self._code_page)
            self._add(self._bytes.decode(code_page, "replace"))
            self._bytes.clear()

    def _flush_units(self) -> None:
        if self._units:
            self._add("".join(self._units).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
            self._units.clear()

    def _add(self, text: str) -> None:
        destination, settings = self._group.destination, self._group.settings
        if destination == "stylesheet":
            style = str(settings.get("s", 0))
            self._titles[style] += text
            self._parents[style] = str(settings.get("sbasedon", ""))
        elif destination == "revtbl":
            first, *later = text.split(";")
            self._people[-1:] = ["".join(self._people[-1:]) + first, *later]
        elif destination == _BODY and not settings.get("v"):
            self._runs.append(self._run(text))
        elif destination != _SKIPPED:
            self.texts[markup.HIDDEN if destination == _BODY else destination].append(text)

    def _run(self, text: str) -> Run:
        settings = self._group.settings

        def person(change: str, index: str) -> str | None:
            number = settings.get(index, 0)
            return "".join(self._people[number : number + 1]).strip() if settings.get(change) else None

        return Run(text, person("revised", "revauth"), person("deleted", "revauthdel"))

    def _end_paragraph(self) -> None:
        if self._group.destination != _BODY:
            self._add(" ")
            return
        settings = self._group.settings
        styles = paragraphs.lineage(str(settings.get("s", 0)), self._parents)
        titles = [re.split("[,;]", self._titles[style])[0].strip() for style in styles]
        self.paragraphs.append(
            Paragraph(
                self._runs,
                left_out_as=paragraphs.kind_of_style(titles),
                indent=paragraphs.points(str(settings.get("li", 0))),
                is_item="ls" in settings or settings.get("fi", 0) < 0 or paragraphs.is_list_style(titles),
                end=self._run("" if settings.get("dropcapli") and self._is_one_letter() else "\n"),
            )
        )
        self._runs = []

    def _is_one_letter(self) -> bool:
        """Word sets a drop cap, perhaps with a quotation mark, in a paragraph of its own."""
        return len("".join(run.text for run in self._runs)) <= 2
