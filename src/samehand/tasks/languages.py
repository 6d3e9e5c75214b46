"""The languages of a task's texts, which choose its path."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.languages import ENGLISH, chances, identify, language_name
from samehand.features.novelty import NOVELTY_FEATURES, NoveltyCounter
from samehand.tasks.texts import sample
from samehand.threads import in_batches
from samehand.verifier.pairs import UNKNOWN_WORDS


def languages_of(texts: Sequence[str], extractor: FeatureExtractor, expected: str | None = None) -> list[str]:
    """Each text's code. A text that could be in the `expected` language, or in that of the others, is."""
    novelty = NoveltyCounter(extractor.lexicon)

    def read(batch: list[str]) -> list[str]:
        reading = TokenizedBatch.of([[text] for text in batch], extractor.lexicon)
        words, shares = novelty.read(reading.passages)
        codes = np.where(words < 20, expected or ENGLISH, ENGLISH).astype(object)
        doubted = np.flatnonzero(shares[:, NOVELTY_FEATURES.index("language")] > UNKNOWN_WORDS)
        if len(doubted):
            codes[doubted] = identify(chances(reading.tokens, doubted.tolist()), expected)
        return codes.tolist()

    return [
        code
        for part in in_batches(read, (" ".join(sample([text], 240)) for text in texts), len)
        for code in part
    ]


def main_language(codes: Sequence[str]) -> str:
    return Counter(codes).most_common(1)[0][0]


def path_name(code: str) -> str:
    return "English" if code == ENGLISH else f"language-independent ({language_name(code)})"
