from typing import Any, get_args

from samehand.errors import SamehandError
from samehand.recipes.blocks.registry import BLOCKS, make_blocks
from samehand.recipes.classifiers import ClassifierName, make_classifier
from samehand.recipes.featured import Featured
from samehand.recipes.neural.pretrained import MPNET
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, Positive


class Mix(Recipe):
    """Any blocks into any classifier: by name, or as `Block`s and a scikit-learn classifier."""

    blocks: tuple[Any, ...] = ("char-cosine", "tfidf", "style", "punctuation")
    classifier: Any = "logistic"
    smote: bool = False
    C: Positive = 1.0
    trees: Count = 100
    encoder: str = MPNET
    device: str = ""

    def scorer(self) -> Any:
        classifier, names = self.classifier, get_args(ClassifierName)
        if classifier in names:
            classifier = make_classifier(classifier, C=self.C, trees=self.trees, seed=self.seed)
        elif not hasattr(classifier, "fit"):
            raise SamehandError(f"There is no classifier {classifier!r}.\nChoose from: {', '.join(names)}.")
        if not self.blocks:
            raise SamehandError(f"mix: blocks is empty.\nChoose from: {', '.join(BLOCKS)}.")
        blocks = make_blocks(self.blocks, self.encoder, self.device)
        return Featured(blocks, classifier, smote=self.smote, seed=self.seed)
