"""A play as its acts or scenes, found by their headings."""

import io
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, get_args

from samehand.errors import SamehandError
from samehand.files.documents import Document, parse_document
from samehand.files.formats import HEAD, format_of
from samehand.files.inputs import DOCUMENT_LIMIT, display_name, read_bytes
from samehand.files.text_sources import TextSource, as_document
from samehand.files.zips import is_zip

Division = Literal["act", "scene"]

OPENING = "Before the first heading"

_ACT = "acte?|actus|acto|atto|ato|akt|aufzug|bedrijf|felvonás|jornada|действие|акт|дія"
_SCENE = "sc[eè]ne|sc[aeo]?ena|szene|escena|cena|auftritt|too?neel|jelenet|scen|явление|сцена|ява"
_ALONE = (
    r"(?:the )?(?:prologue|epilogue|induction|prolog|epilog|pr[oó]logo|ep[ií]logo|épilogue|пролог|эпилог)"
)
_ENGLISH = (
    "one|two|three|four|five|six|seven|eight|nine|ten|first|second|third|fourth|fifth|sixth|seventh|eighth"
    "|ninth|tenth|last"
)
# Ordinals are too many to list. In other languages a word beside "scene" is taken for one.
_NUMBER = rf"(?:\d{{1,3}}|[ivxl]{{1,7}}|(?:the )?(?:{_ENGLISH}))\b"
_END = r"(?=\s*(?:$|[.,:;—–(\[-]))"
_LONGEST = 300  # characters in a heading's line, with the scene's setting


def _heading(words: str, character: str) -> str:
    return (
        rf"(?:{words})\.? {_NUMBER}(?:{_END}|(?= (?:{_SCENE})\b))"
        rf"|(?:the )?{_NUMBER}\.? (?-i:(?![a-z]))(?:{words})(?=\.?$)"
        rf"|(?:{words}) (?-i:[^\W\d_a-z])\w+(?=\.?$|\. (?:{_SCENE})\b)"
        rf"|(?!act |scene )(?:{words}) \w+(?=\.?$)"
        rf"|\w+ (?!act\b|scene\b)(?-i:(?![a-z]))(?:{words})(?=\.?$)"
        rf"|第[\d一二三四五六七八九十]{{1,3}}[{character}]"
    )


_HEADINGS = re.compile(
    rf"(?-i:(?![a-zа-я]))(?:(?P<alone>{_ALONE})\.?$|(?P<act>{_heading(_ACT, '幕')})?[\s.,:;—–-]*"
    rf"(?P<scene>{_heading(_SCENE, '場场')})?)",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Play(Document):
    by: Division
    headings: tuple[str, ...]  # one for each of the `parts`, such as "ACT II, SCENE I"
    parts: tuple[str, ...] = field(repr=False)


def as_play(source: TextSource, by: Division) -> Play:
    if by not in get_args(Division):
        raise SamehandError(f"A play cannot be divided by {by!r}.\nChoose act or scene.")
    if isinstance(source, Play) and source.by == by:
        return source
    is_file = isinstance(source, os.PathLike) and not is_zip(source)
    document = _read(source) if is_file else as_document(source, "The text")  # type: ignore[arg-type]
    parts = _divided(document.text, by)
    if len(parts.keys() - {OPENING}) < 2:
        raise SamehandError(
            f"{document.name}: fewer than two {by}s were found.\n"
            f'Put a heading such as "{by.upper()} II" on a line of its own before each, or leave --by out.'
        )
    texts = tuple("\n".join(lines).strip() for lines in parts.values())
    return Play(document.name, document.text, document.left_out, by=by, headings=tuple(parts), parts=texts)


def _read(path: os.PathLike[str]) -> Document:
    data, name = read_bytes(path, DOCUMENT_LIMIT), display_name(path)
    if format_of(data[:HEAD], name, io.BytesIO(data)) == "tei":
        from samehand.files.formats.tei import with_headings

        data = with_headings(data, name)
    return parse_document(data, name)


def _divided(text: str, by: Division) -> dict[str, list[str]]:
    """The lines under each heading that has any."""
    lines = [(line, _heading_of(line)) for line in text.split("\n")]
    start = _after_contents(lines)
    parts = [(OPENING, [line for line, _ in lines[:start]])]
    act = ""
    for line, found in lines[start:]:
        if not found:
            parts[-1][1].append(line)
        elif found["alone"]:
            parts.append((found["alone"], []))
        elif found["act"] or by == "scene":
            # Some editions repeat the act above each scene.
            is_new, act = (found["act"] or act) != act, found["act"] or act
            if by == "scene" and found["scene"]:
                # What stands between an act's heading and its first scene belongs to that scene.
                before = parts.pop()[1] if parts[-1][0] == act else []
                parts.append((", ".join(filter(None, [act, found["scene"]])), before))
            elif is_new:
                parts.append((act, []))
    named, seen = {}, Counter[str]()
    for name, body_lines in parts:
        if any(map(str.strip, body_lines)):
            seen[name] += 1
            named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = body_lines
    return named


def _heading_of(line: str) -> re.Match[str] | None:
    found = _HEADINGS.match(line.strip(" \t_*#")) if len(line) <= _LONGEST else None
    return found if found and any(found.groups()) else None


def _after_contents(lines: list[tuple[str, re.Match[str] | None]]) -> int:
    """Where the play starts, if its first act is headed again after others with next to no text."""
    acts = [(at, found["act"].casefold()) for at, (_, found) in enumerate(lines) if found and found["act"]]
    later = [place for place in range(1, len(acts)) if acts[place][1] == acts[0][1] != acts[place - 1][1]]
    if not later:
        return 0
    listed = lines[acts[0][0] : acts[later[0] - 1][0]]
    is_list = sum(bool(line.strip()) and not found for line, found in listed) <= 2 * later[0]
    return acts[later[0]][0] if is_list else 0
