"""The features of a text, and the scores that two texts' features give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.array_types import Floats
from samehand.features import novelty, rare_words, registers
from samehand.features.batch import TokenizedBatch
from samehand.features.habits import Habits, HabitVectors
from samehand.features.lexicon import Lexicon
from samehand.features.multilingual import any_language, frequent_words
from samehand.features.networks import cross_encoder
from samehand.features.networks.cross_encoder import CrossEncoder
from samehand.features.networks.encoder import Encoder, Head
from samehand.features.networks.transformer import TransformerEncoder
from samehand.features.passages import Passages
from samehand.features.rare_words import RareWords
from samehand.features.registers import Registers
from samehand.features.variation import DISTANCE_SCORES, Chunks, Variation, distance_scores
from samehand.features.vectors import unit

# Each score, and the channel that it is reported under.
ENGLISH_SCORES = {
    "style": "style",
    "resemblance": "style",
    "plain_style": "style",
    "habits": "habits",
    "plain_habits": "habits",
}
SCORES = {
    **ENGLISH_SCORES,
    "subject": "topic",
    **dict.fromkeys(rare_words.SCORES, "topic"),
    "length_gap": "lengths",
    **dict.fromkeys(DISTANCE_SCORES, "distance"),
    cross_encoder.SCORE: "topic",
    **dict.fromkeys(frequent_words.SCORES, "habits"),
    **any_language.SCORES,
}
TEXT_NOVELTY_FEATURES = (*novelty.NOVELTY_FEATURES, "unfamiliar")
NOVELTY_FEATURES = (*TEXT_NOVELTY_FEATURES, "registers")


@dataclass(frozen=True)
class TextFeatures:
    """One row a passage."""

    words: NDArray[np.int64]
    direction: Floats  # of the last encoder's encoding
    style: Floats
    bias: Floats
    habits: HabitVectors
    subject: Floats
    rare_words: RareWords | None
    register: Floats
    variations: tuple[Variation, ...]  # one for each of `variation.VIEWS`
    novelty: Floats  # the `TEXT_NOVELTY_FEATURES`

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> TextFeatures:
        def chosen(part: Any) -> Any:
            return (
                tuple(map(chosen, part)) if isinstance(part, tuple) else None if part is None else part[rows]
            )

        return TextFeatures(*map(chosen, vars(self).values()))

    def scores(self, other: TextFeatures) -> Floats:
        """Row by row, the `SCORES`."""
        columns = [
            (self.style * other.style).sum(1) + self.bias + other.bias,
            (self.direction * other.direction).sum(1),
            # Marked texts of one kind agree by that alone, so they must agree more to show one hand.
            -(self.style**2).sum(1) - (other.style**2).sum(1),
            self.habits.score(other.habits),
            -self.habits.steadiness - other.habits.steadiness,
            (self.subject * other.subject).sum(1),
            self.rare_words.score(other.rare_words)
            if self.rare_words and other.rare_words
            else np.zeros((len(self), len(rare_words.SCORES))),
            np.abs(np.log((self.words + 1) / (other.words + 1))),
            distance_scores(self.variations, other.variations),
            np.zeros(len(self)),  # a cross-encoder needs the two texts themselves
            np.zeros(
                (len(self), len(frequent_words.SCORES) + len(any_language.SCORES))
            ),  # for other languages
        ]
        return np.column_stack(columns).astype(np.float32)

    def pair_novelty(self, other: TextFeatures) -> Floats:
        """(pairs, 2 sides, `NOVELTY_FEATURES`). The registers' distance stands on both sides."""
        apart = registers.distance(self.register, other.register)
        return np.stack([np.column_stack([side.novelty, apart]) for side in (self, other)], axis=1)


@dataclass(frozen=True)
class TransformerBranch:
    """A slower encoder beside the first, with its own head."""

    encoder: TransformerEncoder
    head: Head


@dataclass(frozen=True)
class FeatureExtractor:
    """The trained parts that turn a text into its features."""

    lexicon: Lexicon
    encoder: Encoder
    head: Head
    habits: Habits
    registers: Registers
    subjects: Floats  # a vector for each symbol, topic words too
    second: TransformerBranch | None = None
    cross_encoder: CrossEncoder | None = None
    word_lists: frequent_words.WordLists | None = None  # of other languages

    @property
    def branches(self) -> Sequence[FeatureExtractor | TransformerBranch]:
        """Each has an `encoder` and a `head`."""
        return [self, *([self.second] if self.second else [])]

    @property
    def without_transformers(self) -> FeatureExtractor:
        return replace(self, second=None, cross_encoder=None)

    @property
    def effort(self) -> int:
        """What a character counts for in a batch, so that slow work too is shared out and shows progress."""
        return 20 if self.second or self.cross_encoder else 1

    @property
    def size(self) -> int:
        """Of a style vector."""
        return sum(len(branch.encoder.offset) for branch in self.branches)

    @cached_property
    def novelty_counter(self) -> novelty.NoveltyCounter:
        return novelty.NoveltyCounter(self.lexicon)

    def extract(self, batch: TokenizedBatch, *, topic: bool = True) -> TextFeatures:
        """Without `topic`, that channel's scores are all 0, which saves a tenth of the time."""
        passages, chunks = batch.passages, batch.chunks
        by_chunk, encodings = self._encode(passages, chunks)
        direction, style, bias = self.styled(encodings, passages.sizes)
        uses = self.habits.find(passages, self.lexicon)
        function_words = self.lexicon.function_words.take(passages.symbols)
        at = np.flatnonzero(function_words)
        register, unfamiliar = self.registers.locate(passages)
        words, shares = self.novelty_counter.read(passages)
        return TextFeatures(
            words=words,
            direction=direction,
            style=style,
            bias=bias,
            habits=self.habits.extract(passages, *uses),
            variations=(
                Variation.of_vectors(by_chunk, chunks),
                Variation.of_counts(*uses, len(self.habits.hashes), chunks),
                Variation.of_counts(at, function_words[at], len(self.lexicon), chunks),
            ),
            subject=self._subject(passages) if topic else np.zeros((len(passages), 0), np.float32),
            rare_words=RareWords.of(batch.tokens, batch.rarities, batch.owners, len(passages))
            if topic
            else None,
            register=register,
            novelty=np.column_stack([shares, unfamiliar]),
        )

    def style(self, passages: Passages) -> tuple[Floats, Floats, Floats]:
        """Each passage's direction, style vector and bias."""
        return self.styled(self.encodings(passages), passages.sizes)

    def encodings(self, passages: Passages) -> list[Floats]:
        seen = passages.seen_as(self.lexicon.styles)
        return [branch.encoder.encode(seen) for branch in self.branches]

    def _encode(self, passages: Passages, chunks: Chunks) -> tuple[Floats, list[Floats]]:
        """The first encoder's vector for each chunk, and every encoder's for each passage."""
        seen = passages.seen_as(self.lexicon.styles)
        parts = Passages(seen.symbols, chunks.bounds)
        by_chunk = self.encoder.encode(parts)
        shares = (np.maximum(parts.sizes, 1) / np.maximum(passages.sizes, 1)[chunks.sides]).astype(np.float32)
        means = np.add.reduceat(by_chunk * shares[:, None], np.cumsum(chunks.counts) - chunks.counts)
        return by_chunk, [means, *(branch.encoder.encode(seen) for branch in self.branches[1:])]

    def styled(self, encodings: Sequence[Floats], sizes: NDArray[np.int64]) -> tuple[Floats, Floats, Floats]:
        """Joined so that the style score is the mean of the encoders' own."""
        pairs = zip(self.branches, encodings, strict=True)
        styles, biases = zip(*(branch.head.apply(encoded, sizes) for branch, encoded in pairs), strict=True)
        return unit(encodings[-1]), np.hstack(styles) / len(styles) ** 0.5, np.mean(biases, 0)

    def _subject(self, passages: Passages) -> Floats:
        ones = np.ones(len(passages.symbols), np.float32)
        uses = csr_array((ones, passages.symbols, passages.bounds), (len(passages), len(self.subjects)))
        return unit(uses @ self.subjects)
