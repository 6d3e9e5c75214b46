"""Cases with known answers, drawn from one population's texts: for calibration and for validation."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.verifier.authors import CHARACTERS, Text, excerpt
from samehand.verifier.pairs import Pair

_ENOUGH = 0.8  # of the length that is asked for
_SHORTEST = 50  # words in a known text
_TRIES = 3  # for each case that is asked for


@dataclass(frozen=True)
class Conditions:
    """A case's shape. Where `words` is None, every text is one whole work."""

    words: int | None  # in the questioned text
    known_texts: int = 1
    known_words: int = 0  # in each, as far as the author has so many


@dataclass(frozen=True)
class AuthorCase:
    author: str
    genre: str
    questioned: str
    known: list[str]


@dataclass(frozen=True)
class Trial:
    pair: Pair
    same: bool
    author: str  # of the known texts


class Corpus:
    """Each author's works. A work's parts are joined, and no work is on both sides of a case."""

    def __init__(self, texts: Sequence[Text]) -> None:
        parts: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
        for text in texts:
            parts[text.author][text.work, text.genre].append(text.text)
        self.works = {
            author: [(genre, "\n".join(work)) for (_, genre), work in works.items()]
            for author, works in sorted(parts.items())
            if len(works) > 1
        }

    def cases(self, conditions: Conditions, count: int, rng: np.random.Generator) -> list[AuthorCase]:
        """At most so many, from the authors who have written enough, each in turn."""
        wanted = (conditions.words or 0) + min(conditions.words or 0, conditions.known_words, 1000)
        authors = [
            author
            for author, works in self.works.items()
            if sum(len(text) for _, text in works) >= _ENOUGH * wanted * CHARACTERS
        ]
        cases: list[AuthorCase] = []
        for at in np.resize(rng.permutation(len(authors)), _TRIES * count * bool(authors)):
            if len(cases) < count and (case := self._case(authors[at], conditions, rng)):
                cases.append(case)
        return cases

    def _case(self, author: str, conditions: Conditions, rng: np.random.Generator) -> AuthorCase | None:
        genres, works = zip(
            *(self.works[author][at] for at in rng.permutation(len(self.works[author]))), strict=True
        )
        left, words, count = iter(works), conditions.words, conditions.known_texts
        questioned = _joined(left, words, rng)
        rest = list(left)
        if not rest or len(questioned) < _ENOUGH * (words or 2 * _SHORTEST) * CHARACTERS:
            return None
        # An author of few works gives several parts of each, as a user gives chapters of one book.
        texts = [
            part for at, work in enumerate(rest) for part in _split(work, len(range(at, count, len(rest))))
        ]
        known = [
            _joined(iter(texts[at::count]), words and conditions.known_words, rng) for at in range(count)
        ]
        sizes = np.array([len(text) for text in known]) / CHARACTERS
        least = min(words, conditions.known_words, 1000) if words else 2 * _SHORTEST
        if sizes.min() < _ENOUGH * min(_SHORTEST, least) or sizes.sum() < _ENOUGH * least:
            return None
        return AuthorCase(author, genres[0], questioned, known)


def pair_cases(
    cases: Sequence[AuthorCase], rng: np.random.Generator, near: Mapping[str, Container[str]] | None = None
) -> Iterator[Trial]:
    """Each case's known texts against their author's questioned text, and against a stranger's of its genre.

    With `near`, the strangers are among those listed for each author.
    """
    by_genre: dict[str, list[AuthorCase]] = defaultdict(list)
    for case in cases:
        by_genre[case.genre].append(case)
    for case in cases:
        others = [
            other
            for other in by_genre[case.genre]
            if other.author != case.author and (near is None or other.author in near[case.author])
        ]
        if others:
            for source in case, others[rng.integers(len(others))]:
                yield Trial(([source.questioned], case.known), source is case, case.author)


def _joined(works: Iterator[str], words: int | None, rng: np.random.Generator) -> str:
    """So many words, from as few works as have them; or one whole work."""
    if words is None:
        return next(works)
    parts, wanted = [], int(words * CHARACTERS)
    for work in works:
        parts.append(excerpt(work, wanted, rng))
        wanted -= len(work)
        if wanted < 0.1 * words * CHARACTERS:
            break
    return "\n".join(parts)


def _split(text: str, count: int) -> list[str]:
    """Into equal parts, at spaces."""
    edges = [
        max(text.find(" ", at, at + 40), at) for at in (len(text) * np.arange(1, count) // count).tolist()
    ]
    return [text[start:stop] for start, stop in zip([0, *edges], [*edges, len(text)], strict=True)]
