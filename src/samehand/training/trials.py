"""Trials with known answers for the tasks, made from any texts with authors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.verifier.authors import Text


@dataclass(frozen=True)
class OpenSet:
    known: dict[str, list[str]]
    questioned: list[str]
    authors: list[str]  # of the questioned texts; about half are not among the known


@dataclass(frozen=True)
class Splice:
    paragraphs: list[str]
    change: int | None  # where the second text starts


def whole_works(texts: Sequence[Text]) -> dict[str, list[str]]:
    """Each author's works, with the parts of each joined."""
    parts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for text in texts:
        parts[text.author][text.work].append(text.text)
    return {author: ["\n".join(work) for work in works.values()] for author, works in parts.items()}


def passage(text: str, words: int, rng: np.random.Generator) -> list[str]:
    """Whole paragraphs from a random place, of at least so many words if the text has them."""
    paragraphs = [line for line in text.split("\n") if line.strip()]
    starts = np.cumsum([0, *(len(paragraph.split()) for paragraph in paragraphs)])
    first = rng.integers(max(np.searchsorted(starts, starts[-1] - words, "right"), 1))
    return paragraphs[first : np.searchsorted(starts, starts[first] + words)]


def open_sets(works: dict[str, list[str]], words: int, rng: np.random.Generator) -> Iterator[OpenSet]:
    """Two trials. Each author with several works is a candidate in one, and is absent from the other."""
    authors = rng.permutation([author for author, texts in works.items() if len(texts) > 1]).tolist()
    unseen = {author: int(rng.integers(len(works[author]))) for author in authors}
    questioned = [
        " ".join("\n".join(passage(works[a][unseen[a]], words, rng)).split(" ")[:words]) for a in authors
    ]
    for present in authors[::2], authors[1::2]:
        known = {a: [work for at, work in enumerate(works[a]) if at != unseen[a]] for a in present}
        yield OpenSet(known, questioned, authors)


def splice(first: str, second: str | None, words: int, rng: np.random.Generator) -> Splice:
    """So many words in all, joined somewhere in the middle half; or, with no `second`, of one text."""
    if second is None:
        return Splice(passage(first, words, rng), None)
    before = passage(first, int(words * rng.uniform(0.25, 0.75)), rng)
    after = passage(second, max(words - len(" ".join(before).split()), words // 5), rng)
    return Splice(before + after, len(before))


def insert(
    host: str, guest: str, words: int, inserted: int, rng: np.random.Generator
) -> tuple[list[str], list[int]]:
    """So many words of the host, with the guest's in their middle half; and where those start and stop."""
    outer, inner = passage(host, words, rng), passage(guest, inserted, rng)
    starts = np.cumsum([len(paragraph.split()) for paragraph in outer])
    place = int(np.searchsorted(starts, starts[-1] * rng.uniform(0.25, 0.75)).clip(1, len(outer) - 1))
    return outer[:place] + inner + outer[place:], [place, place + len(inner)]
