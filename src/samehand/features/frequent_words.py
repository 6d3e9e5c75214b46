"""Other languages than English: the rates of each one's frequent words, against its training authors'.

The score is a cosine Delta (Evert and others, 2017). Each word is weighted by its variance between authors
over its variance between one author's works, which keeps most topic out.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from samehand.features.any_language import Keys, Outline
from samehand.features.encoder import Floats, unit

SCORES = ("frequent_words", "no_word_list")
SIZE = 1000  # words in a list; chosen on the dev authors, where 500 gave 0.01 less AUC
UNSPACED = ("ja", "zh")  # a token is one character, so pairs of tokens count as words too

_WINSORISED = 3  # standard deviations, so that one word which two texts share cannot outweigh the rest
# A larger covariance than any one dev author's pair had: the list does not describe such texts.
_MOST_SHARED = 1.5
_MEANS = np.geomspace(1e-4, 30, 200)


@dataclass(frozen=True)
class WordLists:
    """One row of `hashes`, `spreads` and `weights` for each language, and one of `rates` for each genre."""

    codes: NDArray[np.uint8]  # the languages', as lines of UTF-8
    hashes: Keys  # sorted
    spreads: Floats  # of the root of a rate, among works of one genre
    weights: Floats
    rates: Floats  # usual ones
    languages: NDArray[np.int64]  # of each genre

    def scores(self, outline: Outline, languages: NDArray[np.str_]) -> Floats:
        """The `SCORES` of passages `2i` and `2i + 1`, given each pair's language."""
        scores = without_lists(len(languages))
        for number, code in enumerate(self.codes.tobytes().decode().split("\n")):
            rows = np.flatnonzero(languages == code)
            if len(rows):
                counts = word_counts(*words(outline, code), self.hashes[number], outline.size)
                cosines, shared = self._compare(counts.reshape(-1, 2, counts.shape[1])[rows], number)
                fits = shared < _MOST_SHARED
                scores[rows[fits]] = np.column_stack([cosines, np.zeros(len(rows))])[fits]
        return scores

    def _compare(self, counts: Floats, language: int) -> tuple[Floats, Floats]:
        """Each pair's cosine and covariance, measured from the genre that it is nearest."""
        totals, spreads = np.maximum(counts.sum(2, keepdims=True), 1), self.spreads[language]
        rates = self.rates[self.languages == language]
        deviations = np.stack([np.sqrt(counts) - expected_root(totals * usual) for usual in rates])
        deviations /= np.sqrt(totals) * spreads
        nearest = (deviations**2).sum((2, 3)).argmin(0)
        chosen = deviations[nearest, np.arange(len(counts))]
        limits = _WINSORISED * np.maximum(chosen.std(2, keepdims=True), 1)
        first, second = (chosen.clip(-limits, limits) * self.weights[language]).swapaxes(0, 1)
        return (unit(first) * unit(second)).sum(1), chosen.prod(1).mean(1)


def without_lists(pairs: int) -> Floats:
    return np.tile(np.array([0, 1], np.float32), (pairs, 1))


def words(outline: Outline, code: str) -> tuple[Keys, NDArray[np.intp]]:
    """Each use of a word, and its passage. Marks follow the edition, and are left out."""
    tokens, is_word = outline.tokens, ~outline.is_mark
    runs = [outline.runs(tokens.hashes, 1, is_word)]
    if code in UNSPACED:
        runs.append(outline.runs(tokens.hashes, 2, is_word & outline.at(1, is_word)))
    keys, owners = map(np.concatenate, zip(*runs, strict=True))
    return keys, owners


def word_counts(keys: Keys, owners: NDArray[np.intp], listed: Keys, size: int) -> Floats:
    columns = np.searchsorted(listed, keys).clip(max=len(listed) - 1)
    cells = (owners * len(listed) + columns)[listed[columns] == keys]
    return np.bincount(cells, minlength=size * len(listed)).reshape(size, -1).astype(np.float32)


def expected_root(means: Floats) -> Floats:
    """Of a Poisson count. The root of a small mean is far larger, and would make short texts all alike."""
    table = np.interp(means, _MEANS, _expected_roots(), left=0)
    return np.where(means < _MEANS[-1], table, np.sqrt(np.maximum(means - 0.25, 0))).astype(np.float32)


def mean_with_root(roots: Floats) -> Floats:
    """The inverse of `expected_root`."""
    table = _expected_roots()
    return np.where(roots < table[-1], np.interp(roots, table, _MEANS), roots**2 + 0.25).astype(np.float32)


@cache
def _expected_roots() -> NDArray[np.float64]:
    counts = np.arange(1, 100)
    return np.exp(-_MEANS) * (np.cumprod(_MEANS[:, None] / counts, 1) @ np.sqrt(counts))
