"""How often the model errs on cases like this one, in each population that was left out of its fitting."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles
from samehand.metrics.measures import cllr
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.records import TrialRecord

_REACH = 1.4  # pairs up to this many times longer or shorter are "of this length"
_FARTHEST = 2.5  # and so are these, if it takes them to make up the number
_WANTED = 3000
_FEWEST = 40  # pairs of each class, for a population's rates to be given
_NAMED = 6  # populations in the summary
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
    """Pairs of each class."""

    same_author: int
    strangers: int


@dataclass(frozen=True)
class Band:
    """The pairs whose ratios lie in one range."""

    name: str
    pairs: Tally
    own: bool  # the comparison's ratio lies in it too


@dataclass(frozen=True)
class ErrorRates:
    """The verdicts in one population."""

    name: str
    pairs: Tally
    wrong: Tally  # one author's pairs called `different`, and strangers called `same`
    right: Tally


@dataclass(frozen=True)
class Validation:
    shortest: int  # of the pairs, in words
    longest: int
    authors: int  # from whom the pairs of all lengths were drawn
    populations: tuple[ErrorRates, ...]
    pairs: Tally
    as_strong: Tally  # those whose ratio is at least as far from 1 as the comparison's, and on its side
    bands: tuple[Band, ...]
    reach: float  # `bins` divides the log10 ratios from `-reach` to `reach` evenly
    bins: tuple[Tally, ...]
    cllr: float  # the mean of the populations'
    summary: str


def like_case(trials: TrialRecord, length: float, several_texts: bool) -> NDArray[np.bool_]:
    """The trials near a case's length, and with one known text or several as it has.

    Longer texts than nearly all are set beside the longest.
    """
    alike = trials.several_texts == several_texts
    if not alike.any():
        return alike
    distances = np.abs(np.log(trials.lengths / min(length, float(np.quantile(trials.lengths[alike], 0.97)))))
    reach = np.clip(np.sort(distances[alike])[:_WANTED][-1], np.log(_REACH), np.log(_FARTHEST))
    return alike & (distances <= reach)


def error_rates(
    trials: TrialRecord, length: float, several_texts: bool, log10_lr: float
) -> Validation | None:
    """None if no population has enough trials like this case."""
    near = like_case(trials, length, several_texts)
    ratios, same, lengths = trials.log10_lr[near].astype(float), trials.same[near], trials.lengths[near]
    towards = np.where(same, ratios, -ratios)

    def tally(chosen: NDArray[np.bool_] | slice) -> Tally:
        return Tally(*np.bincount(~same[chosen], minlength=2).tolist())

    populations, costs = [], []
    for number, name in enumerate(trials.population_names):
        rows = trials.populations[near] == number
        if min(vars(tally(rows)).values()) >= _FEWEST:
            verdicts = (tally(rows & (sign * towards >= DECISIVE)) for sign in (-1, 1))
            populations.append(ErrorRates(name, tally(rows), *verdicts))
            costs.append(cllr(same[rows].astype(int), ratios[rows]))
    if not populations:
        return None
    shortest, longest = round(float(lengths.min())), round(float(lengths.max()))
    conditions = f"{shortest:,} to {longest:,} words a side and "
    conditions += "several known texts" if several_texts else "one known text"
    bands, case_band = _band(ratios), _band(np.array(log10_lr))
    widest = max(float(np.ceil(np.abs(ratios).max(initial=abs(log10_lr)) + 0.05)), 2.0)
    edges = np.linspace(-widest, widest, round(2 * widest / _BIN) + 1)
    return Validation(
        shortest=shortest,
        longest=longest,
        authors=int(trials.authors[0]),
        populations=tuple(populations),
        pairs=tally(slice(None)),
        as_strong=tally(ratios >= log10_lr if log10_lr > 0 else ratios <= log10_lr),
        bands=tuple(
            Band(name, tally(bands == at), bool(case_band == at))
            for at, name in enumerate(_BANDS.values())
            if case_band == at or (bands == at).any()
        ),
        reach=widest,
        bins=tuple(tally((low <= ratios) & (ratios < high)) for low, high in pairwise(edges)),
        cllr=float(np.mean(costs)),
        summary=_summary(populations, conditions, log10_lr),
    )


def _band(ratios: Doubles) -> NDArray[np.intp]:
    """A ratio on an edge belongs to the stronger band, as it does for the verdict."""
    edges = list(_BANDS)[1:]
    return np.where(ratios > 0, np.searchsorted(edges, ratios, "right"), np.searchsorted(edges, ratios))


def _summary(populations: list[ErrorRates], conditions: str, log10_lr: float) -> str:
    def errors(kind: str, verdict: str) -> str:
        wrong, pairs = np.array([[getattr(p.wrong, kind), getattr(p.pairs, kind)] for p in populations]).T
        rates, worst = wrong / pairs, int((wrong / pairs).argmax())
        who = "strangers" if kind == "strangers" else "pairs by one author"
        if len(populations) == 1 or not wrong.any():
            return f"{wrong.sum():,} of {pairs.sum():,} {who} were wrongly called {verdict}"
        return (
            f"{rates.mean():.1%} of {who} were wrongly called {verdict} on average, and {rates[worst]:.1%} "
            f"in the worst kind ({populations[worst].name}: {wrong[worst]:,} of {pairs[worst]:,})"
        )

    names = [p.name for p in sorted(populations, key=lambda p: -p.pairs.strangers)]
    listed = ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} other kinds" * (len(names) > _NAMED)
    tests = f"In tests on {listed}, with {conditions},"
    if abs(log10_lr) >= DECISIVE:
        found = errors("strangers", '"same"') if log10_lr > 0 else errors("same_author", '"different"')
        return f"{tests} {found}."
    silent = np.mean(
        [
            1 - sum([*vars(p.wrong).values(), *vars(p.right).values()]) / sum(vars(p.pairs).values())
            for p in populations
        ]
    )
    return f"This ratio is too near 1 to act on. {tests} {silent:.0%} of pairs got no verdict either."
