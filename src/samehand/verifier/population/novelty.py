"""Is a case of the population's kind?

Whatever two texts share, and the population lacks, would count for one author. A genre or an edition shows in
the commonest features and along the axes that part kinds of writing, so those are checked first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.features.chunk_features import ChunkFeatures, Indices
from samehand.verifier.calibration import Doubles
from samehand.verifier.population.background import VIEWS, Background
from samehand.verifier.population.trials import sample_sides

POPULATION_FLAGS = ("shared", "questioned", "known", "registers")  # the last is the model's to judge

_SIDES = 800
_COMMONEST = 50, 200  # patterns
# For the registers and each number of patterns: the log mean product of two sides' standard scores at which
# trust begins to fall, and at which none is left. Set on training authors against references of other kinds.
_SHARED = (0.2, 0.8), (0.3, 0.9), (0.0, 0.5)
_TOGETHER = -0.2, 0.2  # likewise, for two parts of the registers' and one of all the patterns'
_ALONE = 1.3, 1.9  # likewise, for one side's squares


@dataclass(frozen=True)
class Novelty:
    columns: Indices  # of the commonest patterns
    means: Doubles  # (3, markers), and
    variances: Doubles  # (2, markers): as functions of a side's length
    longest: Doubles  # (1,): in tokens, of the sides that these were fitted to

    @classmethod
    def fit(cls, background: Background, chunks: ChunkFeatures, rng: np.random.Generator) -> Novelty:
        view = VIEWS.index("patterns")
        patterns = np.arange(*background.edges[view : view + 2] - background.edges[1])
        columns = patterns[np.argsort(-chunks.counts.sum(0)[patterns], kind="stable")[: _COMMONEST[-1]]]
        start = cls(columns, np.zeros(0), np.zeros(0), np.zeros(0))
        markers, tokens = start._markers(chunks, sample_sides(chunks, _SIDES, rng))
        basis, weights = _basis(tokens), (tokens / (tokens + 300))[:, None]
        means = np.linalg.pinv(basis * weights**0.5, 1e-3) @ (markers * weights**0.5)
        variances = np.linalg.pinv(basis[:, :2] * weights, 1e-3) @ ((markers - basis @ means) ** 2 * weights)
        return replace(start, means=means, variances=variances.clip(0), longest=tokens.max(keepdims=True))

    def trust(
        self, chunks: ChunkFeatures, questioned: Sequence[Indices], known: Sequence[Indices]
    ) -> Doubles:
        """For each pair and all but the last of the `POPULATION_FLAGS`, from 1 (ordinary) to 0."""
        first, second = self._standard(chunks, questioned), self._standard(chunks, known)
        axes, trust = chunks.registers.shape[1], np.ones((len(first), len(POPULATION_FLAGS) - 1))
        groups = slice(axes), *(slice(axes, axes + count) for count in _COMMONEST)
        sharing = []
        for group, shared in zip(groups, _SHARED, strict=True):
            here, there = first[:, group], second[:, group]
            if here.size:
                products = (here * there).clip(0), here**2, there**2
                sizes = [np.log(own.mean(1) + 1e-9) for own in products]
                ramps = zip(sizes, (shared, _ALONE, _ALONE), strict=True)
                trust = np.minimum(trust, np.column_stack([np.interp(*own, (1, 0)) for own in ramps]))
                sharing.append(sizes[0])
        if axes:  # a neighbouring kind of writing is a little odd in both ways, and very odd in neither
            together = np.interp((2 * sharing[0] + sharing[-1]) / 3, _TOGETHER, (1, 0))
            trust[:, 0] = np.minimum(trust[:, 0], together)
        return trust

    def _standard(self, chunks: ChunkFeatures, sides: Sequence[Indices]) -> Doubles:
        markers, tokens = self._markers(chunks, sides)
        basis = _basis(np.minimum(tokens, self.longest))
        return (markers - basis @ self.means) / np.sqrt(basis[:, :2] @ self.variances + 1e-9)

    def _markers(self, chunks: ChunkFeatures, sides: Sequence[Indices]) -> tuple[Doubles, Doubles]:
        adding = chunks.adding(sides)
        tokens = np.maximum(adding @ chunks.tokens, 1.0)
        counts = (adding @ chunks.counts[:, self.columns]).toarray()
        # Anscombe's transform, which steadies the variance of small counts.
        roots = np.sqrt((counts + 0.375) / tokens[:, None])
        return np.hstack([adding @ chunks.registers / tokens[:, None], roots]), tokens


def _basis(tokens: Doubles) -> Doubles:
    return np.column_stack([np.ones(len(tokens)), 100 / tokens, 10 / np.sqrt(tokens)])
