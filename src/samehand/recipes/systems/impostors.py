from typing import Annotated, Any, Self

from samehand.array_types import Doubles
from samehand.recipes.base import Estimator, TextPairs, passages, sample_passages
from samehand.recipes.impostors import FeatureDraws, ImpostorPool
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, within


class ImpostorsScorer(Estimator):
    pool: ImpostorPool
    size: int

    def fit(self, X: TextPairs, y: object = None) -> Self:
        self.pool.fit(sample_passages(X, self.size, self.pool.draws.seed))
        return self

    def decision_function(self, X: TextPairs) -> Doubles:
        return self.pool.scores(passages(X))


class Impostors(Recipe):
    """Koppel and Winter's method, with the training passages as the pool of impostors."""

    rounds: Count = 100
    share: Annotated[float, within(0.01, 1)] = 0.5  # of the features, in each round
    pool: Count = 2000
    nearest: Count = 250
    drawn: Count = 25
    features: Count = 20_000

    def scorer(self) -> Any:
        draws = FeatureDraws(self.rounds, self.share, self.features, self.seed)
        return ImpostorsScorer(ImpostorPool(draws, self.nearest, self.drawn), self.pool)
