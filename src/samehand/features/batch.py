"""Texts read against a lexicon, with all that is not evidence of style marked and left out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.features.copied import find_in_templates, find_runs
from samehand.features.lexicon import Lexicon
from samehand.features.passages import Passages
from samehand.features.rare_words import rarity
from samehand.text import Tokens, normalise, tokenise


@dataclass(frozen=True)
class TokenizedBatch:
    tokens: Tokens
    passages: Passages  # with gaps for what is left out
    # For each token:
    owners: NDArray[np.intp]  # its passage
    rarities: NDArray[np.float32]
    ignored: NDArray[np.bool_]  # a template has it
    copied: NDArray[np.bool_]  # the other passage of its pair has it
    repeated: NDArray[np.bool_]  # its own passage has already had it

    @classmethod
    def of(
        cls,
        passages: Sequence[Sequence[str]],
        lexicon: Lexicon,
        *,
        paired: bool = False,
        ignore: Sequence[str] = (),
    ) -> TokenizedBatch:
        """A passage is one or more texts by one author. If `paired`, `2i` and `2i + 1` are a pair."""
        # Sorted, so that nothing can depend on the order in which an author's texts were given.
        texts = [
            text for group in passages for text in (sorted(group, key=normalise) if group[1:] else group)
        ]
        firsts = np.cumsum([0, *map(len, passages)])
        passage_of = np.repeat(np.arange(len(passages)), np.diff(firsts))
        tokens = tokenise(texts)
        symbols, authors = lexicon.read(tokens)
        runs = find_runs(tokens, passage_of if paired else 2 * passage_of)
        ignored = find_in_templates(tokens, ignore)
        copied = runs.copied & ~ignored
        repeated = runs.repeated & ~ignored & ~copied
        symbols[ignored | copied | repeated] = 0
        return cls(
            tokens=tokens,
            passages=Passages.of(symbols, tokens.bounds, firsts),
            owners=passage_of[tokens.owners],
            rarities=rarity(tokens, symbols, authors, lexicon),
            ignored=ignored,
            copied=copied,
            repeated=repeated,
        )

    def words(self, marked: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many marked words each passage has."""
        return np.bincount(self.owners[marked & self.tokens.is_word], minlength=len(self.passages))

    def runs(self, marked: NDArray[np.bool_]) -> list[str]:
        """The marked stretches of text, longest first."""
        edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
        return sorted((self.tokens.spelling(first, stop - 1) for first, stop in edges), key=len, reverse=True)
