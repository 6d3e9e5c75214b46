"""Stream a function over a large input, on every core."""

from samehand.batches.threads import in_batches

__all__ = ["in_batches"]
