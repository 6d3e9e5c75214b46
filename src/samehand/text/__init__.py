"""Normalise texts and split them into tokens: once, the same for training and use."""

from samehand.text.normalise import normalise
from samehand.text.tokens import Shape, Tokens, tokenise

__all__ = ["Shape", "Tokens", "normalise", "tokenise"]
