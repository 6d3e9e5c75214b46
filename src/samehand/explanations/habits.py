"""The habits that two texts share or differ in, beside the rates of other writers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from samehand.array_types import Array, Doubles, Floats
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import TextFeatures
from samehand.features.multilingual.any_language import Outline
from samehand.features.multilingual.frequent_words import WordLists
from samehand.features.named_habits import NAMES, count_habits
from samehand.text.tokens import run_hashes
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.records import WriterRates

_PEERS = 100  # the writers nearest in register, so that a genre's habits don't pass for an author's
_LEAST_PEERS = 20
_MOST = 0.1, 0.5, 0.9  # "most writers" are the middle four in five
_SHOWN = 5
_COMMONEST = 100  # words of a list, among which habits are sought
# In standard deviations of a count. Both texts must pass the first, so chance rarely does.
_SHARED, _APART = 1.5, 2.5
_LEAST_USES = 3


@dataclass(frozen=True)
class Habit:
    """Rates per 1,000 words. Most writers of such texts lie between `usual_low` and `usual_high`."""

    name: str
    kind: Literal["shared", "differs"]
    questioned: float
    known: float
    usual_low: float
    usual_high: float

    def __str__(self) -> str:
        return (
            f"{self.name}: {rounded(self.questioned)} and {rounded(self.known)} per 1,000 words; "
            f"most writers use {self.usual}"
        )

    @property
    def usual(self) -> str:
        low, high = rounded(self.usual_low), rounded(self.usual_high)
        return "none" if high == "0" else f"{low} to {high}"


def rounded(rate: float) -> str:
    return f"{round(rate, 1 if rate < 3 else 0):g}"


def notable_habits(
    batch: TokenizedBatch, features: TextFeatures, writers: WriterRates | None
) -> tuple[Habit, ...]:
    """The shared habits, then those that differ, each with the clearest first."""
    if writers is None or len(writers.rates) < _LEAST_PEERS or not features.words.all():
        return ()
    names = [name for name in writers.names if name in NAMES]
    peers = _peers(writers, features.register)[:, [name in NAMES for name in writers.names]]
    counts = count_habits(batch)[:, [NAMES.index(name) for name in names]]
    return _notable(names, counts, features.words, np.quantile(peers, _MOST, axis=0))


def notable_words(batch: TokenizedBatch, pair: PairFeatures, lists: WordLists) -> tuple[Habit, ...]:
    """The same for the commonest words of a word list, if it comes from training authors."""
    outline = Outline.of(batch, elide=bool(pair.is_foreign[0]))
    for found in lists.deviations(outline, pair.languages[:, 0]):
        if lists.is_general[found.number]:
            break
        rates, counts = lists.rates[found.genres[0]], found.counts[0]
        hashes, keys = lists.hashes[found.number], run_hashes(outline.tokens.hashes, 1)
        # The lists hold hashes, so only a word that the texts have can be named.
        places = np.flatnonzero(np.isin(keys, hashes[np.argsort(-rates)[:_COMMONEST]]))
        used, firsts = np.unique(keys[places], return_index=True)
        names = [f"“{outline.tokens.spelling(at).lower()}”" for at in places[firsts]]
        columns = np.searchsorted(hashes, used)
        roots = np.sqrt(rates[columns]) + np.outer(ndtri(_MOST), lists.spreads[found.number, columns])
        usual = roots.clip(0) ** 2 * 1000 * counts.sum() / pair.words.sum()
        return _notable(names, counts[:, columns], pair.words[0], usual)
    return ()


def _notable(names: Sequence[str], counts: Array, words: Array, usual: Doubles) -> tuple[Habit, ...]:
    """`usual` has the `_MOST` quantiles of each habit's rate."""
    (low, middle, high), thousands = usual, words[:, None] / 1000
    rates = counts / thousands

    surprise = _deviations(counts, np.maximum(middle, 0.1) * thousands)
    often = (rates > high).all(0) & (counts.min(0) >= _LEAST_USES - 1) & (counts.sum(0) > _LEAST_USES)
    seldom = (rates < low).all(0) & (low * thousands.sum() >= _LEAST_USES)
    gap = np.hypot(*_deviations(counts, counts.sum(0) / thousands.sum() * thousands))
    differs = (gap > _APART) & (rates.max(0) > 2 * rates.min(0)) & (counts.max(0) >= _LEAST_USES)
    shared = np.abs(surprise).min(0) * ((often | seldom) & ~differs)
    # In long texts every gap is beyond chance, so it is also measured against the spread among writers.
    width = np.abs(rates[0] - rates[1]) / (high - low + 0.5)
    ranked: dict[Literal["shared", "differs"], Doubles] = {
        "shared": shared * (shared > _SHARED),
        "differs": gap * width * differs * (width > 0.5),
    }
    return tuple(
        Habit(names[at], kind, *(round(float(row[at]), 2) for row in (*rates, low, high)))
        for kind, clearness in ranked.items()
        for at in np.argsort(-clearness, kind="stable")[:_SHOWN]
        if clearness[at] > 0
    )


def _peers(writers: WriterRates, registers: Floats) -> Floats:
    distances = np.linalg.norm(writers.registers[:, None] - registers, axis=2).sum(1)
    return writers.rates[np.argsort(distances, kind="stable")[:_PEERS]]


def _deviations(counts: Doubles, expected: Doubles) -> Doubles:
    """Signed deviance residuals of Poisson counts."""
    logs = counts * np.log(np.maximum(counts, 1e-9) / np.maximum(expected, 1e-9))
    return np.sign(counts - expected) * np.sqrt(np.maximum(2 * (logs - counts + expected), 0))
