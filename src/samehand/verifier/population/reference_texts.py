"""Reference texts, in whatever form they come, as each writer's works."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.identification import ENGLISH, chances, identify, language_name
from samehand.features.novelty import NOVELTY_FEATURES, NoveltyCounter
from samehand.files import Collection, as_documents, read_collection
from samehand.files.notes import left_out_notes
from samehand.files.tables.frames import is_frame
from samehand.files.validation import listed
from samehand.text import normalise
from samehand.verifier.pairs import UNKNOWN_WORDS

FEWEST_WRITERS = 4
MOST_WRITERS = 200

# In characters. They keep a fit to a few seconds.
_IN_ALL, _EACH, _PART = 2_000_000, 150_000, 3000
_LEAST = 200  # of a writer's texts
_LANGUAGE_SAMPLE = 1500


@dataclass(frozen=True)
class Reference:
    """The texts that a population is fitted to. Their order does not depend on the input's."""

    name: str
    writers: dict[str, list[str]]
    labelled: bool  # or else each text stands for a writer
    language: str
    sha256: str
    notes: tuple[str, ...]

    @classmethod
    def of(cls, texts: Collection, extractor: FeatureExtractor) -> Reference:
        writers, notes = works_of(texts), [*texts.notes, *left_out_notes(texts.name, texts.left_out)]

        def leave_out(names: Sequence[str], why: str) -> None:
            notes.extend([f"{texts.name}: left out {listed(list(names))}, {why}."] * bool(names))
            for name in names:
                del writers[name]

        leave_out(
            [name for name, works in writers.items() if sum(map(len, works)) < _LEAST], "for too little text"
        )
        digests = {name: _digest(works) for name, works in writers.items()}
        firsts = {digest: name for name, digest in reversed(digests.items())}
        leave_out([name for name in writers if firsts[digests[name]] != name], "as a copy of other texts")
        order = sorted(writers, key=digests.__getitem__)
        leave_out(sorted(order[MOST_WRITERS:]), f"as a sample of {MOST_WRITERS} writers is enough")
        order = order[:MOST_WRITERS]
        codes = _languages([writers[name] for name in order], extractor) if order else [ENGLISH]
        language = Counter(codes).most_common(1)[0][0]
        others = [name for name, code in zip(order, codes, strict=False) if code != language]
        leave_out(sorted(others), f"as the rest are in {language_name(language)}")
        if len(writers) < FEWEST_WRITERS:
            what = "author" if texts.authors else "text"
            raise SamehandError(
                f"{texts.name}: a population needs at least {FEWEST_WRITERS} writers, and this has "
                f"{len(writers)} usable {what}{'s' * (len(writers) != 1)}.\n"
                "Give texts by eight or more other people, two or more each, of the same kind as the case."
            )
        order = [name for name in order if name in writers]
        share = _share([sum(map(len, works)) for works in writers.values()])
        chosen = {name: _sample(writers[name], share) for name in order}
        unread = 1 - sum(len(text) for works in chosen.values() for text in works) / sum(
            len(text) for works in writers.values() for text in works
        )
        if unread > 0.005:
            notes.append(f"{texts.name}: {unread:.0%} of the text was passed over, from those who have most.")
        sha256 = _digest([digests[name] for name in order])
        return cls(texts.name, chosen, bool(texts.authors), language, sha256, tuple(notes))


def as_reference(source: Any) -> Collection:
    """A mapping from authors to texts, a list of texts without authors, a `Path`, or a DataFrame."""
    if isinstance(source, Collection):
        return source.cleaned()
    if isinstance(source, os.PathLike) or is_frame(source):
        return read_collection(source)
    if not isinstance(source, Mapping):
        documents = as_documents(source, "reference text")
        names = [f"{at}. {document.name}" for at, document in enumerate(documents, 1)]
        return Collection("The reference", [document.text for document in documents], names)
    rows = [
        (str(author), text)
        for author, given in source.items()
        for text in as_documents(given, f"text by {author}")
    ]
    return Collection(
        "The reference",
        [document.text for _, document in rows],
        list(map(str, range(len(rows)))),
        [author for author, _ in rows],
        left_out=[document.left_out for _, document in rows],
    )


def works_of(texts: Collection) -> dict[str, list[str]]:
    """Each writer's distinct works. Texts that a `work` column gives as parts of one are joined."""
    columns = (values for header, values in texts.extra.items() if header.strip().casefold() == "work")
    parts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    rows = zip(
        texts.authors or texts.documents,
        next(columns, texts.documents),
        texts.documents,
        texts.texts,
        strict=True,
    )
    for author, work, document, text in rows:
        if text:
            parts[author][work or document].append(normalise(text))
    return {
        author: sorted({"\n".join(sorted(parts)) for parts in works.values()})
        for author, works in parts.items()
    }


def _share(sizes: Sequence[int]) -> int:
    """The most characters that any writer may give."""
    ordered = np.sort(sizes)
    left = (_IN_ALL - np.cumsum(ordered) + ordered) / np.arange(len(ordered), 0, -1)
    return int(min(left[left < ordered][0] if (left < ordered).any() else _EACH, _EACH))


def _sample(works: list[str], characters: int) -> list[str]:
    """The middles of as many works as can each give a few pages."""
    if sum(map(len, works)) <= characters:
        return works
    works = sorted(works, key=lambda work: _digest([work]))
    sizes = np.array([len(work) for work in works])
    sizes = sizes[: max(int(np.searchsorted(np.cumsum(sizes.clip(0, _PART)), characters)), 2)]
    limits = np.geomspace(1, sizes.max(), 200)
    most = int(limits[np.minimum(sizes, limits[:, None]).sum(1) <= characters].max(initial=1))
    return [_middle(work, most) for work in works[: len(sizes)]]


def _middle(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    start = (len(text) - characters) // 2
    start, stop = (max(text.find(" ", at, at + 40), at) for at in (start, start + characters))
    return text[start:stop]


def _languages(writers: Sequence[Sequence[str]], extractor: FeatureExtractor) -> list[str]:
    samples = [
        [" ".join(_middle(text, max(_LANGUAGE_SAMPLE // len(works), 100)) for text in works[:15])]
        for works in writers
    ]
    batch = TokenizedBatch.of(samples, extractor.lexicon)
    unknown = NoveltyCounter(extractor.lexicon).read(batch.passages)[1][:, NOVELTY_FEATURES.index("language")]
    codes, doubted = np.full(len(writers), ENGLISH, object), np.flatnonzero(unknown > UNKNOWN_WORDS)
    if len(doubted):
        codes[doubted] = identify(chances(batch.tokens, doubted.tolist()))
    return codes.tolist()


def _digest(texts: Sequence[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()
