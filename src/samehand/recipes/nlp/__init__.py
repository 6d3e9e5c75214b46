"""Tokens, lemmas, parts of speech and TF-IDF vectors for the recipes."""
