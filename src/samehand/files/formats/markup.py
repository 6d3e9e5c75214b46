"""What the readers of HTML and XML share: safe parsing, and paragraphs out of a stream of tags."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from lxml import etree

from samehand.errors import SamehandError
from samehand.files.escaping import printable
from samehand.files.prose import LeftOutCounter, left_out

BLOCK_QUOTATION = "block quotations"
DELETION = "tracked deletions"
NOTES = left_out.NOTES
COMMENTS = left_out.COMMENTS
CONTENTS = "table of contents"
FRONT_AND_BACK = "front and back matter"
HIDDEN = "hidden text"
MARKUP = "markup"  # left out without a mention

_SPACES = re.compile(r"[ \t\r\n]+")
_BREAK = "\0"  # neither HTML nor XML can hold this character


def parse_xml(data: bytes, name: str, *, encoding: str | None = None) -> Any:
    """Parse without fetching anything, or expanding any entity from outside the file."""
    parser = etree.XMLParser(
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        encoding=encoding,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise SamehandError(
            f"{name}: cannot be read as XML: {printable(str(error.msg))}.\n"
            "Correct it there. Entities must be defined in the file itself."
        ) from error


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


class Paragraphs:
    """An lxml parser target. A format says which tags are blocks, and which hold something to leave out."""

    blocks: frozenset[str] = frozenset()

    def __init__(self, counter: LeftOutCounter) -> None:
        self.open_tags: list[str] = []
        self.verbatim = 0  # how many open elements keep their line ends
        self._tally = counter
        self._paragraphs: list[str] = []
        self._pieces: list[str] = []
        self._skipping: tuple[str, int] | None = None  # the kind, and the depth at which it began
        self._skipped: list[str] = []
        self._joining = False

    def left_out_as(self, tag: str, attributes: Mapping[str, str]) -> str | None:
        return None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = local_name(tag)
        if tag in self.blocks:
            self._end_paragraph()
        if not self._skipping and (kind := self.left_out_as(tag, attributes)):
            self._skipping = kind, len(self.open_tags)
        self.open_tags.append(tag)

    def end(self, tag: str) -> None:
        if self.open_tags.pop() in self.blocks:
            self._end_paragraph()
        if self._skipping and self._skipping[1] == len(self.open_tags):
            if self._skipping[0] != MARKUP:
                self._tally.add(self._skipping[0], "".join(self._skipped))
            self._skipping, self._skipped = None, []

    def data(self, text: str) -> None:
        if self._skipping:
            self._skipped.append(text)
            return
        if self._joining:
            text = text.lstrip()
            self._joining = not text
        self._pieces.append(text.replace("\n", _BREAK) if self.verbatim else text)

    def leave_out_rest_of(self, tag: str, kind: str) -> None:
        """Leave out the rest of the innermost open element with this tag, if it is one of the last few."""
        depths = range(len(self.open_tags))[:-5:-1]
        depth = next((depth for depth in depths if self.open_tags[depth] == tag), None)
        if depth is not None and not self._skipping:
            self._end_paragraph()
            self._skipping = kind, depth

    def leave_out_last_paragraph(self, kind: str, condition: Callable[[str], bool]) -> None:
        """Leave out the last paragraph, or only its last line, if that meets the condition."""
        self._end_paragraph()
        if self._paragraphs and not self._skipping:
            before, _, line = self._paragraphs[-1].rpartition("\n")
            if condition(line):
                self._tally.add(kind, line)
                self._paragraphs[-1:] = [before.rstrip()] if before else []

    def break_line(self) -> None:
        self.data(" " if self._skipping else _BREAK)

    def join_word(self) -> None:
        """Close up a word that was split at the end of a line or a page."""
        if self._skipping:
            return
        while self._pieces and not self._pieces[-1].strip():
            self._pieces.pop()
        if self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip().rstrip("-¬\u00ad")
        self._joining = True

    def close(self) -> str:
        self._skipping = None
        self._end_paragraph()
        return "\n\n".join(self._paragraphs)

    def _end_paragraph(self) -> None:
        if self._skipping:
            self._skipped.append(" ")
            return
        # The source's own wrapping may have split a compound, which is mended later.
        text = re.sub(r"-(?<=\w-)\r?\n(?=[ \t]*\w)", "-" + _BREAK, "".join(self._pieces))
        lines = _SPACES.sub(" ", text).split(_BREAK)
        if paragraph := "\n".join(line.strip() for line in lines).strip():
            self._paragraphs.append(paragraph)
        self._pieces = []
