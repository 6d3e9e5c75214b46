"""The rates of a language's frequent words, against those of its writers in one genre.

The score is a cosine Delta (Evert and others, 2017). Each word is weighted by its variance between authors
over its variance between one author's works, which keeps most topic out, and the directions in which one
author's works differ most are projected out. English has a list for verse and drama alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.multilingual.any_language import Keys, Outline
from samehand.features.vectors import unit

# A pair has the first two from its language's training authors, or else the next two from its general list.
SCORES = ("frequent_words", "word_list_novelty", "general_words", "general_list", "no_word_list")
SIZE = 1000  # words in a list; chosen on the dev authors, where 500 gave 0.01 less AUC
UNSPACED = ("ja", "zh")  # a token is one character, so pairs of tokens count as words too

_WINSORISED = 3  # standard deviations, so that one word which two texts share cannot outweigh the rest
# A larger covariance than any one dev author's pair had: the list does not describe such texts.
_MOST_SHARED = 1.5
_USUAL_WORDS = 2000  # of a list, in the works that its spreads come from
_MEANS = np.geomspace(1e-6, 30, 250, dtype=np.float32)
_STEPS = float(1 / np.log(_MEANS[1] / _MEANS[0]))


@dataclass(frozen=True)
class Deviations:
    """Of some pairs from the genre of one list that each is nearest."""

    rows: NDArray[np.intp]  # of the pairs
    number: int  # of the list
    genres: NDArray[np.intp]  # each pair's row of `rates`
    counts: Floats  # (pairs, 2 sides, words)
    values: Floats  # likewise, in standard deviations

    def __getitem__(self, kept: NDArray[np.bool_]) -> Deviations:
        return Deviations(
            self.rows[kept], self.number, self.genres[kept], self.counts[kept], self.values[kept]
        )


@dataclass(frozen=True)
class WordLists:
    """A language may have a list from its training authors, and after it a general one of today's usage."""

    # One row a list:
    codes: NDArray[np.uint8]  # the languages', as lines of UTF-8
    is_general: NDArray[np.bool_]
    hashes: Keys  # sorted
    spreads: Floats  # of the root of a rate, among works of one genre
    weights: Floats
    nuisances: Floats  # (lists, directions, words): orthonormal, or zeros
    # One row a genre:
    rates: Floats  # usual ones
    lists: NDArray[np.int64]
    defers: NDArray[np.bool_]  # the list is not for texts of this genre: general usage, or English prose

    def scores(self, outline: Outline, languages: NDArray[np.str_]) -> Floats:
        """The `SCORES` of passages `2i` and `2i + 1`, given each pair's language."""
        scores = without_lists(len(languages))
        for found in self.deviations(outline, languages):
            first, second = self.vectors(found).swapaxes(0, 1)
            cosines, scores[found.rows] = (first * second).sum(1), 0
            if self.is_general[found.number]:
                scores[found.rows, 2], scores[found.rows, 3] = cosines, 1
            else:
                scores[found.rows, 0], scores[found.rows, 1] = cosines, self._novelty(found)
        return scores

    def deviations(self, outline: Outline, languages: NDArray[np.str_]) -> Iterator[Deviations]:
        """Each pair's from the first list that describes it, if any does."""
        left = np.ones(len(languages), bool)
        for number, code in enumerate(self.codes.tobytes().decode().split("\n")):
            rows = np.flatnonzero(left & (languages == code))
            if len(rows):
                counts = word_counts(*words(outline, code), self.hashes[number], outline.size)
                found = self._nearest(rows, number, counts.reshape(-1, 2, counts.shape[1])[rows])
                left[found.rows] = False
                if len(found.rows):
                    yield found

    def vectors(self, found: Deviations) -> Floats:
        """(pairs, 2 sides, words), of unit length."""
        limits = _WINSORISED * np.maximum(found.values.std(2, keepdims=True), 1)
        vectors = (found.values.clip(-limits, limits) * self.weights[found.number]).reshape(-1, SIZE)
        axes = self.nuisances[found.number]
        return unit(vectors - vectors @ axes.T @ axes).reshape(found.values.shape)

    def _nearest(self, rows: NDArray[np.intp], number: int, counts: Floats) -> Deviations:
        """Of those pairs that the list describes."""
        totals, genres = np.maximum(counts.sum(2, keepdims=True), 1), np.flatnonzero(self.lists == number)
        roots = np.sqrt(counts)
        values = np.stack([roots - expected_root(totals * usual) for usual in self.rates[genres]])
        values /= np.sqrt(totals) * self.spreads[number]
        first, second = np.einsum("gpsw,gpsw->gps", values, values).argmin(0).T
        found = Deviations(rows, number, genres[first], counts, values[first, np.arange(len(rows))])
        fits = found.values.prod(1).mean(1) < _MOST_SHARED
        # Between two genres, a change of genre would pass for one of author.
        return found[fits & (first == second) & ~self.defers[found.genres]]

    def _novelty(self, found: Deviations) -> Floats:
        """The log mean square of the deviations, allowing for a short text's noise."""
        totals, rates = np.maximum(found.counts.sum(2), 1), self.rates[found.genres][:, None]
        noise = _root_variance(rates, totals[..., None]) - _root_variance(rates, np.float32(_USUAL_WORDS))
        squares = found.values**2 / (1 + noise.clip(0) / self.spreads[found.number] ** 2)
        return np.average(np.log(squares.mean(2) + 0.1), 1, totals)


def without_lists(pairs: int) -> Floats:
    return np.tile(np.eye(len(SCORES), dtype=np.float32)[-1], (pairs, 1))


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
    # The table is evenly spaced in logarithms, so a place in it needs no search.
    places = np.log(np.maximum(means, _MEANS[0]) / _MEANS[0], dtype=np.float32) * _STEPS
    table, below = _expected_roots(), np.minimum(places.astype(np.int32), len(_MEANS) - 2)
    between = table.take(below) + np.diff(table).take(below) * (places - below.astype(np.float32))
    return np.where(means < _MEANS[-1], between, np.sqrt(np.maximum(means - 0.25, 0))).astype(np.float32)


def mean_with_root(roots: Floats) -> Floats:
    """The inverse of `expected_root`."""
    table = _expected_roots()
    return np.where(roots < table[-1], np.interp(roots, table, _MEANS), roots**2 + 0.25).astype(np.float32)


def _root_variance(rates: Floats, total: Floats | np.float32) -> Floats:
    """Of the root of a rate that is counted in so many words."""
    return rates - expected_root(total * rates) ** 2 / total


@cache
def _expected_roots() -> Floats:
    counts, means = np.arange(1, 100), _MEANS.astype(float)
    return (np.exp(-means) * (np.cumprod(means[:, None] / counts, 1) @ np.sqrt(counts))).astype(np.float32)
