"""Stream a function over a large input, on cores or a cluster."""

from samehand.batches.dispatch import parallel_map, with_progress
from samehand.batches.workers import WorkStopped

__all__ = ["WorkStopped", "parallel_map", "with_progress"]
