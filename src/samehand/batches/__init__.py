"""Stream a function over a large input, on cores or a cluster."""

from samehand.batches.spreading import spread, with_progress
from samehand.batches.threads import in_batches, one_blas_thread
from samehand.batches.workers import WorkStopped

__all__ = ["WorkStopped", "in_batches", "one_blas_thread", "spread", "with_progress"]
