"""Is a case of the population's kind?

Whatever two texts share, and the population lacks, would count for one author. A genre or an edition shows in
the commonest features and along the axes that part kinds of writing, so those are checked first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.array_types import Doubles, Indices
from samehand.features.chunk_features import ChunkFeatures
from samehand.verifier.population.background import VIEWS, Background

POPULATION_FLAGS = ("shared", "questioned", "known", "registers")  # the last is the model's to judge

_COMMONEST = 50, 200  # patterns
# Of the log mean square of a side's standard scores, for the registers and for all those patterns. They are
# from the regression that limits `same`, so novelty is in log10.
_WEIGHTS = 0.81, 2.36
# Where trust begins to fall, and where none is left: for a pair's novelty, and a side's log mean square.
_SHARED, _ALONE = (1.5, 2.3), (1.3, 1.9)


@dataclass(frozen=True)
class SideNovelty:
    """One row a side."""

    sizes: Doubles  # the log mean square of its standard scores: for the registers, and each of `_COMMONEST`
    tokens: Doubles

    def __getitem__(self, rows: Indices) -> SideNovelty:
        return SideNovelty(self.sizes[rows], self.tokens[rows])

    def shared(self, other: SideNovelty) -> Doubles:
        """Row by row. The longer side shows better what kind of writing a pair is."""
        return np.average(
            [side.sizes[:, [0, -1]] @ _WEIGHTS for side in (self, other)], 0, [self.tokens, other.tokens]
        )

    def trust(self, known: SideNovelty) -> Doubles:
        """For each pair and all but the last of the `POPULATION_FLAGS`, from 1 (ordinary) to 0."""
        alone = (np.interp(side.sizes.max(1), _ALONE, (1, 0)) for side in (self, known))
        return np.column_stack([np.interp(self.shared(known), _SHARED, (1, 0)), *alone])


@dataclass(frozen=True)
class Novelty:
    columns: Indices  # of the commonest patterns
    means: Doubles  # (3, markers), and
    variances: Doubles  # (2, markers): as functions of a side's length
    longest: Doubles  # (1,): in tokens, of the sides that these were fitted to

    @classmethod
    def fit(cls, background: Background, chunks: ChunkFeatures, sides: Sequence[Indices]) -> Novelty:
        """To some sides of all sizes."""
        view = VIEWS.index("patterns")
        patterns = np.arange(*background.edges[view : view + 2] - background.edges[1])
        columns = patterns[np.argsort(-chunks.counts.sum(0)[patterns], kind="stable")[: _COMMONEST[-1]]]
        start = cls(columns, np.zeros(0), np.zeros(0), np.zeros(0))
        markers, tokens = start._markers(chunks, sides)
        basis, weights = _basis(tokens), (tokens / (tokens + 300))[:, None]
        means = np.linalg.pinv(basis * weights**0.5, 1e-3) @ (markers * weights**0.5)
        variances = np.linalg.pinv(basis[:, :2] * weights, 1e-3) @ ((markers - basis @ means) ** 2 * weights)
        return replace(start, means=means, variances=variances.clip(0), longest=tokens.max(keepdims=True))

    def measure(self, chunks: ChunkFeatures, sides: Sequence[Indices]) -> SideNovelty:
        markers, tokens = self._markers(chunks, sides)
        basis, axes = _basis(np.minimum(tokens, self.longest)), chunks.registers.shape[1]
        squares = (markers - basis @ self.means) ** 2 / (basis[:, :2] @ self.variances + 1e-9)
        groups = squares[:, :axes], *(squares[:, axes : axes + count] for count in _COMMONEST)
        sizes = [np.log(group.mean(1) + 0.01) if group.size else np.zeros(len(sides)) for group in groups]
        return SideNovelty(np.column_stack(sizes), tokens)

    def _markers(self, chunks: ChunkFeatures, sides: Sequence[Indices]) -> tuple[Doubles, Doubles]:
        adding = chunks.adding(sides)
        tokens = np.maximum(adding @ chunks.tokens, 1.0)
        counts = (adding @ chunks.counts[:, self.columns]).toarray()
        # Anscombe's transform, which steadies the variance of small counts.
        roots = np.sqrt((counts + 0.375) / tokens[:, None])
        return np.hstack([adding @ chunks.registers / tokens[:, None], roots]), tokens


def _basis(tokens: Doubles) -> Doubles:
    return np.column_stack([np.ones(len(tokens)), 100 / tokens, 10 / np.sqrt(tokens)])
