"""Where a ratio falls among the calibration's pairs of the same length, whose authors are known."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samehand.verifier.calibration import Doubles
from samehand.verifier.reference import CLOSE_STRANGERS, SAME_AUTHOR, STRANGERS, Trials

_REACH = 1.4  # pairs up to this many times longer or shorter are "of this length"
_FARTHEST = 2.5  # and so are these, if it takes them to make up the number
_WANTED, _FEWEST = 900, 150
_BIN = 0.2  # in log10
_BANDS = {
    -np.inf: "1/100 or less",
    -2.0: "1/100 to 1/10",
    -1.0: "1/10 to 1/2",
    -np.log10(2): "1/2 to 2",
    np.log10(2): "2 to 10",
    1.0: "10 to 100",
    2.0: "100 or more",
}


@dataclass(frozen=True)
class Tally:
    """Pairs of each kind. Close strangers are the tenth of a genre who write most like the author."""

    same_author: int
    strangers: int
    close_strangers: int


@dataclass(frozen=True)
class Band:
    """The pairs whose ratios lie in one range."""

    name: str
    pairs: Tally
    own: bool  # the comparison's ratio lies in it too


@dataclass(frozen=True)
class Standing:
    shortest: int  # of the pairs, in words
    longest: int
    authors: int  # from whom the pairs of all lengths were drawn
    pairs: Tally
    as_strong: Tally  # those whose ratio is at least as far from 1 as the comparison's, and on its side
    bands: tuple[Band, ...]
    reach: float  # `bins` divides the log10 ratios from `-reach` to `reach` evenly
    bins: tuple[Tally, ...]
    summary: str


def near_length(trials: Trials, length: float) -> NDArray[np.bool_]:
    """Longer texts than any are set beside the longest."""
    distances = np.abs(np.log(trials.lengths / min(length, float(np.quantile(trials.lengths, 0.98)))))
    reach = np.clip(np.sort(distances)[:_WANTED][-1], np.log(_REACH), np.log(_FARTHEST))
    return distances <= reach


def standing(trials: Trials, length: float, log10_lr: float) -> Standing | None:
    """None if the model has too few trials near this length."""
    near = near_length(trials, length)
    ratios, kinds, lengths = trials.log10_lr[near].astype(float), trials.kinds[near], trials.lengths[near]

    def tally(chosen: NDArray[np.bool_] | slice) -> Tally:
        counts = np.bincount(kinds[chosen], minlength=3)
        return Tally(*counts[[SAME_AUTHOR, STRANGERS, CLOSE_STRANGERS]].tolist())

    pairs = tally(slice(None))
    if 3 * min(vars(pairs).values()) < _FEWEST:
        return None
    as_strong = tally(ratios >= log10_lr if log10_lr > 0 else ratios <= log10_lr)
    bands, own = _band(ratios), _band(np.array(log10_lr))
    widest = max(float(np.ceil(np.abs(ratios).max(initial=abs(log10_lr)) + 0.05)), 2.0)
    edges = np.linspace(-widest, widest, round(2 * widest / _BIN) + 1)
    return Standing(
        shortest=round(float(lengths.min())),
        longest=round(float(lengths.max())),
        authors=int(trials.authors[0]),
        pairs=pairs,
        as_strong=as_strong,
        bands=tuple(
            Band(name, tally(bands == at), bool(own == at))
            for at, name in enumerate(_BANDS.values())
            if own == at or (bands == at).any()
        ),
        reach=widest,
        bins=tuple(tally((low <= ratios) & (ratios < high)) for low, high in pairwise(edges)),
        summary=_summary(pairs, as_strong, log10_lr),
    )


def _band(ratios: Doubles) -> NDArray[np.intp]:
    """A ratio on an edge belongs to the stronger band, as it does for the verdict."""
    edges = list(_BANDS)[1:]
    return np.where(ratios > 0, np.searchsorted(edges, ratios, "right"), np.searchsorted(edges, ratios))


def _summary(pairs: Tally, as_strong: Tally, log10_lr: float) -> str:
    def share(kind: str) -> str:
        count, total = getattr(as_strong, kind), getattr(pairs, kind)
        return f"{count:,} of {total:,}" if count else f"none of {total:,}"

    if log10_lr > 0:
        return (
            f"In tests, a ratio this high or higher was wrongly given to {share('strangers')} pairs of "
            f"strangers, and to {share('close_strangers')} pairs of strangers who write alike. "
            f"It was rightly given to {share('same_author')} pairs by one author."
        )
    return (
        f"In tests, a ratio this low or lower was wrongly given to {share('same_author')} pairs by one "
        f"author. It was rightly given to {share('strangers')} pairs of strangers."
    )
