from typing import Annotated, Any, Literal

from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from samehand.metrics.regression import logistic_regression
from samehand.recipes.blocks.semantic import Product
from samehand.recipes.blocks.surface import Style
from samehand.recipes.classifiers import make_classifier
from samehand.recipes.featured import Featured
from samehand.recipes.neural.pretrained import MPNET
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, Positive, within
from samehand.recipes.stacking import Stacked


class AtMostPCA(PCA):
    """With fewer components where the data has too few rows or columns."""

    def fit_transform(self, X: Any, y: object = None) -> Any:
        self.n_components: int = min(self.n_components, *X.shape)
        return super().fit_transform(X)


class HybridEnsemble(Recipe):
    """A semantic and a style channel, whose weighted probabilities go into a last logistic regression."""

    channel: Literal["both", "semantic", "style"] = "both"
    encoder: str = MPNET
    components: Count = 32
    style_units: Count = 32
    semantic_weight: Annotated[float, within(0)] = 1.0
    style_weight: Annotated[float, within(0)] = 0.05
    C: Positive = 0.1
    iterations: Count = 1000
    device: str = ""

    def scorer(self) -> Any:
        reduced = StandardScaler(), AtMostPCA(self.components, random_state=self.seed)
        channels = {
            "semantic": Featured(
                [Product(self.encoder, self.device)], make_pipeline(*reduced, make_classifier("logistic"))
            ),
            "style": Featured([Style(self.style_units, self.seed)], make_classifier("logistic")),
        }
        if self.channel != "both":
            return channels[self.channel]
        meta = logistic_regression(  # L2 is the default penalty
            self.C, solver="saga", max_iter=self.iterations, class_weight="balanced", random_state=self.seed
        )
        return Stacked(channels, meta, self.split, self.seed, (self.semantic_weight, self.style_weight))
