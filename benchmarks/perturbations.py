"""What editions and tools do to a text: the kinds that no fitting sees."""

import re
import textwrap

from samehand.training.calibrating.perturbations import Perturbation, sometimes

_MISREAD = {"m": "rn", "l": "1", "e": "c", "h": "b"}
_RESPELT = {r"our\b": "or", r"ise\b": "ize", r"\btowards\b": "toward", r"\bupon\b": "on", r"\band\b": "&"}


def _respelt(text, _):
    for pattern, spelling in _RESPELT.items():
        text = re.sub(rf"(?<=\w{{3}}){pattern}" if pattern[0] != "\\" else pattern, spelling, text)
    return text


def _subtitled(text, _):
    lines = textwrap.wrap(text, 150)
    return "\n".join(f"[00:{at // 6 % 60:02}:{at % 6}0] SPEAKER: {line}" for at, line in enumerate(lines))


HELD_OUT: dict[str, Perturbation] = {
    "capitals": lambda text, _: text.upper(),
    "scanning errors": sometimes("[mleh]", 0.03, _MISREAD.get),
    "time stamps": _subtitled,
    "emphasis marks": sometimes(r"\b[a-z]{5,}\b", 0.12, "**{}**".format),
    "house spelling": _respelt,
    "repunctuated": lambda text, _: re.sub(r"[;:]|—|--", ",", re.sub(r",(?= (and|but|that)\b)", "", text)),
    "broken words": sometimes(r"[a-z]{7,}", 0.25, lambda word: f"{word[:3]}-\n{word[3:]}"),
    "fillers": sometimes(r" (?=[a-z])", 0.03, lambda _: ", um, "),
}
