"""A text to its features, computed once."""
