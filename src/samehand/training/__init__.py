"""Build a model from texts with authors. Needs the `train` extra."""

from importlib.util import find_spec

from samehand.errors import SamehandError

if not (find_spec("torch") and find_spec("polars") and find_spec("wordfreq")):
    raise SamehandError(
        "Building a model needs PyTorch, Polars and wordfreq.\n"
        'In a copy of samehand\'s source, run: pip install ".[train]"'
    )

from samehand.training.build import build, build_models
from samehand.training.settings import Settings

__all__ = ["Settings", "build", "build_models"]
