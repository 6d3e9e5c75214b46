"""Mend words that a line end has split at a hyphen.

Most programs wrap lines only at hyphens that were already there; typesetters add their own. "to-/day" could
be either, so the text as a whole decides, and a hyphen goes only from a text that was plainly hyphenated.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from samehand.files.prose.left_out import WIDEST_WRAP

_BREAK = re.compile(r"([-\u00ad\u2010])(?<=\w.)[ \t]*(?:\r\n?|\n)[ \t]*(?=\w)")
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-\u2010](?=([^\W\d_]+))")
_SUSPENDED = re.compile(r"(?:and|or|und|oder)\s")  # "pre- and post-war"
_LONGEST_WORD = 60

# The word list has these endings as words, and lacks some of these prefixes, which authors do hyphenate.
_ENDINGS = {"al", "ed", "en", "er", "es", "est", "ing", "le", "ness", "ted", "ting", "ty"}
_PREFIXES = {"anti", "bi", "co", "de", "dis", "ex", "inter", "mid", "mis", "multi", "non", "pre", "re"}
_PREFIXES |= {"semi", "sub", "tri", "un"}

# Tuned on Project Gutenberg prose, wrapped with and without hyphenation; docs/benchmarks.md has the figures.
_SHARE_OF_SPLITS = 0.25
_SHARE_OF_LINES = 0.01
_FEWEST_BREAKS = 4
_COMMON_COUNT = 300


class _Split(NamedTuple):
    left: str
    right: str
    capital: bool  # as in "un-American"


class _Words:
    """Evidence on a split word, from an English word list and the rest of this text."""

    def __init__(self, text: str) -> None:
        lower = text.lower()
        pieces = _BREAK.sub("\0", lower)
        self._own = Counter(word for word in re.findall(r"[\w\0]+", pieces) if "\0" not in word)
        self.compounds = Counter(_COMPOUND.findall(lower))
        self._english = english_words()

    def _is_word(self, word: str) -> bool:
        return word in self._english or word in self._own

    def has_two_words(self, split: _Split) -> bool:
        starts = split.left in _PREFIXES or self._is_word(split.left)
        return starts and self._is_word(split.right) and split.right not in _ENDINGS

    def is_known_compound(self, split: _Split) -> bool:
        # A typesetter leaves neither one letter behind nor one to carry over.
        if split.capital or min(len(split.left), len(split.right)) < 2:
            return True
        return self.compounds[split.left, split.right] > self._own[split.left + split.right]

    def is_surely_one_word(self, split: _Split) -> bool:
        if self.is_known_compound(split) or self.has_two_words(split):
            return False
        # A rare word may be one that authors spell both ways, such as "knick-knacks".
        whole = split.left + split.right
        return whole in self._own or self._english.get(whole, 0) >= _COMMON_COUNT

    def is_likely_one_word(self, split: _Split) -> bool:
        if self.is_known_compound(split):
            return False
        return self._is_word(split.left + split.right) or not self.has_two_words(split)


def mend_hyphens(text: str) -> str:
    """Join "well-/known" as "well-known", and in a hyphenated text "exam-/ple" as "example"."""
    if "\n" not in text and "\r" not in text:
        return text
    splits = {found.start(): _split_at(found) for found in _BREAK.finditer(text) if _ends_wrapped_line(found)}
    if not splits:
        return text
    words = _Words(text)
    hyphenated = _is_hyphenated(list(splits.values()), words, text.count("\n"))

    def mend(found: re.Match[str]) -> str:
        split = splits.get(found.start())
        if found[1] == "\u00ad":
            return ""
        if split is None:
            return found[0]
        if _SUSPENDED.match(text, found.end()) and not words.is_surely_one_word(split):
            return found[0]
        return "" if hyphenated and words.is_likely_one_word(split) else found[1]

    return _BREAK.sub(mend, text)


def _ends_wrapped_line(found: re.Match[str]) -> bool:
    """A very long line is a paragraph, and its last hyphen is a dash, unless the sentence runs on."""
    start = found.start()
    if start <= WIDEST_WRAP or not found.string[found.end()].isupper():
        return True
    line = found.string[start - WIDEST_WRAP : start]
    return "\n" in line or "\r" in line


def _split_at(found: re.Match[str]) -> _Split:
    before = found.string[max(0, found.start() - _LONGEST_WORD) : found.start()]
    left = _leading_letters(before[::-1])[::-1]
    right = _leading_letters(found.string[found.end() : found.end() + _LONGEST_WORD])
    return _Split(left.lower(), right.lower(), right[:1].isupper() and not (left + right).isupper())


def _leading_letters(text: str) -> str:
    word = _WORD.match(text)
    return word[0] if word else ""


def _is_hyphenated(splits: list[_Split], words: _Words, lines: int) -> bool:
    sure = sum(map(words.is_surely_one_word, splits))
    if sure == len(splits) or sure >= max(_SHARE_OF_SPLITS * len(splits), _SHARE_OF_LINES * lines):
        return True
    # In any language: mere wrapping leaves most hyphens inside lines, and whole words beside the rest.
    odd = {s for s in splits if not words.has_two_words(s) and not words.is_known_compound(s)}
    return len(odd) >= max(_FEWEST_BREAKS, len(words.compounds), len(set(splits)) / 2)


@cache
def english_words() -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
