"""Pairs of texts to all that the calibration is told about them. Every ratio starts here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features import variation
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import (
    ENGLISH_SCORES,
    NOVELTY_FEATURES,
    SCORES,
    FeatureExtractor,
    TextFeatures,
)
from samehand.features.multilingual import any_language, frequent_words
from samehand.features.multilingual.any_language import Outline
from samehand.features.multilingual.identification import ENGLISH, pair_languages
from samehand.features.networks import cross_encoder
from samehand.progress import Progress, silent
from samehand.threads import in_batches

# The questioned texts and the known ones. Each side has one author.
Pair = tuple[Sequence[str], Sequence[str]]

UNKNOWN_WORDS = 0.3  # past this share, a text's language is looked up
FORM_WORDS = 200  # on each side, from which English verse and drama can be told from prose
DUPLICATE = 0.8  # a known text that holds this share of the questioned one is a copy of it


def score_columns(*names: str) -> list[int]:
    return [list(SCORES).index(name) for name in names]


_OF_ENGLISH = score_columns(*ENGLISH_SCORES)
_OF_OTHERS = score_columns(*frequent_words.SCORES, *any_language.SCORES, *variation.DISTANCE_SCORES)


@dataclass(frozen=True)
class PairFeatures:
    """One row a pair."""

    scores: Floats  # the `SCORES`; 0 for those that its language lacks
    words: NDArray[np.int64]  # on each side, without what was left out
    novelty: Floats  # (pairs, 2 sides, `NOVELTY_FEATURES`)
    copied: Floats  # the share of words that the other side has too, on the side where it is larger
    languages: NDArray[np.str_]  # each side's code
    # Whether it is scored by word lists, and not by the encoder: another language, or English verse or drama.
    uses_lists: NDArray[np.bool_]

    @classmethod
    def of_scores(cls, scores: Floats, words: NDArray[np.int64], novelty: Floats) -> PairFeatures:
        """English pairs in which nothing is copied."""
        copied, languages = np.zeros(len(words), np.float32), np.full(words.shape, ENGLISH, "U3")
        return cls(scores, words, novelty, copied, languages, np.zeros(len(words), bool))

    @classmethod
    def unscored(cls, words: NDArray[np.int64]) -> PairFeatures:
        scores = np.zeros((len(words), len(SCORES)), np.float32)
        return cls.of_scores(scores, words, np.zeros((*words.shape, len(NOVELTY_FEATURES)), np.float32))

    @classmethod
    def between(cls, first: TextFeatures, second: TextFeatures) -> PairFeatures:
        """Row by row, from features that were extracted with no regard to the other side."""
        words = np.column_stack([first.words, second.words])
        return cls.of_scores(first.scores(second), words, first.pair_novelty(second))

    @classmethod
    def alone(cls, texts: TextFeatures) -> PairFeatures:
        """Each text against itself and with no scores, for its novelty."""
        zeros = np.zeros((len(texts), len(SCORES)), np.float32)
        return cls.of_scores(zeros, np.column_stack([texts.words] * 2), texts.pair_novelty(texts))

    @classmethod
    def of(cls, batch: TokenizedBatch, extractor: FeatureExtractor, *, topic: bool = True) -> PairFeatures:
        """From a paired batch."""
        words, shares = extractor.novelty_counter.read(batch.passages)
        size, language = len(words) // 2, NOVELTY_FEATURES.index("language")
        unknown = np.flatnonzero(shares[:, language].reshape(-1, 2).max(1) > UNKNOWN_WORDS)
        languages, uncertainty = pair_languages(batch.tokens, batch.owners, unknown)
        if topic or (languages != ENGLISH).any(1).sum() < size:
            texts = extractor.extract(batch, topic=topic)
            pairs = cls.between(texts[::2], texts[1::2])
        else:  # the English networks have nothing to read
            pairs = cls.unscored(words.reshape(-1, 2))
        copied = batch.words(batch.copied)
        pairs.copied[:] = (copied / np.maximum(copied + words, 1)).reshape(-1, 2).max(1)
        if topic and extractor.cross_encoder:
            pairs.scores[:, list(SCORES).index(cross_encoder.SCORE)] = extractor.cross_encoder.scores(batch)
        pairs.languages[unknown] = languages
        pairs.novelty[pairs.is_foreign, :, language] = uncertainty[pairs.is_foreign[unknown]]
        pairs.uses_lists[:] = pairs.is_foreign | (pairs._list_scores(batch, extractor)[:, -1] == 0)
        if pairs.uses_lists.any():
            pairs.score_by_lists(batch, extractor)
        return pairs

    @classmethod
    def join(cls, parts: Sequence[PairFeatures]) -> PairFeatures:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> PairFeatures:
        return PairFeatures(*(column[rows] for column in vars(self).values()))

    @property
    def length(self) -> NDArray[np.float64]:
        """The harmonic mean of the two sides' words: noise adds as 1/words, so the shorter side rules."""
        return 2 / (1 / np.maximum(self.words, 1)).sum(1)

    @property
    def is_foreign(self) -> NDArray[np.bool_]:
        return (self.languages != ENGLISH).any(1)

    @property
    def is_mixed(self) -> NDArray[np.bool_]:
        return self.languages[:, 0] != self.languages[:, 1]

    @property
    def has_several_texts(self) -> NDArray[np.bool_]:
        return self.scores[:, list(SCORES).index(variation.SEVERAL_TEXTS)] > 0

    def _list_scores(
        self, batch: TokenizedBatch, extractor: FeatureExtractor, outline: Outline | None = None
    ) -> Floats:
        """The `frequent_words.SCORES` of the English pairs; and with an `outline`, of the others too."""
        scores, lists = frequent_words.without_lists(len(self)), extractor.word_lists
        english = ~self.is_foreign & (self.words.min(1) >= FORM_WORDS)
        if lists and outline:
            scores = lists.scores(outline, np.where(self.is_foreign, self.languages[:, 0], ""))
        if lists and english.any():
            scores[english] = lists.scores(Outline.of(batch, elide=False), np.where(english, ENGLISH, ""))[
                english
            ]
        return scores

    def score_by_lists(self, batch: TokenizedBatch, extractor: FeatureExtractor) -> None:
        """Overwrite the rows that are marked in `uses_lists`."""
        rows, outline, foreign = np.flatnonzero(self.uses_lists), Outline.of(batch), self.is_foreign
        self.words[foreign] = outline.count(outline.tokens.is_word).reshape(-1, 2)[foreign]
        listed = self._list_scores(batch, extractor, outline)
        unlisted = listed[:, frequent_words.SCORES.index("no_word_list")] > 0
        scores = np.hstack(
            [
                listed,
                any_language.scores(outline, unlisted & self.uses_lists),
                any_language.distances(outline),
            ]
        )
        self.scores[rows[:, None], _OF_ENGLISH] = 0
        self.scores[rows[:, None], _OF_OTHERS] = scores[rows]
        columns = [NOVELTY_FEATURES.index(name) for name in any_language.NOVELTY_FEATURES]
        self.novelty[rows[:, None, None], [[0], [1]], columns] = any_language.novelty(outline).reshape(
            len(self), 2, -1
        )[rows]


def tokenize_pairs(
    pairs: Sequence[Pair], extractor: FeatureExtractor, ignore: Sequence[str] = ()
) -> tuple[TokenizedBatch, dict[int, list[int]]]:
    """The pairs as a batch, and by pair, the known texts left out as copies. They are never all left out."""

    def read(chosen: Sequence[Pair]) -> tuple[TokenizedBatch, NDArray[np.bool_]]:
        sides = [side for pair in chosen for side in pair]
        batch = TokenizedBatch.of(sides, extractor.lexicon, paired=True, ignore=ignore)
        if not batch.copied.any():
            return batch, np.zeros(len(chosen), bool)
        return batch, (batch.words(batch.copied) > DUPLICATE * batch.words(~batch.ignored))[::2]

    batch, is_copy = read(pairs)
    rest, copies = list(pairs), {}
    for row in np.flatnonzero(is_copy).tolist():
        questioned, known = pairs[row]
        if len(known) > 1:
            found = [at for at, text in enumerate(known) if read([(questioned, [text])])[1][0]]
            if 0 < len(found) < len(known):
                rest[row] = questioned, [text for at, text in enumerate(known) if at not in found]
                copies[row] = found
    return (read(rest)[0] if copies else batch), copies


def pair_feature_batches(
    pairs: Sequence[Pair],
    extractor: FeatureExtractor,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
    *,
    topic: bool = True,
) -> Iterator[PairFeatures]:
    def features(part: list[Pair]) -> PairFeatures:
        return PairFeatures.of(tokenize_pairs(part, extractor, ignore)[0], extractor, topic=topic)

    done = 0
    for part in in_batches(features, pairs, lambda pair: extractor.effort * characters(pair)):
        done += len(part)
        progress("Comparing pairs", done, len(pairs))
        yield part


def pair_features(
    pairs: Sequence[Pair],
    extractor: FeatureExtractor,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
    *,
    topic: bool = True,
) -> PairFeatures:
    return PairFeatures.join(list(pair_feature_batches(pairs, extractor, ignore, progress, topic=topic)))


def characters(pair: Pair) -> int:
    return sum(map(len, (*pair[0], *pair[1])))
