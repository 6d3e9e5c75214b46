"""How far apart the texts of a collection are, and how that varies when its features are drawn again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from samehand.array_types import Doubles, Floats
from samehand.features.extractor import FeatureExtractor
from samehand.features.vectors import unit
from samehand.progress import Progress
from samehand.tasks.vectors import FeatureCounter

# Each view's weight, and how many of its commonest features count. Chosen on training authors' books.
_WEIGHTS, _ENCODER = {"words": 1.0, "patterns": 1.5, "letters": 1.0}, 0.15
_COMMONEST = 10_000
_BLOCKS = 50


def cosine_distances(first: Doubles, second: Doubles) -> Doubles:
    return 1.0 - (unit(first.astype(np.float32)) @ unit(second.astype(np.float32)).T).astype(float)


@dataclass(frozen=True)
class StyleTable:
    """One row a text, one column a feature, and the distance between any two sets of rows."""

    values: Doubles
    metric: Callable[[Doubles, Doubles], Doubles] = cosine_distances
    name: str = "samehand"
    linkage: str = "ward.D2"

    def distances(self) -> Doubles:
        return self._tidy(self.metric(self.values, self.values))

    def resampled(self, count: int) -> Iterator[Doubles]:
        """Distances with the features drawn with replacement: Felsenstein's bootstrap (1985)."""
        rng, width = np.random.default_rng(0), self.values.shape[1]
        if self.metric is not cosine_distances:
            for _ in range(count):
                yield StyleTable(self.values[:, rng.integers(width, size=width)], self.metric).distances()
            return
        # Drawing random blocks of features gives the same spread, with no more products to work out.
        blocks = (self.values[:, columns] for columns in np.array_split(rng.permutation(width), _BLOCKS))
        products = np.array([block @ block.T for block in blocks], np.float32)
        for uses in rng.multinomial(_BLOCKS, np.full(_BLOCKS, 1 / _BLOCKS), count):
            total = np.tensordot(uses.astype(np.float32), products, 1)
            lengths = np.sqrt(np.maximum(total.diagonal(), 1e-12))
            yield self._tidy((1 - total / lengths / lengths[:, None]).astype(float))

    @staticmethod
    def _tidy(distances: Doubles) -> Doubles:
        even = np.maximum((distances + distances.T).astype(float) / 2, 0)
        np.fill_diagonal(even, 0)
        return even


def style_table(
    texts: Sequence[str], extractor: FeatureExtractor, english: bool, progress: Progress
) -> StyleTable:
    """Cosine Delta, over more kinds of feature than words. Names and numbers are masked."""
    counts = FeatureCounter.fit(texts, extractor, english=english).count([[text] for text in texts], progress)
    blocks = [weight**0.5 * _standardised(counts.views[name]) for name, weight in _WEIGHTS.items()]
    return StyleTable(np.hstack([*blocks, _ENCODER**0.5 * unit(counts.styles - counts.styles.mean(0))]))


def _standardised(counts: csr_array) -> Floats:
    """Z-scores of the roots of the rates. Features that most texts have come first."""
    found, places, spread = np.unique(counts.indices, return_inverse=True, return_counts=True)
    order = np.lexsort((-np.bincount(places, counts.data), -spread))[:_COMMONEST]
    common = found[order[spread[order] > 1]]
    rates = np.sqrt(counts[:, common].toarray() / np.maximum(counts.sum(1), 1)[:, None])
    return unit(((rates - rates.mean(0)) / (rates.std(0) + 1e-9)).astype(np.float32))
