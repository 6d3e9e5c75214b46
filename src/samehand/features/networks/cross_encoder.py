"""A cross-encoder reads two passages together, and scores whether they belong to one work or one author.

It sees names and topic, so it counts only in a model that was fitted to labels which reward them.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.batch import TokenizedBatch
from samehand.features.networks.graph import HoldsSession
from samehand.features.networks.transformer import TransformerEncoder

SCORE = "cross_encoder"
PIECES = 190  # word pieces that are read of each passage
_TOKENS = 2 * PIECES  # more than can fill them


@dataclass(frozen=True)
class CrossEncoder(HoldsSession):
    """BERT with its next-sentence head (Devlin et al. 2019)."""

    vocabulary: NDArray[np.uint8]  # the word pieces, as lines of UTF-8
    layers: TransformerEncoder  # its projection is BERT's pooler
    segments: Floats  # added to each piece of the first passage, and of the second
    output: Floats

    def scores(self, batch: TokenizedBatch) -> Floats:
        """One for each pair of a paired batch: log odds, less a constant."""
        pieces = [self._tokenizer.encode(text).ids[:PIECES] for text in _openings(batch)]
        # Sorted, so that the order of the two sides cannot matter.
        pairs = map(sorted, zip(pieces[::2], pieces[1::2], strict=True))
        return np.array([self._score(*pair) for pair in pairs], np.float32)

    def _score(self, first: list[int], second: list[int]) -> float:
        rows = np.array([-2, *first, -1, *second, -1])
        segments = self.segments[(np.arange(len(rows)) > len(first) + 1).astype(int)]
        state = self.layers.states(rows, segments)[0]
        return float(np.tanh(state @ self.layers.projection + self.layers.offset) @ self.output)

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = word_piece_tokenizer(self.vocabulary.tobytes().decode().split("\n"))
        # From tokenizers 1.0 only a compiled tokenizer encodes, but transformers still requires 0.23.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def word_piece_tokenizer(vocabulary: list[str]) -> Any:
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    tokenizer = Tokenizer(models.WordPiece({piece: number for number, piece in enumerate(vocabulary)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def _openings(batch: TokenizedBatch) -> list[str]:
    """The start of each side, without what was left out."""
    tokens, kept = batch.tokens, np.flatnonzero(batch.kept | batch.one_sided)
    bounds = np.searchsorted(batch.owners[kept], np.arange(len(batch.passages) + 1))
    folded = tokens.folded_text
    return [
        " ".join(folded[tokens.starts[at] : tokens.ends[at]] for at in kept[first:stop][:_TOKENS])
        for first, stop in pairwise(bounds)
    ]
