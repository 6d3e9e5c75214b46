"""A text to a profile, computed once; two profiles to a score. One module a channel."""
