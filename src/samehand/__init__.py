"""Did one person write both of these texts?

Names are imported when first used, so that the command starts quickly and `compare` needs no scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from samehand.errors import SamehandError
from samehand.version import __version__

if TYPE_CHECKING:
    from samehand.comparison.compare import compare
    from samehand.comparison.result import Comparison
    from samehand.tasks.attribution.attribute import attribute
    from samehand.tasks.clustering.cluster import cluster
    from samehand.tasks.contrast import contrast
    from samehand.tasks.embedding import embed
    from samehand.tasks.screening.screen import screen
    from samehand.tasks.search.index import Index, index, search
    from samehand.tasks.segmentation.segment import segment
    from samehand.verifier.estimator import Verifier
    from samehand.verifier.population.model import Population
    from samehand.verifier.population.storage import load_model

__all__ = [
    "Comparison",
    "Index",
    "Population",
    "SamehandError",
    "Verifier",
    "__version__",
    "attribute",
    "cluster",
    "compare",
    "contrast",
    "embed",
    "index",
    "load_model",
    "screen",
    "search",
    "segment",
]

_HOMES = {
    "Comparison": "comparison.result",
    "Index": "tasks.search.index",
    "Population": "verifier.population.model",
    "Verifier": "verifier.estimator",
    "attribute": "tasks.attribution.attribute",
    "cluster": "tasks.clustering.cluster",
    "compare": "comparison.compare",
    "contrast": "tasks.contrast",
    "embed": "tasks.embedding",
    "index": "tasks.search.index",
    "screen": "tasks.screening.screen",
    "search": "tasks.search.index",
    "load_model": "verifier.population.storage",
    "segment": "tasks.segmentation.segment",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'samehand' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"samehand.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
