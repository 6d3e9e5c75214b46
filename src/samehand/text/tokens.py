"""Split many texts into words and marks at once, as arrays of hashes."""

import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samehand.text.normalise import normalise


class Shape(IntEnum):
    """How a token is written. The first three are words."""

    LOWER = 0
    TITLE = 1
    CAPITALS = 2
    NUMBER = 3
    MARK = 4


# Kinds of character. Those from _DIGIT up run together into one token.
# In a script without spaces each letter stands _ALONE, with the vowel and tone signs _ATTACHED to it.
_UNSEEN, _SPACE, _MARK, _DIGIT, _SMALL, _CAPITAL, _ALONE, _ATTACHED = range(8)
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "YI ", "TAI ")
_KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
_FOLDED = np.zeros(sys.maxunicode + 1, np.uint32)
_UNACCENTED = np.zeros(sys.maxunicode + 1, np.uint32)
_STROKED = str.maketrans("łøđħı", "lodhi")
_APOSTROPHE, _QUOTE, _HYPHEN, _DASH = map(ord, "'\"-—")
_STEP = np.uint64(0x9E3779B97F4A7C15)


def scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Spread values over 64 bits (the finaliser of SplitMix64). Saved models depend on it."""
    values = values ^ (values >> np.uint64(30))
    values *= np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> np.uint64(27)
    values *= np.uint64(0x94D049BB133111EB)
    values ^= values >> np.uint64(31)
    return values


_PLACES = scramble(np.arange(1, 65, dtype=np.uint64) * _STEP) | np.uint64(1)


def run_hashes(hashes: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    """A hash of each run of `length` neighbours, at the place where the run starts."""
    count = max(len(hashes) - length + 1, 0)
    runs = hashes[:count] * _PLACES[0]
    for place in range(1, length):
        runs += hashes[place : place + count] * _PLACES[place]
    return runs


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, end to end. Text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    text: str  # the normalised texts, joined by spaces
    folded: NDArray[np.uint32]  # its characters in lower case, with one quote mark and one dash
    bounds: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    hashes: NDArray[np.uint64]  # of the token in lower case
    endings: NDArray[np.uint64]  # of its last three characters
    shapes: NDArray[np.uint8]
    is_word: NDArray[np.bool_]  # words and numbers, but not marks or endings such as `'s`

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The text that each token belongs to."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def folded_text(self) -> str:
        return self.folded.tobytes().decode("utf-32-le")

    def spelling(self, first: int | np.integer, last: int | np.integer | None = None) -> str:
        """One token as written, or the text from one token to another."""
        return self.text[self.starts[first] : self.ends[first if last is None else last]]

    def without(self, marked: NDArray[np.bool_]) -> Tokens:
        """The other tokens, closed up."""
        names = "starts", "ends", "hashes", "endings", "shapes", "is_word"
        bounds = self.bounds - np.searchsorted(np.flatnonzero(marked), self.bounds)
        return replace(self, bounds=bounds, **{name: getattr(self, name)[~marked] for name in names})

    def in_small_letters(self, marked: NDArray[np.bool_]) -> Tokens:
        return replace(self, shapes=self.shapes * ~(marked & (self.shapes <= Shape.CAPITALS)))

    def elided(self, *, accents: bool = True) -> Tokens:
        """The same tokens with an apostrophe ending the word before it: `l'` and `homme`, as French needs.

        Without `accents`, a Latin, Greek or Cyrillic letter is compared as its base letter.
        """
        starts = np.append(self.starts, len(self.text))[self.bounds]
        return _split(self.text, starts, _FOLDED if accents else _UNACCENTED, elide=True)


def tokenise(texts: Sequence[str]) -> Tokens:
    """Normalise and split. A token is a run of letters and digits, an ending such as `'t`, or one mark.

    Single and double quote marks are one token, and a hyphen between spaces is a dash. Spacing leaves no
    other trace, since wrapping, PDF export and tokenised corpora all change it. In Chinese, Japanese, Thai
    and other scripts without spaces, each character is a token.
    """
    clean = [normalise(text) for text in texts]
    return _split(f" {' '.join(clean)} ", np.cumsum([1, *(len(text) + 1 for text in clean)]), _FOLDED)


def _split(
    joined: str, text_starts: NDArray[np.int64], folding: NDArray[np.uint32], *, elide: bool = False
) -> Tokens:
    points = code_points(joined)
    kinds = _kinds(points)
    folded = folding.take(points)

    hyphens = np.flatnonzero(points == _HYPHEN)
    folded[hyphens[(kinds[hyphens - 1] == _SPACE) & (kinds[hyphens + 1] == _SPACE)]] = _DASH
    continues = np.zeros(len(points), bool)
    continues[1:] = (kinds[1:] >= _DIGIT) & (kinds[:-1] >= _DIGIT)
    if kinds.max() >= _ALONE:
        continues[1:] &= (kinds[1:] == _ATTACHED) | (np.maximum(kinds[1:], kinds[:-1]) < _ALONE)
        kinds = np.where(kinds >= _ALONE, _SMALL, kinds)
    apostrophes = np.flatnonzero(points == _APOSTROPHE)
    in_word = (kinds[apostrophes - 1] >= _DIGIT) & (kinds[apostrophes + 1] >= _SMALL)
    inner = apostrophes[in_word]
    folded[apostrophes[~in_word]] = _QUOTE
    continues[inner if elide else inner + 1] = True
    if elide:
        kinds[inner] = _SMALL

    visible = kinds != _SPACE
    starts = np.flatnonzero(visible & ~continues)
    ends = np.flatnonzero(visible[:-1] & ~continues[1:]) + 1
    lengths = ends - starts
    # Each character's place in its token, counted in bytes that wrap, as only the low six bits are used.
    steps = np.ones(len(points), np.uint8)
    steps[starts] = 1 - np.diff(starts, prepend=-1)
    sums = _PLACES.take(np.cumsum(steps, dtype=np.uint8) & 63)
    sums *= folded
    np.cumsum(sums, out=sums)
    hashes = scramble(sums.take(ends - 1) - sums.take(starts - 1))
    endings = sum(folded.take(np.maximum(ends - back, starts - 1)) * _PLACES[back] for back in (1, 2, 3))

    first, last = kinds.take(starts), kinds.take(ends - 1)
    shapes = np.full(len(starts), Shape.LOWER, np.uint8)
    shapes[first == _CAPITAL] = Shape.TITLE
    shapes[(first == _CAPITAL) & (last != _SMALL) & (lengths > 1)] = Shape.CAPITALS
    shapes[first == _DIGIT] = Shape.NUMBER
    shapes[last == _MARK] = Shape.MARK
    bounds = np.searchsorted(starts, text_starts)
    return Tokens(
        joined, folded, bounds, starts, ends, hashes, scramble(np.asarray(endings)), shapes, first >= _DIGIT
    )


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _kinds(points: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Each character's kind. The tables fill as characters are met, which keeps start-up quick."""
    kinds = _KINDS.take(points)
    if kinds.all():
        return kinds
    for point in np.flatnonzero(np.bincount(points[kinds == _UNSEEN])):
        character = chr(point)
        category = unicodedata.category(character)
        small = character.lower()[0].replace("ς", "σ")
        parts = unicodedata.normalize("NFD", small).translate(_STROKED)
        _FOLDED[point] = ord(small)
        _UNACCENTED[point] = ord(
            parts[0] if all("\u0300" <= mark <= "\u036f" for mark in parts[1:]) else small
        )
        if character.isspace():
            _KINDS[point] = _SPACE
        elif category[0] in "LM" and unicodedata.name(character, "").startswith(_UNSPACED):
            _KINDS[point] = _ALONE if category[0] == "L" else _ATTACHED
        elif category[0] in "LM":
            _KINDS[point] = _CAPITAL if category in ("Lu", "Lt") else _SMALL
        else:
            _KINDS[point] = _DIGIT if category[0] == "N" else _MARK
    return _KINDS[points]
