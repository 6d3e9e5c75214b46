from typing import Any

from samehand.array_types import Doubles
from samehand.recipes.base import TextPairs
from samehand.recipes.blocks.tfidf import CharacterCosine
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count


class CosineScorer(CharacterCosine):
    def decision_function(self, X: TextPairs) -> Doubles:
        return self.transform(X)[:, 0]


class CharNgrams(Recipe):
    """PAN's baseline: the cosine of TF-IDF vectors over the commonest character n-grams."""

    length: Count = 4
    features: Count = 3000

    def scorer(self) -> Any:
        return CosineScorer(self.length, self.length, self.features)
