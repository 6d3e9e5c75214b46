"""Evidence that needs no word list, and so works in any language.

Each score asks how much more two texts differ than two samples of one text would. That is zero
in every language, which is what lets a calibration on some languages serve for others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.batch import TokenizedBatch
from samehand.features.lexicon import PROSE_MARKS
from samehand.features.variation import DISTANCE_SCORES, Chunks, Variation, distance_scores
from samehand.text import Shape, Tokens
from samehand.text.tokens import code_points, run_hashes, scramble

# Each score, and its channel. Letters follow the subject, so the shipped model gives them no weight.
SCORES = {
    "marks": "style",
    "sentences": "style",
    "rates": "style",
    "small_words": "habits",
    "letters": "habits",
}
NOVELTY_FEATURES = ("symbols", "verse", "list", "unfamiliar", "registers")

Keys = NDArray[np.uint64]
Marks = NDArray[np.bool_]

_HASH_BITS = 16  # of the columns that patterns are counted in
_STOPS = ".!?。।؟"
_OTHER_PROSE_MARKS = "¿¡·。、「」『』《》।،؛؟"
# Tuned on the novels, leaving one language out, and on English forum posts:
_SATURATION = 10  # uses of one feature, past which more tell little
_WITHIN = 0.3  # how much of the difference between a text's own halves is forgiven
_WITHIN_LETTERS = 0.5  # more, since letters also follow the subject


@dataclass(frozen=True)
class Outline:
    """Tokens as they look to someone who cannot read the language."""

    tokens: Tokens
    owners: NDArray[np.intp]  # each token's passage
    kept: Marks  # not copied, repeated or ignored
    size: int  # passages

    @classmethod
    def of(cls, batch: TokenizedBatch, *, accents: bool = False, elide: bool = True) -> Outline:
        """Accents follow the edition and the keyboard, so they are dropped. English needs no `elide`."""
        tokens = batch.tokens.elided(accents=accents) if elide else batch.tokens
        tokens = tokens.in_small_letters(batch.caseless[batch.owners]).without(batch.one_sided)
        return cls(tokens, batch.owners[~batch.one_sided], batch.kept[~batch.one_sided], len(batch.passages))

    @classmethod
    def whole(cls, tokens: Tokens, *, elide: bool = True) -> Outline:
        """Each text is a passage, with nothing left out."""
        kept = np.ones(len(tokens.owners), bool)
        return cls(tokens.elided(accents=False) if elide else tokens, tokens.owners, kept, len(tokens))

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return self.tokens.ends - self.tokens.starts

    @cached_property
    def is_mark(self) -> Marks:
        return self.tokens.shapes == Shape.MARK

    @cached_property
    def is_small(self) -> Marks:
        return self.tokens.shapes == Shape.LOWER

    @cached_property
    def is_plain(self) -> Marks:
        """Words that are not names, as far as capitals show: small ones, and those that open a sentence."""
        opens = self.at(-1, self.is_mark & ~self.among(","))
        return self.is_small | (opens & (self.tokens.shapes == Shape.TITLE))

    @cached_property
    def sentence_classes(self) -> Keys:
        """At each stop, the length of its sentence, on a scale of logarithms."""
        stops = np.flatnonzero(self.among(_STOPS))
        starts = np.maximum(np.append(-1, stops[:-1]), self.tokens.bounds[self.tokens.owners[stops]] - 1)
        classes = np.zeros(len(self.kept), np.uint64)
        classes[stops] = 2 * np.log(stops - starts)
        return classes

    def among(self, marks: str) -> Marks:
        return np.isin(self.tokens.folded[self.tokens.starts], code_points(marks))

    def at(self, step: int, marked: Marks) -> Marks:
        """Whether the token so many places on is marked, and in the same text."""
        places = np.arange(len(marked)) + step
        within = (places >= self.tokens.bounds[self.tokens.owners]) & (
            places < self.tokens.bounds[self.tokens.owners + 1]
        )
        return np.roll(marked, -step) & within

    def count(self, marked: Marks) -> NDArray[np.int64]:
        return np.bincount(self.owners[marked & self.kept], minlength=self.size)

    def seen(self, spelt: Marks) -> Keys:
        """Marks and the `spelt` words as they are, and every other token as its shape."""
        return np.where(self.is_mark | spelt, self.tokens.hashes, self.tokens.shapes + np.uint64(1))

    def runs(self, keys: Keys, length: int, chosen: Marks | bool = True) -> tuple[Keys, NDArray[np.intp]]:
        """The runs of tokens that start at chosen places, and each one's passage."""
        whole = np.flatnonzero(self.kept & self.at(length - 1, self.kept) & chosen)
        return run_hashes(keys, length)[whole], self.owners[whole]

    def letters(self, length: int) -> tuple[Keys, NDArray[np.intp]]:
        """Runs of characters, without names and numbers. One space follows each token, however typed."""
        widths = self.lengths + 1
        token = np.repeat(np.arange(len(widths)), widths)
        place = np.arange(len(token)) - (np.cumsum(widths) - widths)[token]
        points = np.where(
            place < self.lengths[token], self.tokens.folded[self.tokens.starts[token] + place], 32
        )
        keys = run_hashes(points.astype(np.uint64), length)
        first, last = token[: len(keys)], token[length - 1 :]
        usable, texts = self.kept & (self.is_plain | self.is_mark), self.tokens.owners
        whole = usable[first] & usable[last] & (texts[first] == texts[last])
        return keys[whole], self.owners[first[whole]]


def scores(outline: Outline, unlisted: Marks) -> Floats:
    """The `SCORES` of passages `2i` and `2i + 1`. Higher is more alike.

    Letters are compared only in the pairs that no word list describes.
    """

    def alike(features: tuple[Keys, NDArray[np.intp]], within: float = _WITHIN) -> NDArray[np.float64]:
        return _likeness(*features, outline.size, within)

    shapes, mark = outline.seen(outline.is_mark), outline.is_mark
    tiny, short = (outline.is_plain & (outline.lengths <= most) for most in (3, 4))
    first, second = rates(outline).reshape(outline.size // 2, 2, -1).swapaxes(0, 1)
    columns = [
        alike(outline.runs(shapes, 1))
        + alike(outline.runs(shapes, 2, mark | outline.at(1, mark)))
        + alike(outline.runs(shapes, 3)),
        alike(outline.runs(outline.sentence_classes, 1, outline.among(_STOPS))),
        -(np.abs(first - second) / (first + second)).mean(1),
        2 * alike(outline.runs(outline.seen(tiny), 2)) + alike(outline.runs(outline.tokens.hashes, 1, short)),
        alike(outline.letters(4), _WITHIN_LETTERS) * unlisted if unlisted.any() else np.zeros(len(unlisted)),
    ]
    return np.column_stack(columns).astype(np.float32)


def distances(outline: Outline) -> Floats:
    """The `DISTANCE_SCORES` of passages `2i` and `2i + 1`. Short words stand for function words."""
    if not outline.kept.any():
        return np.zeros((outline.size // 2, len(DISTANCE_SCORES)), np.float32)
    bounds = np.searchsorted(outline.owners, np.arange(outline.size + 1))
    chunks = Chunks.of(outline.kept, bounds, outline.tokens.bounds)
    short = outline.is_plain & (outline.lengths <= 4)
    seen = outline.seen(short)

    def variation(*runs: tuple[Keys, int, Marks | bool]) -> Variation:
        places = [
            np.flatnonzero(outline.kept & outline.at(n - 1, outline.kept) & chosen) for _, n, chosen in runs
        ]
        keys = np.concatenate(
            [run_hashes(keys, n)[at] for (keys, n, _), at in zip(runs, places, strict=True)]
        )
        columns = (scramble(keys) >> np.uint64(64 - _HASH_BITS)).astype(np.intp)
        return Variation.of_counts(np.concatenate(places), columns, 2**_HASH_BITS, chunks)

    views = [
        variation((outline.seen(outline.is_mark), 3, True)),
        variation((seen, 1, True), (seen, 2, True)),
        variation((seen, 1, short)),
    ]
    return distance_scores([view[::2] for view in views], [view[1::2] for view in views])


def rates(outline: Outline) -> NDArray[np.float64]:
    """For each passage, the root of the rate of each habit that most written languages allow."""
    counts = np.column_stack([outline.count(marked) for marked in _habits(outline)])
    return np.sqrt((counts + 0.25) / (outline.count(outline.kept) + 1)[:, None])


def novelty(outline: Outline) -> Floats:
    """(passages, `NOVELTY_FEATURES`): how far each is from spaced prose, and from its partner."""
    tokens, count, lengths = outline.tokens, outline.count, outline.lengths
    words = count(tokens.is_word) + 1
    prose = outline.among("".join(PROSE_MARKS) + _OTHER_PROSE_MARKS)
    odd = (tokens.shapes == Shape.NUMBER) | (outline.is_mark & ~prose)
    line_starts = outline.at(-1, outline.among(",;")) & (tokens.shapes == Shape.TITLE) & (lengths <= 4)
    new = np.zeros(len(lengths), bool)
    new[np.unique(tokens.hashes + outline.owners.astype(np.uint64), return_index=True)[1]] = True
    long_words = count(tokens.is_word & (lengths >= 8)) / words
    shares = [
        count(odd) / (count(outline.kept) + 1),
        count(line_starts) / words,
        count(new & tokens.is_word) / words,
        count(tokens.is_word & (lengths == 1)) / words,
        np.repeat(np.log(np.abs(long_words[::2] - long_words[1::2]) + 0.02), 2),
    ]
    return np.column_stack(shares).astype(np.float32)


def _habits(outline: Outline) -> Iterator[Marks]:
    at, among, lengths, small = outline.at, outline.among, outline.lengths, outline.is_small
    comma, dot, dash, stop, shapes = among(","), among("."), among("—"), among(_STOPS), outline.tokens.shapes
    brief, long = outline.tokens.is_word & (lengths <= 2), lengths > 5
    yield from map(among, ',.;:!?"—-(')
    yield from (shapes == shape for shape in (Shape.TITLE, Shape.CAPITALS, Shape.NUMBER))
    yield from (small & brief, small & (lengths >= 7), small & (lengths >= 10))
    yield from (dot & at(1, dot) & at(2, dot), outline.is_mark & at(1, outline.is_mark))
    yield (shapes == Shape.TITLE) & ~outline.is_plain
    yield outline.tokens.folded[outline.tokens.ends - 1] == ord("'")
    yield from (comma & (at(-2, before) | at(-3, before)) for before in (comma, stop))
    yield from (mark & at(1, after) for mark in (comma, stop) for after in (brief, long))
    yield from (stop & (outline.sentence_classes <= 3), stop & (outline.sentence_classes >= 7))
    yield from (stop & at(1, small), among(";:") & at(1, lengths <= 3))
    yield from (dash & at(-1, stop), dash & at(-1, small))


def _likeness(keys: Keys, owners: NDArray[np.intp], size: int, forgiven: float) -> NDArray[np.float64]:
    """Minus the difference between the sides of each pair, allowing for that between each side's halves."""
    counts = np.bincount(owners, minlength=size)
    late = 2 * (np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]) >= counts[owners]
    between, weight = _excess(keys, owners, size // 2)
    within, own_weight = (part.reshape(-1, 2).sum(1) for part in _excess(keys, 2 * owners + late, size))
    return forgiven * within / (own_weight + 10) - between / (weight + 5)


def _excess(keys: Keys, sides: NDArray[np.intp], pairs: int) -> tuple[NDArray[np.float64], ...]:
    """Chi-squared between the two sides of each pair, less what chance gives; and the most that it could be.

    After the closeness test of Chan, Diakonikolas, Valiant and Valiant (2014), for samples of unequal size.
    """
    cells = (sides >> 1).astype(np.uint64) << np.uint64(44) | scramble(keys) >> np.uint64(20)
    cells, places, uses = np.unique(cells, return_inverse=True, return_counts=True)
    pair, second = (cells >> np.uint64(44)).astype(np.intp), np.bincount(places, sides & 1, len(cells))
    sizes = np.bincount(sides, minlength=2 * pairs).reshape(-1, 2) + 0.5
    first, p = uses - second, (sizes[:, 0] / sizes.sum(1))[pair]
    q = 1 - p
    excess = ((q * first - p * second) ** 2 - q * q * first - p * p * second) / (uses * p * q)
    information = (uses - 1) * 4 * p * q
    weights = 1 / (1 + information / _SATURATION)
    return tuple(np.bincount(pair, part * weights, pairs).astype(float) for part in (excess, information))
