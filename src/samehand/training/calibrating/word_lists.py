"""Choose and weigh each language's frequent words: from its training authors, and from general usage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import wordfreq
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.multilingual.any_language import Keys, Outline
from samehand.features.multilingual.frequent_words import SIZE, WordLists, mean_with_root, word_counts, words
from samehand.features.multilingual.identification import ENGLISH
from samehand.features.sparse import count_rows
from samehand.features.vectors import principal_axes
from samehand.text import tokenise
from samehand.verifier.authors import Text, with_several_works

ENGLISH_AS_FOREIGN = "eng"  # a general list for English, which only calibration trials use

_LEAST_AUTHORS = 4  # with several works
_LEAST_TEXTS = 8  # in a genre, for rates of its own
# Chosen on the dev authors:
_WITHIN_FLOOR, _WEIGHT_FLOOR = 0.2, 1.0  # shares of the mean over words; they damp few authors' noise
_NUISANCES = 8
_GENERAL_VARIANCE = 1e-4, 0.03  # of the root of a rate: a constant, and a share of the rate
_GENERAL_WEIGHT = 0.1  # the power of a word's rate
_GENERAL_WORDS = 20_000
_PROSE_SAMPLE, _PROSE_TEXTS = 10_000, 500  # characters of a text, and texts of a population
_OUR_CODES = {"nb": ["no"], "sh": ["hr", "bs"], "fil": ["tl"], ENGLISH: [ENGLISH_AS_FOREIGN]}


@dataclass(frozen=True)
class WordList:
    code: str
    is_general: bool
    hashes: Keys
    spreads: Floats
    weights: Floats
    nuisances: Floats
    rates: Floats  # one row a genre
    defers: Sequence[bool]


def stacked(lists: Sequence[WordList]) -> WordLists:
    """A language's own list must come before its general one."""
    names = "is_general", "hashes", "spreads", "weights", "nuisances"
    return WordLists(
        codes=np.frombuffer("\n".join(each.code for each in lists).encode(), np.uint8),
        **{name: np.array([getattr(each, name) for each in lists]) for name in names},
        rates=np.concatenate([each.rates for each in lists]),
        lists=np.repeat(np.arange(len(lists)), [len(each.rates) for each in lists]),
        defers=np.concatenate([each.defers for each in lists]),
    )


def general_lists() -> Iterator[WordList]:
    """From the frequencies of wordfreq (Speer, 2022), which say nothing of how authors differ."""
    for code, (hashes, frequencies) in _general_frequencies().items():
        best = np.sort(np.argsort(-frequencies, kind="stable")[:SIZE])
        rates = frequencies[best] / frequencies[best].sum()
        spreads = np.sqrt(_GENERAL_VARIANCE[0] + _GENERAL_VARIANCE[1] * rates)
        weights, nuisances = (
            (rates / rates.mean()) ** _GENERAL_WEIGHT,
            np.zeros((_NUISANCES, SIZE), np.float32),
        )
        yield WordList(code, True, hashes[best], spreads, weights, nuisances, rates[None], [False])


def author_lists(texts: Sequence[Text], prose: Sequence[Text]) -> Iterator[WordList]:
    """For each language that has enough authors and words. English `prose` shows what its list is not for."""
    by_language = defaultdict(list)
    for text in texts:
        by_language[text.language].append(text)
    for code, members in sorted(by_language.items()):
        if len(with_several_works(members)) >= _LEAST_AUTHORS and (found := _fit(members, code)):
            yield _deferring(found, _prose_rates(found, prose) if code == ENGLISH else _general_rates(found))


@cache
def _general_frequencies() -> dict[str, tuple[Keys, Floats]]:
    """Each language's words as this tokeniser hashes them, sorted, with their frequencies."""
    found: dict[str, tuple[Keys, Floats]] = {}
    for source in sorted(wordfreq.available_languages("small")):
        spellings = wordfreq.top_n_list(source, _GENERAL_WORDS, "small")
        frequencies = np.array(list(map(wordfreq.get_frequency_dict(source, "small").get, spellings)))
        keys, owners = words(Outline.whole(tokenise(spellings)), source)
        hashes, columns = np.unique(keys, return_inverse=True)
        summed = np.bincount(columns, frequencies[owners]).astype(np.float32)
        found |= dict.fromkeys(_OUR_CODES.get(source, [source]), (hashes, summed))
    return found


def _deferring(found: WordList, rates: list[Floats]) -> WordList:
    defers = [*found.defers, *[True] * len(rates)]
    return replace(found, rates=np.vstack([found.rates, *(row / row.sum() for row in rates)]), defers=defers)


def _general_rates(found: WordList) -> list[Floats]:
    if found.code not in _general_frequencies():
        return []
    hashes, frequencies = _general_frequencies()[found.code]
    at = np.searchsorted(hashes, found.hashes).clip(max=len(hashes) - 1)
    return [frequencies[at] * (hashes[at] == found.hashes)]


def _prose_rates(found: WordList, prose: Sequence[Text]) -> list[Floats]:
    """For each population."""
    samples = defaultdict(list)
    for text in prose:
        samples[text.population].append(text.text[:_PROSE_SAMPLE])
    joined = [" ".join(texts[:: len(texts) // _PROSE_TEXTS + 1]) for texts in samples.values()]
    return list(word_counts(*_words(joined, ENGLISH), found.hashes, len(joined)))


def _words(texts: Sequence[str], code: str) -> tuple[Keys, NDArray[np.intp]]:
    return words(Outline.whole(tokenise(texts), elide=code != ENGLISH), code)


def _fit(texts: Sequence[Text], code: str) -> WordList | None:
    keys, owners = _words([text.text for text in texts], code)
    hashes, columns = np.unique(keys, return_inverse=True)
    if len(hashes) < SIZE:
        return None
    # A root of each text's uses prefers the words that many texts have to those that one repeats.
    uses = count_rows(owners, columns, (len(texts), len(hashes)))
    spread = np.bincount(uses.indices, uses.data**0.25).round(3)
    hashes = np.sort(hashes[np.argsort(-spread, kind="stable")[:SIZE]])
    counts = word_counts(keys, owners, hashes, len(texts))
    totals = np.maximum(counts.sum(1), 1)
    roots = np.sqrt(counts / totals[:, None])

    genres, authors = (
        np.unique([getattr(text, name) for text in texts], return_inverse=True)[1]
        for name in ("genre", "author")
    )
    centres = np.array([roots[genres == genre].mean(0) for genre in range(genres.max() + 1)])
    deviations = roots - centres[genres]
    means = np.array([deviations[authors == author].mean(0) for author in range(authors.max() + 1)])
    residuals = deviations - means[authors]
    within = (residuals**2).sum(0) / (len(texts) - len(means))
    between = (deviations.var(0) - within).clip(0)
    within += _WITHIN_FLOOR * within.mean() + 1e-12
    ratios, spreads = between / within, np.sqrt(within + between)
    weights = np.sqrt(ratios + _WEIGHT_FLOOR * ratios.mean())
    sizes, usual = np.bincount(genres), np.float32(np.median(totals))
    rates = mean_with_root(centres[sizes >= min(_LEAST_TEXTS, int(sizes.max()))] * np.sqrt(usual)) / usual
    nuisances = principal_axes(residuals / spreads * weights, _NUISANCES)
    return WordList(code, False, hashes, spreads, weights, nuisances, rates, [False] * len(rates))
