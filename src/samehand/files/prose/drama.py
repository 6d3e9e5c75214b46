"""Speakers' names and stage directions in a play that is plain text. Headings of acts and scenes stay."""

import re
from collections import Counter

from samehand.files.prose.left_out import LeftOutCounter

SPEAKERS = "speakers' names"
DIRECTIONS = "stage directions"

_WORD = r"[^\W\d_a-z][^\W\d_]{0,24}+(?:['’-][^\W\d_]{1,20})?"
_TITLE = r"(?i:mrs?|ms|dr|st|mme|mlle|m|sra?|capt|col|rev|1st|2nd|3rd|\d)\.? "
_ASIDE = r"(?:\([^()]{1,300}\)|\[[^\[\]]{1,300}\])"
# "ANN.", "Ann:", "_Ann._", "MRS. ORME (rising).", and a name in capitals on a line of its own.
_LABEL = re.compile(
    rf"\n[ \t]{{0,40}}+[_*]{{0,2}}(?P<name>(?:{_TITLE})?{_WORD}(?: (?:{_WORD}|\d\d?)){{0,3}})[_*]{{0,2}}"
    rf"(?P<aside> ?{_ASIDE}|, [a-zà-ÿ_][^\n.:]{{1,60}}(?=[.:]))?"
    r"(?P<mark>\.[_*]{0,2}(?: ?(?:--|[—–])| -(?= )|(?=\s))|[ \u00a0]?:[_*]{0,2}(?=\s)|：|\t|(?=[ \t]*\n))"
)
_NO_SPEAKER = re.compile(
    r"(?:chap|chapter|chapitre|kapitel|cap[ií]tulo|capitolo|глава|book|part|canto|letter|section|sect|sec|art"
    r"|article|fig|figure|table|step|day|week|example|note|update|edit|tip|ps|pros?|cons?|subject|date|re|cc"
    r"|acte?|acto|atto|akt|aufzug|auftritt|sc[eè]ne|scena|szene|escena|действие|явление|сцена"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|(?:mar|april|may|june|july) \d+"
    r"|(?:mon|tues|wednes|thurs|satur|sun)day"
    r"|mrs?|ms|dr|st|mme|mlle|m|yes|no|oh|ok|okay|lol|from|to|sent|[ivxlc]+)(?: .*)?",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"(?:\w+ )?(?:acte?|acto|atto|akt|aufzug|auftritt|sc[eè]ne|scena|szene|escena|действие|явление|сцена)\b",
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    # Old editions leave the bracket open at the end of a line.
    r"\[[^\[\]]{0,2000}+\]|\[[^\[\]\n]{0,200}+$"
    # A parenthesis inside a sentence is spoken, unless it is in italics or has a capital.
    r"|\(_[^()]{0,2000}+\)|\((?=[A-ZÀ-ÞА-Я](?![ '’]))[^()]{0,2000}+\)"
    r"|(?:^[ \t]*|(?<=[.!?…:_] )|(?<=-- )|(?<=— ))\([^()]{0,2000}+\)\.?"
    r"|(?<=\n\n)[ \t]*+_[^_]{1,2000}+_\.?(?=\n\n|\s*\Z)"
    r"|(?<=\n\n)[ \t]*+(?:Re-enter|Enter|Exit|Exeunt)\b[^\n]*+(?:\n(?![ \t]*\n).++){0,3}+(?=\n\n|\s*\Z)"
    r"|^[ \t]*+(?:(?:Re-enter|Enter) (?:the |an? |two |three )?[A-Z]|Exit\b|Exeunt\b|CURTAIN\b).{0,120}+$"
    r"|(?<=[.!?] )[ \t]*+(?:Exit|Exeunt)(?: [\w ,]{1,40})?\.?$",
    re.MULTILINE,
)
_LONGEST_SPEECH = 6000  # characters; more is narrative around a dialogue, and keeps its parentheses
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")


def without_stage_directions(text: str, counter: LeftOutCounter) -> str:
    if text.count("\n") < 2:
        return text
    lined = f"\n{text}\n"
    labels = _speakers(lined)
    if not labels:
        return text
    pieces, position = [], 0
    for label in labels:
        pieces.append(_spoken(lined[position : label.start() + 1], counter))
        counter.add(SPEAKERS, label["name"])
        counter.add(DIRECTIONS, label["aside"] or "")
        position = label.end()
    pieces.append(_spoken(lined[position:], counter))
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces))


def _spoken(speech: str, counter: LeftOutCounter) -> str:
    def take(direction: re.Match[str]) -> str:
        counter.add(DIRECTIONS, direction[0])
        return "\0"

    if len(speech) > _LONGEST_SPEECH:
        return speech.lstrip()
    # A full stop, so that the speech's first line is not taken for a line of its own.
    speech = _DIRECTION.sub(take, ". " + speech.lstrip())[2:]
    lines = (
        re.sub(r"(?<!\s)\s*\0[\s\0]*", " ", line) if "\0" in line else line for line in speech.split("\n")
    )
    return "\n".join(re.sub(r" (?=[,.;])", "", line).strip() for line in lines).lstrip()


def _speakers(text: str) -> list[re.Match[str]]:
    """The labels before the speeches, if the same few names, marked in one way, head most of the text."""
    found = [label for label in _LABEL.finditer(text) if _may_be_speaker(label)]
    # A name has a speech after it, as a line of one word does not.
    ends = [*(label.start() for label in found[1:]), len(text)]
    found = [label for label, end in zip(found, ends, strict=False) if text[label.end() : end].strip()]
    if len(found) < 3:
        return []
    style = Counter(map(_style, found)).most_common(1)[0][0]
    labels = [label for label in found if _style(label) == style]
    turns = Counter(label["name"] for label in labels)
    recurring = [label for label in labels if turns[label["name"]] > 1]
    in_capitals = style[0]
    if len(recurring) < (3 if in_capitals else 4) or 2 * len(recurring) <= len(labels):
        return []
    names = {label["name"] for label in recurring}
    if len(names) < 2 and (not in_capitals or len(min(names)) < 3):
        return []
    paragraphs = len(_PARAGRAPH_END.findall(text.strip())) + 1
    lines = sum(1 for line in text.split("\n") if line.strip())
    # Verse has several lines to a speech, and may have no blank line between speeches.
    is_verse = len(text) < 70 * lines and (in_capitals or style[1] == ":") and paragraphs < len(recurring)
    if len(recurring) < (0.08 * lines if is_verse else 0.3 * (paragraphs if paragraphs > 2 else lines)):
        return []
    if paragraphs > 2 and not is_verse and len(text) > 1500 * len(recurring):
        return []
    # One who speaks only once is known by capitals, or by starting a paragraph; "Never." may start a line.
    return [
        label
        for label in found
        if turns[label["name"]] > 1
        or (_style(label) == style and (in_capitals or text[label.start() - 1] == "\n"))
    ]


def _may_be_speaker(label: re.Match[str]) -> bool:
    name = label["name"]
    if (
        not name.lstrip("0123456789stndr. ")[:1].isupper()
        or _NO_SPEAKER.fullmatch(name)
        or _HEADING.match(name)
    ):
        return False
    if name.isupper() or label["aside"]:
        return True
    return bool(label["mark"]) and not label.string.startswith(".\n\n", label.end() - 1)


def _style(label: re.Match[str]) -> tuple[bool, str]:
    """Whether the name is in capitals, and if not, its mark."""
    name = label["name"]
    in_capitals = len(name) > 1 and name.split()[-1 if name[0].isdigit() else 0].isupper()
    return in_capitals, "" if in_capitals else label["mark"].strip()[:1]
