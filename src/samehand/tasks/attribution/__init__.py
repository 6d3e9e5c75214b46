"""Rank the candidates for each questioned text, and decide whether any of them wrote it."""
