from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from samehand.array_types import Doubles
from samehand.progress import tracked
from samehand.recipes.base import TextPairs
from samehand.recipes.blocks.block import Block, absolute_differences
from samehand.recipes.classifiers import make_classifier
from samehand.recipes.extras import require
from samehand.recipes.featured import Featured
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import within


class CrossEntropy(Block):
    """The bits a character that each text costs a PPM compressor which has read the other."""

    order: int = 5
    relative: bool = True

    def transform(self, X: TextPairs) -> Doubles:
        bits = np.array([_bits(*sorted(pair), self.order) for pair in tracked("Compressing", X)])
        primed, alone = bits[:, :2], bits[:, 2:]
        columns = [primed.mean(1), absolute_differences(primed.ravel()), (primed / alone).mean(1)]
        return np.column_stack(columns[: len(self.names())])

    def names(self) -> list[str]:
        return ["mean cross-entropy", "cross-entropy difference"] + ["cost against alone"] * self.relative


@lru_cache(20_000)
def _bits(first: str, second: str, order: int) -> list[float]:
    """For each text after the other, then for each alone."""

    def size(text: str) -> int:
        return len(require("pyppmd").compress(text.encode("utf-8", "replace"), max_order=order))

    alone = np.array([size(first), size(second)])
    primed = np.array([size(f"{second} {first}"), size(f"{first} {second}")]) - alone[::-1]
    return (8 * np.array([primed, alone]) / [max(len(first), 1), max(len(second), 1)]).ravel().tolist()


class Compression(Recipe):
    """PAN's baseline: the mean and the difference of two cross-entropies, into a logistic regression."""

    order: Annotated[int, within(2, 16)] = 5
    relative: bool = False  # add each text's cost as a share of its cost alone, which PAN's lacks

    def scorer(self) -> Any:
        return Featured([CrossEntropy(self.order, self.relative)], make_classifier("logistic"))
