from typing import Any, Literal

from samehand.recipes.blocks.registry import make_blocks
from samehand.recipes.classifiers import Network
from samehand.recipes.featured import Featured
from samehand.recipes.neural.embeddings import Embedder
from samehand.recipes.neural.pretrained import MPNET
from samehand.recipes.recipe import Recipe
from samehand.recipes.sequence_network import SequenceNetwork
from samehand.recipes.settings import Count, HeldShare, Positive


class TfidfNetwork(Recipe):
    """TF-IDF cosine and Euclidean distance, and any other blocks in `features`, into a small network."""

    features: tuple[Any, ...] = ()
    network: Literal["dense", "recurrent", "transformer"] = "dense"
    hidden: tuple[Count, ...] = (16, 8)
    epochs: Count = 40
    rate: Positive = 3e-3
    validation: HeldShare = 0.1
    encoder: str = MPNET  # for the transformer's sentence vectors
    device: str = ""

    def scorer(self) -> Any:
        blocks = make_blocks(["tfidf", *self.features], self.encoder, self.device)
        training = self.hidden, self.epochs, self.rate, self.validation
        if self.network == "dense":
            return Featured(blocks, Network(*training, self.seed))
        embedder = Embedder(self.encoder, self.device)
        return SequenceNetwork(self.network, blocks, embedder, *training, device=self.device, seed=self.seed)
