"""A list of references: a heading on a line of its own, and the entries that follow it."""

import re
from collections.abc import Iterator

from samehand.files.prose.left_out import WIDEST_WRAP, LeftOutCounter

KIND = "bibliography"

_HEADING = re.compile(
    r"\n[ \t#*_]{0,60}+(?:[\dIVX]{1,4}\.?[ \t]+)?+(?=[A-Z])"
    r"(?i:(?:select(?:ed)? )?bibliograph(?:y|ie)|bibliograf[ií]a"
    r"|references?(?: list| cited)?|list of references"
    r"|(?:works|literature|sources) (?:cited|consulted)|sources|further reading|références|referencias"
    r"|literatur(?:verzeichnis)?)[ \t:.*_]*+\n(?:[-=]{3,}\n)?"
)
_NAME = r"(?:(?:van|von|de|der|da|di|le|la) ){0,2}[^\W\da-z_][\w'’-]*"
_AUTHOR = re.compile(
    rf"{_NAME}(?: {_NAME}){{0,2}}, {_NAME}(?: {_NAME}){{0,2}}"
    r"(?:[.:]| ?\(|,? (?:and|&|et al|eds?\.)|, \W?[A-Z\d])"
    rf"|{_NAME} [A-Z]{{1,3}}[.,]"  # Vancouver: "Orme JK,"
    rf"|(?:[A-Z]\. ?){{1,3}}{_NAME}[.,]"
    rf"|{_NAME}(?: (?:{_NAME}|of|for|and|the)){{0,7}}(?:\. \W?[A-Z\d]|\.? \((?:\d{{4}}|n\.d))"
    r"|[-—–_]{2,}[.,]"  # the same author again
    r"|https?://|www\."
)
_NUMBER = re.compile(r"(?:\[\d{1,4}\]|\d{1,4}[.)]|[-*•])\s+")
_DATE_OR_LINK = re.compile(r"\b(?:1[4-9]|20)\d\d[a-z]?\b|\bn\.d\.|https?://|www\.|\bdoi\b")
# Words that every few sentences have, and that titles seldom do.
_PROSE_WORD = re.compile(
    r"\b(?:I(?= [a-z])|[Ww]e|[Hh]e|[Ss]he|[Tt]hey|it|me|my"
    r"|is|are|was|were|had|has|have|been|would|that|this|but)\b"
)
_LATER_SECTION = re.compile(r"(?i:appendix|chapter|part|notes|acknowledge?ments?)(?: \w{1,5})?\s*$")
_LONGEST_ENTRY = 700  # characters
_MOST_ODD_ENTRIES = 2


def without_bibliography(text: str, counter: LeftOutCounter) -> str:
    """Only what reads as references goes, so an appendix or a next chapter stays."""
    kept, position = [], 0
    while heading := _HEADING.search(text, position):
        end = _end_of_entries(text, heading.end())
        if end is None:
            kept.append(text[position : heading.end() - 1])
            position = heading.end() - 1
        else:
            kept.append(text[position : heading.start()])
            counter.add(KIND, text[heading.start() : end])
            position = end
    return "".join([*kept, text[position:]])


def _end_of_entries(text: str, start: int) -> int | None:
    end, odd = None, 0
    for paragraph, paragraph_end in _paragraphs(text, start):
        prose_words = len(_PROSE_WORD.findall(paragraph))
        if len(paragraph) > _LONGEST_ENTRY or prose_words > 2:
            break
        number = _NUMBER.match(paragraph)
        has_author = _AUTHOR.match(paragraph, number.end() if number else 0)
        dated = _DATE_OR_LINK.search(paragraph)
        if dated and (has_author or (number and not prose_words)):
            end, odd = paragraph_end, 0
        elif prose_words or (odd := odd + 1) > _MOST_ODD_ENTRIES:
            break
        elif dated and end and odd == 1 and paragraph.count(".") > 1:  # an entry that starts with its title
            end, odd = paragraph_end, 0
    return end


def _paragraphs(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Each paragraph on one line, with its end, whether or not the text is wrapped or has blank lines."""
    nearby = text[max(0, start - 1500) : start + 1500].split("\n")
    width = max(map(len, nearby))
    paragraph, previous, end = "", "", start
    while start < len(text) and len(paragraph) <= _LONGEST_ENTRY:
        stop = text.find("\n", start)
        stop = len(text) if stop < 0 else stop
        line = text[start:stop]
        if paragraph and not _continues(paragraph, previous, line, width):
            yield paragraph, end
            paragraph = ""
        if line.strip():
            paragraph, previous, end = " ".join([*paragraph.split(), *line.split()]), line, stop
        start = stop + 1
    if paragraph:
        yield paragraph, end


def _is_sentence(line: str) -> bool:
    words = line.split()
    return words[0][0].isupper() and 2 * sum(word[0].islower() for word in words) > len(words)


def _continues(paragraph: str, previous: str, line: str, width: int) -> bool:
    words = line.split(maxsplit=1)
    if not words:
        return False
    if _DATE_OR_LINK.search(paragraph) and not previous.rstrip().endswith((",", ":", "&", " and")):
        starts_entry = _NUMBER.match(line) or (words[0].endswith(",") and _AUTHOR.match(line))
        if starts_entry and not words[0][:4].isdigit():
            return False
        is_complete = previous.rstrip().endswith(".") or "/" in previous.split()[-1]
        if _LATER_SECTION.match(line) or (is_complete and _is_sentence(line)):
            return False
    if words[0][0].islower() or not previous.rstrip().endswith((".", "?", "!")):
        return width <= WIDEST_WRAP or words[0][0].islower()
    # A wrapped line ends only when the next word would not have fitted; proportional type gets some slack.
    return width <= WIDEST_WRAP and len(previous) + 1 + len(words[0]) > 0.9 * width
