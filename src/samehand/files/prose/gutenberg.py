"""Project Gutenberg's header, credits and licence."""

import re

from samehand.files.prose.left_out import LeftOutCounter

KIND = "Gutenberg licence"

# Any space may be a line end, and a title may run over several lines.
_MARKER = re.compile(
    r"\*\*\*\s{0,9}(?:(?P<start>START)|END)\s+OF\s+TH(?:E|IS)\s+(?:COPYRIGHTED\s+)?PROJECT\s+GUTENBERG"
    r"(?:[^*]{0,400}\*\*\*|.*)"
    r"|(?P<small_print>\*END\*?\s?THE\s+SMALL\s+PRINT![^*]{0,200}\*END\*)"
    r"|^[ \t]{0,40}(?-i:End|END)\s+of\s+(?:(?:the|this)\s+Project\s+Gutenberg\s+E-?(?:book|text)"
    r"|Project\s+Gutenberg['’]s)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(
    r"\s*+(?:Produced\s+by|E-?text\s+prepared\s+by|Transcribed\s+(?:by|from))\s(?:.|\n(?![ \t]*\n)){0,400}+\n"
)


def without_licence(text: str, counter: LeftOutCounter) -> str:
    """Keep what lies between each START and END marker."""
    if not any(word in text for word in ("GUTENBERG", "Gutenberg")):
        return text
    markers = list(_MARKER.finditer(text))
    if not markers:
        return text
    kept = []
    inside, position = not _opens(markers[0]), 0
    for marker in markers:
        part = text[position : marker.start()]
        if inside:
            kept.append(part)
        else:
            counter.add(KIND, part)
        inside, position = _opens(marker), marker.end()
        credits = _CREDITS.match(text, position) if inside else None
        position = credits.end() if credits else position
        counter.add(KIND, text[marker.start() : position])
    if inside:
        kept.append(text[position:])
    else:
        counter.add(KIND, text[position:])
    return "\n\n".join(kept)


def _opens(marker: re.Match[str]) -> bool:
    return bool(marker["start"] or marker["small_print"])
