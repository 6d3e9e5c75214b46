"""The texts that a task is given, in whatever form: reading them, cutting them, and their languages."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.features.copied import find_runs
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.identification import ENGLISH, chances, identify, language_name
from samehand.features.novelty import NOVELTY_FEATURES, NoveltyCounter
from samehand.files import Collection, Document, as_document, as_documents, read_collection
from samehand.files.collection.authors import author_name
from samehand.files.notes import left_out_notes
from samehand.files.tables.frames import is_frame
from samehand.text import tokenise
from samehand.threads import in_batches
from samehand.verifier.pairs import UNKNOWN_WORDS

CHARACTERS = 5.6  # a word, with its space


def as_collection(source: Any, name: str) -> Collection:
    """A string is a text, and a `Path` is read. A mapping gives each text a name."""
    if isinstance(source, Collection):
        return source
    if isinstance(source, os.PathLike) or is_frame(source):
        return read_collection(source)
    if isinstance(source, Mapping):
        documents = [replace(as_document(text, str(key)), name=str(key)) for key, text in source.items()]
    else:
        documents = as_documents(source, name)
    if not documents:
        raise SamehandError(f"There is no {name}.\nPass at least one.")
    return _collection(f"The {name}s", documents)


def as_known(source: Any) -> Collection:
    """Texts with authors: a mapping from each candidate to a text or a list, or a folder or a table."""
    if isinstance(source, os.PathLike) or is_frame(source):
        return read_collection(source, authors=True)
    if isinstance(source, Collection) and source.authors:
        return source
    if not isinstance(source, Mapping) or not source:
        raise SamehandError(
            'There are no candidates.\nPass the known texts by author, as in {"Ann": [...], "Ben": [...]}.'
        )
    rows = []
    for author, texts in source.items():
        if not str(author).strip() or not (documents := as_documents(texts, f"text by {author}")):
            raise SamehandError(f"The candidate {author!r} has no name or no text.\nGive each one both.")
        rows += [(author_name(str(author)), document) for document in documents]
    known = _collection("The known texts", [document for _, document in rows])
    return replace(known, authors=[author for author, _ in rows]).with_unified_authors()


def reading_notes(source: Any, read: Collection) -> tuple[str, ...]:
    """What was merged or left out as `source` was `read`. Whoever passes a Collection has these already."""
    return () if source is read else (*read.notes, *left_out_notes(read.name, read.left_out))


def _collection(name: str, documents: Sequence[Document]) -> Collection:
    texts, names = [each.text for each in documents], distinct(each.name for each in documents)
    return Collection(name, texts, names, left_out=[each.left_out for each in documents])


def distinct(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique


def works(collection: Collection) -> list[str]:
    """What each text is a part of: its `work`, if a table gives one, or else itself."""
    columns = (values for header, values in collection.extra.items() if header.strip().casefold() == "work")
    given = next(columns, collection.documents)
    return [work or document for work, document in zip(given, collection.documents, strict=True)]


def in_samples(collection: Collection, words: int) -> Collection:
    """Each text as consecutive samples of so many words, as stylo's normal sampling: the rest is dropped."""
    if words < 1:
        raise SamehandError(f"The sample size is {words}.\nGive a number of words above 0.")
    texts, names, rows = [], [], []
    for row, (text, name) in enumerate(zip(collection.texts, collection.documents, strict=True)):
        tokens = tokenise([text])
        starts = tokens.starts[tokens.is_word]
        if len(starts) < words:
            raise SamehandError(
                f"{name} has {len(starts):,} words, and a sample needs {words:,}.\n"
                "Lower the sample size, or leave that text out."
            )
        edges = np.append(starts, len(tokens.text))[::words]
        texts += [tokens.text[start:stop] for start, stop in pairwise(edges)]
        names += [f"{name}_{number}" for number in range(1, len(edges))]
        rows += [row] * (len(edges) - 1)
    authors, whole = collection.authors and [collection.authors[row] for row in rows], works(collection)
    extra = {"work": [whole[row] for row in rows]}
    return Collection(collection.name, texts, names, authors, extra, sources=collection.sources)


def pieces(text: str, words: int) -> list[str]:
    """The whole text, in equal parts of about so many words."""
    count = max(round(len(text) / (words * CHARACTERS)), 1)
    edges = [_next_space(text, len(text) * part // count) for part in range(1, count)]
    return [text[start:stop] for start, stop in pairwise([0, *edges, len(text)])]


def evenly(count: int, most: int) -> list[int]:
    """At most so many of `count` places, spread over all of them."""
    kept = min(count, most)
    return [(2 * at + 1) * count // (2 * kept) for at in range(kept)]


def sample(texts: Sequence[str], words: int) -> list[str]:
    """About so many words from all over these texts, or the texts themselves if they are no longer."""
    total = sum(map(len, texts)) / CHARACTERS
    if total <= words:
        return list(texts)
    parts = [piece for text in texts for piece in pieces(text, words // 8)]
    return [parts[at] for at in evenly(len(parts), max(round(len(parts) * words / total), 1))]


def without_copies(earlier: Sequence[str], later: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """Both lists, less the runs that any `earlier` text has already had, word for word."""
    tokens = tokenise([*earlier, *later])
    sides = np.repeat([0, 1], [len(earlier), len(later)])
    runs = find_runs(tokens, sides)
    kept = ~np.where(sides[tokens.owners], runs.copied, runs.repeated)
    texts = []
    for first, stop in pairwise(tokens.bounds):
        edges = first + np.flatnonzero(np.diff(kept[first:stop], prepend=False, append=False)).reshape(-1, 2)
        texts.append(" ".join(tokens.spelling(start, end - 1) for start, end in edges))
    return texts[: len(earlier)], texts[len(earlier) :]


def languages_of(texts: Sequence[str], extractor: FeatureExtractor, expected: str | None = None) -> list[str]:
    """Each text's code. A text that could be in the `expected` language, or in that of the others, is."""
    novelty = NoveltyCounter(extractor.lexicon)

    def read(batch: list[str]) -> list[str]:
        tokenized = TokenizedBatch.of([[text] for text in batch], extractor.lexicon)
        words, shares = novelty.read(tokenized.passages)
        codes = np.where(words < 20, expected or ENGLISH, ENGLISH).astype(object)
        unknown = np.flatnonzero(shares[:, NOVELTY_FEATURES.index("language")] > UNKNOWN_WORDS)
        if len(unknown):
            codes[unknown] = identify(chances(tokenized.tokens, unknown.tolist()), expected)
        return codes.tolist()

    return [
        code
        for part in in_batches(read, (" ".join(sample([text], 240)) for text in texts), len)
        for code in part
    ]


def main_language(codes: Sequence[str]) -> str:
    return Counter(codes).most_common(1)[0][0]


def path_name(code: str) -> str:
    return "English" if code == ENGLISH else f"language-independent ({language_name(code)})"


def _next_space(text: str, place: int) -> int:
    return max(text.find(" ", place, place + 40), place)
