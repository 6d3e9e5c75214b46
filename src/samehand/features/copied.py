"""Find the runs that two sides of a pair share, and those that one side repeats. Neither is style."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.text import Tokens, tokenise
from samehand.text.tokens import run_hashes, scramble

RUN_WORDS = 8
_TEMPLATE_WORDS = 5
# A copy with small edits: this many words of a window lie in short shared runs.
_EDITED_WORDS, _WINDOW = 18, 24
# Those short runs have three words, and one more past each of these lengths, as chance matches grow.
_LONGER_SEEDS = (2_000, 20_000)


@dataclass(frozen=True)
class Runs:
    """Marks on tokens."""

    copied: NDArray[np.bool_]  # the other side has these words too
    repeated: NDArray[np.bool_]  # this side has already had them


def find_runs(tokens: Tokens, sides: NDArray[np.intp]) -> Runs:
    """`sides` numbers each text's side, in order; sides `2i` and `2i + 1` are a pair.

    Only words count, so a quotation with other punctuation or capitals is still found.
    """
    places = np.flatnonzero(tokens.is_word)
    texts = tokens.owners[places]
    side = sides[texts]
    if not len(places):
        return Runs(*np.zeros((2, len(tokens.hashes)), bool))
    lengths = np.bincount(side, minlength=(sides[-1] | 1) + 1)
    seeds = 3 + np.searchsorted(_LONGER_SEEDS, lengths.reshape(-1, 2).max(1))[side >> 1]
    shared, again = _matches(tokens.hashes[places], texts, side, seeds)
    copied = _long_runs(shared, seeds) | _dense_runs(_cover(shared, seeds), texts)
    return Runs(_on_tokens(copied, places, tokens), _on_tokens(_long_runs(again, seeds), places, tokens))


def find_in_templates(tokens: Tokens, templates: Sequence[str]) -> NDArray[np.bool_]:
    """Marks on the tokens that come from a set question or a form.

    A template's line counts however short it is, from two words up; of a longer one, any five words in a row.
    """
    places = np.flatnonzero(tokens.is_word) if templates else np.zeros(0, np.intp)
    found = np.zeros(len(places), bool)
    if len(places):
        lines = tokenise([*templates, *(line for template in templates for line in _lines(template))])
        words, owners = lines.hashes[lines.is_word], lines.owners[lines.is_word]
        lengths = np.minimum(np.bincount(owners), _TEMPLATE_WORDS)[owners]
        texts = tokens.owners[places]
        for length in np.unique(lengths[lengths > 1]).tolist():
            wanted = run_hashes(words, length)
            wanted = wanted[
                (owners[: len(wanted)] == owners[length - 1 :]) & (lengths[: len(wanted)] == length)
            ]
            runs = run_hashes(tokens.hashes[places], length)
            starts = np.isin(runs, wanted) & (texts[: len(runs)] == texts[length - 1 :])
            found |= _cover(np.pad(starts, (0, len(found) - len(starts))), length)
    return _on_tokens(found, places, tokens)


def _lines(template: str) -> list[str]:
    """Those that begin something. The tail of a wrapped sentence is any two words, and could be anyone's."""
    return [line for line in template.splitlines() if not line.lstrip()[:1].islower()]


def _matches(
    words: NDArray[np.uint64], texts: NDArray[np.intp], side: NDArray[np.intp], seeds: NDArray[np.intp]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Where a seed starts that the other side has, and where one starts that came earlier on this side."""
    count = len(words)
    hashes = np.zeros(count, np.uint64)
    for length in range(seeds.min(), seeds.max() + 1):
        runs = run_hashes(words, length)
        whole = (seeds[: len(runs)] == length) & (texts[: len(runs)] == texts[length - 1 :])
        np.copyto(hashes[: len(runs)], runs, where=whole)
    starts = np.flatnonzero(hashes)
    # With its place in the low bits of each hash, one plain sort groups the seeds and keeps their order.
    bits = np.uint64(count.bit_length())
    keys = scramble(hashes[starts] + (side[starts] >> 1).astype(np.uint64)) >> bits << bits
    keys = np.sort(keys | starts.astype(np.uint64))
    follows = np.concatenate([[False], keys[1:] >> bits == keys[:-1] >> bits, [False]])
    grouped = np.flatnonzero(follows[:-1] | follows[1:]) if len(keys) else starts
    at = (keys[grouped] & ((np.uint64(1) << bits) - np.uint64(1))).astype(np.intp)
    later, last = follows[grouped], ~follows[grouped + 1]
    shared, again = np.zeros((2, count), bool)
    shared[at] = (side[at[~later]] ^ side[at[last]] == 1)[np.cumsum(~later) - 1]
    again[at] = later & (side[at] == side[np.roll(at, 1)])
    return shared, again


def _cover(starts: NDArray[np.bool_], lengths: NDArray[np.intp] | int) -> NDArray[np.bool_]:
    """The words of the runs that begin at `starts`."""
    if not starts.any():
        return starts
    places = np.arange(len(starts))
    return np.maximum.accumulate((places + lengths) * starts) > places


def _long_runs(starts: NDArray[np.bool_], seeds: NDArray[np.intp]) -> NDArray[np.bool_]:
    places = np.flatnonzero(starts)
    needed, runs = RUN_WORDS - seeds[places], np.zeros(len(starts), bool)
    # Seeds follow one another if the one that many further on is just that many words further on.
    runs[places] = np.append(places, -1).take(np.arange(len(places)) + needed, mode="clip") == places + needed
    return _cover(runs, RUN_WORDS)


def _dense_runs(covered: NDArray[np.bool_], texts: NDArray[np.intp]) -> NDArray[np.bool_]:
    """From the first covered word of each dense window to its last."""
    places, dense = np.flatnonzero(covered), np.zeros(len(covered), bool)
    stops = np.minimum(places + _WINDOW, np.searchsorted(texts, texts[places], "right"))
    lasts = np.searchsorted(places, stops) - 1
    dense[places] = lasts + 1 - np.arange(len(places)) >= _EDITED_WORDS
    lengths = np.zeros(len(covered), np.intp)
    lengths[places] = places[lasts] + 1 - places
    return _cover(dense, lengths)


def _on_tokens(words: NDArray[np.bool_], places: NDArray[np.intp], tokens: Tokens) -> NDArray[np.bool_]:
    """Marks on words, spread to the punctuation that follows each, or that opens its text."""
    if not words.any():
        return np.zeros(len(tokens.hashes), bool)
    before = np.cumsum(tokens.is_word) - 1
    owners = tokens.owners
    opening = (before < 0) | (owners[places[before]] != owners)
    nearest = np.minimum(before + opening, len(places) - 1)
    return words[nearest] & (owners[places[nearest]] == owners)
