"""The two curves of a Tippett plot, as points of SVG polylines in a square of 100 by 100."""

import numpy as np

from samehand.verifier.standing import Standing


def tippett_curves(among: Standing) -> dict[str, str]:
    """The share of one author's pairs at or below each ratio, and of strangers' at or above it."""
    counts = np.array([[0, 0], *([own.same_author, own.strangers] for own in among.bins)])
    below = counts.cumsum(0) / counts.sum(0)
    places = np.linspace(0, 100, len(counts))
    return {
        kind: " ".join(f"{x:.1f},{100 * (1 - share):.1f}" for x, share in zip(places, shares, strict=True))
        for kind, shares in (("same_author", below[:, 0]), ("strangers", 1 - below[:, 1]))
    }
