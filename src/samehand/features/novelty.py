"""Measures of how far a text is from ordinary prose. The calibration knows their usual range."""

import numpy as np
from numpy.typing import NDArray

from samehand.features.lexicon import TITLES, Lexicon
from samehand.features.passages import Passages
from samehand.text import Shape

# Each is a share, and higher is stranger.
NOVELTY_FEATURES = ("language", "symbols", "verse", "list")


class NoveltyCounter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._words = lexicon.is_word
        marks = {lexicon.names[at]: int(at) for at in np.flatnonzero(lexicon.shapes == Shape.MARK)}
        self._small = self._words & (lexicon.shapes == Shape.LOWER)
        self._unknown = self._small & lexicon.is_placeholder
        self._function = self._words & ~lexicon.is_placeholder[lexicon.outlines]
        self._odd = lexicon.is_odd_mark | (lexicon.shapes == Shape.NUMBER)
        self._pause = np.isin(np.arange(len(lexicon)), [marks[mark] for mark in ",;" if mark in marks])
        self._opener = ~lexicon.is_placeholder & (lexicon.shapes == Shape.TITLE)
        self._opener[
            [symbol for symbol in np.flatnonzero(self._opener) if lexicon.names[symbol] in TITLES]
        ] = False

    def read(self, passages: Passages) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each passage's words, and its `NOVELTY_FEATURES`."""
        symbols, count = passages.symbols, passages.count
        words = count(self._words.take(symbols))
        # Line ends don't reach us, but verse leaves a trace: a capital after a comma.
        line_starts = self._opener.take(symbols) & np.roll(self._pause.take(symbols), 1)
        shares = [
            count(self._unknown.take(symbols)) / (count(self._small.take(symbols)) + 1),
            count(self._odd.take(symbols)) / (count(symbols > 0) + 1),
            count(line_starts) / (words + 1),
            1 - count(self._function.take(symbols)) / (words + 1),
        ]
        return words, np.column_stack(shares).astype(np.float32)
