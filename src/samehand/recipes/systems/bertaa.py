from typing import Any

from samehand.recipes.bertaa import BERT_CASED, NGRAMS, bertaa
from samehand.recipes.blocks.surface import Style
from samehand.recipes.blocks.tfidf import CharacterProducts
from samehand.recipes.settings import HeldShare
from samehand.recipes.systems.fine_tuned import FineTuned


class BertAA(FineTuned):
    """BertAA for pairs: BERT reads both texts, and the two regressions see how they differ and agree."""

    models: tuple[str, ...] = (BERT_CASED,)
    holdout: HeldShare = 0.2

    def scorer(self) -> Any:
        return bertaa(super().scorer(), Style(), CharacterProducts(*NGRAMS), self.holdout, self.seed)
