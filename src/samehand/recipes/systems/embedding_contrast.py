from typing import Any

from samehand.recipes.blocks.registry import make_blocks
from samehand.recipes.classifiers import ClassifierName, make_classifier
from samehand.recipes.featured import Featured
from samehand.recipes.neural.pretrained import MPNET
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, Positive

_BLOCKS = "embedding-difference", "embedding-product", "embedding-cosine", "lengths"


class EmbeddingContrast(Recipe):
    """The absolute difference, product and cosine of two sentence vectors, and two measures of length."""

    classifier: ClassifierName = "logistic"
    encoder: str = MPNET
    C: Positive = 1.0
    trees: Count = 100
    device: str = ""

    def scorer(self) -> Any:
        classifier = make_classifier(self.classifier, C=self.C, trees=self.trees, seed=self.seed)
        return Featured(make_blocks(_BLOCKS, self.encoder, self.device), classifier)
