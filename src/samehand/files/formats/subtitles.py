"""Subtitles and captions: SubRip, WebVTT, SubStation Alpha, SubViewer and TTML."""

import html
import re
from collections import Counter
from pathlib import PurePath

import pysubs2

from samehand.errors import SamehandError
from samehand.files.formats import Content
from samehand.files.inputs import decode
from samehand.files.prose import LeftOutCounter, drama
from samehand.files.prose.left_out import COMMENTS, SENTENCE_ENDS

_SOUNDS = "descriptions of sounds, and lyrics"
_SOUND = re.compile(
    r"\[[^\[\]]{0,200}\]|^[- ]*\([^()]{0,200}\)|\([^()a-z]{3,200}\)|[♪♫][^♪♫]*[♪♫]*", re.MULTILINE
)
_TURN = re.compile(r"^ *(?:>>+|[-–](?!-))? *")
_SPEAKER = re.compile(r"([^\W\da-z_][\w.'’-]*(?: [^\Wa-z_][\w.'’-]*){0,3}) ?:(?: +|$)")
_WORD_TIME = re.compile(r"<[\d:.]{5,}>")
_LONGEST_CUE = 20_000
_PAUSE = 2000  # milliseconds, after which a new sentence starts a paragraph


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    cues = _cues(re.sub(r"\r\n?", "\n", decode(data, name)).lstrip(), name, counter)
    counter.add_uncounted("subtitles' numbers and times")
    lines: list[tuple[bool, str]] = []  # whether a pause comes first, and the words
    shown: list[str] = []
    end = 0
    for cue in cues:
        text = html.unescape(cue.plaintext)
        if cue.is_comment or cue.is_drawing:
            counter.add(COMMENTS, text * cue.is_comment)
            continue
        counter.add(_SOUNDS, " ".join(_SOUND.findall(text)))
        fresh = [words for line in _SOUND.sub("", text).split("\n") if (words := _TURN.sub("", line).strip())]
        # Automatic captions roll: each cue starts with the last line of the one before.
        is_rolled = shown[-1:] == fresh[:1] and cue.start <= end and (len(fresh) > 1 or cue.duration < 100)
        lines += [(not at and cue.start - end >= _PAUSE, line) for at, line in enumerate(fresh[is_rolled:])]
        shown, end = fresh, cue.end
    return Content(_joined(lines, counter))


def _cues(text: str, name: str, counter: LeftOutCounter) -> list[pysubs2.SSAEvent]:
    if text.startswith("WEBVTT"):
        # pysubs2 takes notes, styles and cues' identifiers for text, and a word's time for a cue's.
        blocks = text.split("\n\n")
        counter.add(COMMENTS, " ".join(block for block in blocks if block.lstrip().startswith("NOTE")))
        timed = (re.search(r"^.*-->(?s:.*)", block, re.MULTILINE) for block in blocks)
        text = _WORD_TIME.sub("", "\n\n".join(["WEBVTT", *(cue[0] for cue in timed if cue)]))
    # pysubs2 takes quadratic time on a cue's unclosed tags. SubStation has a cue a line, and may hold fonts.
    if max(map(len, re.split(r"\n" if "[Events]" in text else r"\d:\d\d", text))) > _LONGEST_CUE:
        raise SamehandError(
            f"{name}: too large, over the limit of {_LONGEST_CUE:,} characters for one subtitle.\n"
            "If it is prose, save it as plain text (.txt)."
        )
    try:
        return list(pysubs2.SSAFile.from_string(text, fps=25))
    except (pysubs2.Pysubs2Error, SyntaxError, ValueError, LookupError, NotImplementedError) as error:
        raise SamehandError(
            f"{name}: not a readable {PurePath(name).suffix or 'subtitle'} file ({error}).\n"
            "Save it again as SubRip (.srt), or as plain text (.txt)."
        ) from error


def _joined(lines: list[tuple[bool, str]], counter: LeftOutCounter) -> str:
    labels = [_SPEAKER.match(line) for _, line in lines]
    turns = Counter(label[1] for label in labels if label)
    pieces: list[str] = []
    for (is_pause, line), label in zip(lines, labels, strict=True):
        if label and (label[1].isupper() or turns[label[1]] > 1):
            counter.add(drama.SPEAKERS, label[1])
            line = line[label.end() :]
        if line:
            pieces += ["\n\n" if is_pause and pieces and pieces[-1].endswith(SENTENCE_ENDS) else " ", line]
    return "".join(pieces[1:])
