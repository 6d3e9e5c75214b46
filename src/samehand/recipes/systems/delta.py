from typing import Annotated, Any, Self

from samehand.array_types import Doubles
from samehand.recipes.base import Estimator, TextPairs, passages
from samehand.recipes.delta import Distance, WordFrequencies, deltas
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, within


class DeltaScorer(Estimator):
    frequencies: WordFrequencies
    distance: Distance

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.frequencies.fit(passages(X))
        return self

    def decision_function(self, X: TextPairs) -> Doubles:
        scores = self.frequencies.scaled(self.frequencies.frequencies(passages(X)), self.distance)
        return -deltas(scores[::2], scores[1::2], self.distance, paired=True)


class Delta(Recipe):
    """The distance between two texts' z-scores for the most frequent words."""

    distance: Distance = "cosine"
    words: Count = 150
    culling: Annotated[float, within(0, 100)] = 0.0

    def scorer(self) -> Any:
        return DeltaScorer(WordFrequencies(self.words, self.culling), self.distance)
