"""Stream a function over a large input, on cores or a cluster."""

from samehand.batches.dispatch import spread, with_progress
from samehand.batches.workers import WorkStopped

__all__ = ["WorkStopped", "spread", "with_progress"]
