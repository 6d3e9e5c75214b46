from typing import Any

from samehand.errors import SamehandError
from samehand.recipes.augmentation import Augmenter, Masking, OutsidePairs
from samehand.recipes.blocks.semantic import Similarities
from samehand.recipes.blocks.surface import Overlap
from samehand.recipes.classifiers import ClassifierName, make_classifier
from samehand.recipes.featured import Featured
from samehand.recipes.neural.pretrained import MPNET
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Positive, Share


class Interpretable(Recipe):
    """Two differences in length, the shared words and four embedding similarities."""

    classifier: ClassifierName = "logistic"
    encoder: str = MPNET
    outside: str = ""  # texts with authors, from which same-author pairs are added until the classes balance
    masking: Share = 0.0  # above 0, each pair is added again with this share of its words as [MASK]
    C: Positive = 1.0
    device: str = ""

    def scorer(self) -> Any:
        augmenters: list[Augmenter] = [OutsidePairs(self.outside, self.seed)] if self.outside else []
        augmenters += [Masking(self.masking, self.seed)] if self.masking else []
        classifier = make_classifier(self.classifier, C=self.C, seed=self.seed)
        return Featured([Overlap(), Similarities(self.encoder, self.device)], classifier, augmenters)

    def contributions(self, X: Any) -> list[dict[str, float]]:
        """What each feature adds to each pair's log10 ratio, against an average training pair."""
        self._check_fitted()
        if not hasattr(self.scorer_.classifier_, "coef_"):
            raise SamehandError("Only a logistic regression is a sum of contributions.\nUse importances().")
        table = self.scorer_.table_
        terms = table.transform(self._texts(X)) * self.scorer_.classifier_.coef_ * self.calibration_.slope_
        return [dict(zip(table.names(), row, strict=True)) for row in terms.tolist()]
