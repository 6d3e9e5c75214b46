from functools import lru_cache
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from samehand.array_types import Doubles
from samehand.progress import tracked
from samehand.recipes.base import Estimator, TextPairs, sample_passages
from samehand.recipes.extras import require
from samehand.recipes.nlp.tagging import tag
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, HeldShare
from samehand.text import normalise

_DISCOUNT = 0.75  # as in the lambdag package
_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "SYM", "X"}


class GrammarScorer(Estimator):
    order: int
    references: int
    pool: int
    seed: int

    def fit(self, X: TextPairs, y: object = None) -> Self:
        texts = sample_passages(X, self.pool, self.seed)
        self.sentences_ = "\n".join(" ".join(sentence) for text in texts for sentence in _grammar(text))
        return self

    def decision_function(self, X: TextPairs) -> Doubles:
        population = [tuple(line.split()) for line in self.sentences_.splitlines()]
        grammars, scores = [(_grammar(first), _grammar(second)) for first, second in X], np.zeros(len(X))

        @lru_cache(1)
        def references(size: int) -> list[Any]:
            rng = np.random.default_rng([self.seed, size])
            draws = (
                rng.choice(len(population), size, size > len(population)) for _ in range(self.references)
            )
            return [self._model([population[at] for at in drawn]) for drawn in draws]

        # Known texts with as many sentences share their references, so a score depends on its pair alone.
        for at in tracked("Comparing grammars", sorted(range(len(X)), key=lambda at: len(grammars[at][1]))):
            questioned, known = grammars[at]
            known_score, *others = (
                sum(np.log10(model.probabilities(sentence)).sum() for sentence in questioned)
                for model in [self._model(known), *references(len(known))]
            )
            scores[at] = (known_score - np.mean(others)) / np.sqrt(sum(map(len, questioned)))
        return scores

    def _model(self, sentences: list[tuple[str, ...]]) -> Any:
        model = require("lambdag.language_models.kneser_ney").KneserNeyLanguageModel(self.order, _DISCOUNT)
        for sentence in sentences:
            model.fit(sentence)
        return model


@lru_cache(20_000)
def _grammar(text: str) -> list[tuple[str, ...]]:
    """Sentences with each content word replaced by its part of speech, in the manner of POSNoise."""
    sentences: list[list[str]] = [[]]
    for word, pos, _, ends_sentence in tag(normalise(text)):
        sentences[-1].append(
            pos if pos in _CONTENT and word.lower() not in ENGLISH_STOP_WORDS else word.lower()
        )
        sentences += [[]] if ends_sentence else []
    return [tuple(sentence) for sentence in sentences if sentence] or [("X",)]


class LambdaG(Recipe):
    """Nini and others' ratio of grammar models, divided by the root of the questioned text's length."""

    order: Count = 10
    references: Count = 30  # grammar models of the population, each from as many sentences as the known text
    pool: Count = 1000  # training passages that stand for the population
    holdout: HeldShare = 0.3  # kept out of that population, for the calibration and the threshold

    @property
    def split(self) -> float:
        return self.holdout

    def scorer(self) -> Any:
        return GrammarScorer(self.order, self.references, self.pool, self.seed)
