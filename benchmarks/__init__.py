"""Commands that reproduce the figures in the docs."""
