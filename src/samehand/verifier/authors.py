"""Texts with their authors, and the pairs that can be drawn from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.errors import SamehandError
from samehand.features.multilingual.identification import ENGLISH, language_name
from samehand.files import Collection
from samehand.verifier.pairs import Pair

CHARACTERS = 5.6  # a word, with its space
_SENTENCE_END = re.compile(r"[.!?][\"'”’]?\s+|\n+")


@dataclass(frozen=True)
class Text:
    author: str
    work: str  # the book, thread or debate that it is part of; several authors may share one
    genre: str  # strangers are compared within one genre or site
    text: str
    register: str = ""  # the kind of writing, where the genre does not say it
    language: str = ENGLISH

    @property
    def population(self) -> str:
        """The name under which errors are counted. The sites of a family, such as `arxiv/*`, are one."""
        family = self.genre.partition("/")[0]
        kind = f"{self.register} ({family})" if self.register and family else self.register or family
        return (kind or "the training texts") + f" in {language_name(self.language)}" * (
            self.language != ENGLISH
        )


@dataclass(frozen=True)
class Drawn:
    pairs: list[Pair]
    labels: list[int]


def labelled_texts(collection: Collection) -> list[Text]:
    """A collection's texts, placed by its columns `work`, `genre` or `corpus`, `register` and `language`."""
    extra = {header.strip().casefold(): values for header, values in collection.extra.items()}
    blank = [""] * len(collection)
    works, registers, languages = (extra.get(name, blank) for name in ("work", "register", "language"))
    genres = extra.get("genre") or extra.get("corpus", blank)
    columns = (
        collection.authors or [],
        works,
        collection.documents,
        genres,
        collection.texts,
        registers,
        languages,
    )
    return [
        Text(author, work or f"{collection.name}: {document}", genre, text, register, language or ENGLISH)
        for author, work, document, genre, text, register, language in zip(*columns, strict=True)
        if text
    ]


def with_several_works(texts: Iterable[Text]) -> set[str]:
    """The authors from whom a same-author pair can be drawn."""
    works = Counter(author for author, _ in {(text.author, text.work) for text in texts})
    return {author for author, count in works.items() if count > 1}


def draw_pairs(
    texts: Sequence[Text],
    count: int,
    lengths: tuple[int, int],
    seed: int = 0,
) -> Drawn:
    """Draw `count` pairs of one author across works, and as many of strangers of one genre.

    Lengths in words are spread evenly in the logarithm. Where strangers wrote in one thread, half of their
    pairs come from it, so that a shared topic is no sign of a shared hand.
    """
    by_author: dict[str, dict[str, list[Text]]] = defaultdict(lambda: defaultdict(list))
    by_genre: dict[str, dict[str, None]] = defaultdict(dict)
    by_work: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for text in texts:
        by_author[text.author][text.work].append(text)
        by_genre[text.genre][text.author] = None
        by_work[text.genre, text.work].append(text)
    authors = sorted(with_several_works(texts))
    if not authors or len(by_author) < 2:
        raise SamehandError(
            f"There are texts by {len(by_author)} authors to draw pairs from, and {len(authors)} have "
            "more than one work.\nGive texts by at least two authors, and two or more works for some of them."
        )
    rng = np.random.default_rng(seed)
    sizes = (
        np.array([sum(len(t.text) for work in by_author[a].values() for t in work) for a in authors]) ** 0.5
    )

    def shuffled(author: str, genre: str | None = None) -> list[list[Text]]:
        works = [work for work in by_author[author].values() if genre in (None, work[0].genre)]
        return [works[at] for at in rng.permutation(len(works))] or shuffled(author)

    def passage(works: Sequence[list[Text]], words: float) -> list[str]:
        parts, wanted = [], int(words * CHARACTERS)
        for text in (text.text for work in works for text in work):
            parts.append(excerpt(text, wanted, rng))
            wanted -= len(text)
            if wanted < 60:
                break
        return parts

    pairs: list[Pair] = []
    for at in rng.choice(len(authors), count, p=sizes / sizes.sum()):
        words = np.exp(rng.uniform(*np.log(lengths)))
        known_words = words * rng.choice([1, 1, 1.5, 4])
        works = shuffled(authors[at])
        first, questioned = works[0][0], passage(works[::2], words)
        others = [a for a in by_genre[first.genre] if a != first.author] or [
            a for a in by_author if a != first.author
        ]
        beside = [text for text in by_work[first.genre, first.work] if text.author != first.author]
        if beside and rng.random() < 0.5:
            reply = beside[rng.integers(len(beside))]
            stranger = sorted(shuffled(reply.author), key=lambda work: work[0].work != first.work)
        else:
            stranger = shuffled(others[rng.integers(len(others))], first.genre)
        pairs.append((questioned, passage(works[1::2], known_words)))
        pairs.append((questioned, passage(stranger[: max(len(stranger) // 2, 1)], known_words)))
    return Drawn(pairs, [1, 0] * count)


def excerpt(text: str, characters: int, rng: np.random.Generator) -> str:
    """About so much of a text, in whole sentences where it has any."""
    if len(text) <= characters:
        return text
    start = int(rng.integers(len(text) - characters))
    start = _next_break(text, start, min(200, len(text) - characters - start))
    return text[start : _next_break(text, start + characters, characters // 3)]


def _next_break(text: str, place: int, reach: int) -> int:
    end = _SENTENCE_END.search(text, place, place + reach)
    return end.end() if end else max(text.find(" ", place, place + 40) + 1, place)
