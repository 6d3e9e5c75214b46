"""Texts read against a lexicon, with all that is not evidence of style marked and left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samehand.features.copied import find_in_templates, find_runs
from samehand.features.lexicon import Lexicon
from samehand.features.old_spelling import modernised
from samehand.features.one_sided import caseless_sides, one_sided_marks
from samehand.features.passages import GAP_WIDTH, Passages
from samehand.features.rare_words import rarity
from samehand.features.variation import Chunks
from samehand.text import Tokens, normalise, tokenise


@dataclass(frozen=True)
class TokenizedBatch:
    tokens: Tokens
    passages: Passages  # with gaps for what is left out
    caseless: NDArray[np.bool_]  # for each passage: it is read in small letters
    old_spelling: NDArray[np.bool_]  # likewise: a text of it is read in today's spelling
    # For each token:
    owners: NDArray[np.intp]  # its passage
    rarities: NDArray[np.float32]
    ignored: NDArray[np.bool_]  # a template has it
    copied: NDArray[np.bool_]  # the other passage of its pair has it
    repeated: NDArray[np.bool_]  # its own passage has already had it
    one_sided: NDArray[np.bool_]  # a mark or a number of a kind that one passage of its pair lacks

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
        tokens, old_spelling = modernised(tokenise(texts), lexicon)
        owners = passage_of[tokens.owners]
        caseless = caseless_sides(tokens, owners, len(passages), paired=paired)
        if caseless.any():
            tokens = tokens.in_small_letters(caseless[owners])
        symbols, authors = lexicon.read(tokens)
        runs = find_runs(tokens, passage_of if paired else 2 * passage_of)
        ignored = find_in_templates(tokens, ignore)
        copied = runs.copied & ~ignored
        repeated = runs.repeated & ~ignored & ~copied
        symbols[ignored | copied | repeated] = 0
        one_sided = np.zeros(len(symbols), bool)
        if paired:
            one_sided = one_sided_marks(symbols, owners, len(passages), lexicon)
        # These leave no gap, since the side that lacks them has none.
        bounds = tokens.bounds - np.searchsorted(np.flatnonzero(one_sided), tokens.bounds)
        return cls(
            tokens=tokens,
            passages=Passages.of(symbols[~one_sided], bounds, firsts),
            caseless=caseless,
            old_spelling=np.bincount(passage_of, old_spelling, len(passages)) > 0,
            owners=owners,
            rarities=rarity(tokens, symbols, authors, lexicon),
            ignored=ignored,
            copied=copied,
            repeated=repeated,
            one_sided=one_sided,
        )

    @cached_property
    def kept(self) -> NDArray[np.bool_]:
        """The tokens that are compared."""
        return ~(self.ignored | self.copied | self.repeated | self.one_sided)

    @cached_property
    def places(self) -> NDArray[np.intp]:
        """Where each of the `kept` tokens stands in `passages`."""
        return np.flatnonzero(self.passages.symbols)

    @cached_property
    def chunks(self) -> Chunks:
        bounds = self.tokens.bounds - np.searchsorted(np.flatnonzero(self.one_sided), self.tokens.bounds)
        text_bounds = bounds + GAP_WIDTH * np.arange(len(bounds))
        return Chunks.of(self.passages.symbols > 0, self.passages.bounds, text_bounds)

    def words(self, marked: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many marked words each passage has."""
        return np.bincount(self.owners[marked & self.tokens.is_word], minlength=len(self.passages))

    def runs(self, marked: NDArray[np.bool_]) -> list[str]:
        """The marked stretches of text, longest first."""
        edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
        return sorted((self.tokens.spelling(first, stop - 1) for first, stop in edges), key=len, reverse=True)
