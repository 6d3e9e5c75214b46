"""Compare one questioned text with known ones, and hold the answer with its explanation."""
