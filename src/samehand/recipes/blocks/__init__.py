"""Feature blocks: each turns pairs of texts into named columns."""
