from typing import Annotated, Any

from samehand.errors import SamehandError
from samehand.recipes.fine_tuning import TransformerClassifier
from samehand.recipes.neural.pretrained import BERT
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, HeldShare, Positive, within


class FineTuned(Recipe):
    """A transformer reads both passages together. Several `models` are averaged, each with its own seed."""

    models: tuple[str, ...] = (BERT,)
    tokens: Annotated[int, within(8)] = 256
    epochs: Count = 2
    batch: Count = 16
    rate: Positive = 3e-5
    holdout: HeldShare = 0.15  # kept from training, for the calibration and the threshold
    device: str = ""

    @property
    def split(self) -> float:
        return self.holdout

    def scorer(self) -> Any:
        if not self.models:
            raise SamehandError(f"{self.name}: models is empty.\nName one, such as {BERT}.")
        return TransformerClassifier(
            self.models, self.tokens, self.epochs, self.batch, self.rate, self.device, self.seed
        )
