"""What a collection's texts are counted by, and how alike that makes any two of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from samehand.features.any_language import Keys, Outline
from samehand.features.batch import TokenizedBatch
from samehand.features.encoder import Floats, unit
from samehand.features.extractor import FeatureExtractor
from samehand.features.sparse import count_rows, over_rows
from samehand.progress import Progress, silent
from samehand.text.tokens import code_points, run_hashes, scramble
from samehand.threads import in_batches

# Each family of features, and its weight. Chosen on forum posts and blogs; accuracy is level around them.
STYLE = {"habits": 0.3, "habit pairs": 0.8, "outlines": 0.7, "encoder": 0.5}
CONTENT = {"words": 2.0, "word pairs": 3.0, "3 letters": 0.7, "4 letters": 1.0}

_BITS = 22
_SPELT = ("habits", "words")
_COMMON = 30  # a feature in one text of so many is multiplied as part of a dense block


@dataclass(frozen=True)
class Counts:
    """One row a text."""

    families: dict[str, csr_array]
    encodings: Floats  # with no columns, outside English
    words: NDArray[np.int64]
    spellings: dict[str, dict[int, str]] = field(repr=False)  # of the columns that are one word or mark


def count(
    texts: Sequence[str],
    extractor: FeatureExtractor,
    *,
    english: bool,
    content: bool,
    progress: Progress = silent,
) -> Counts:
    """Without `content`, no name, rare word or topic word is counted."""
    parts, done = [], 0
    for part in in_batches(lambda batch: _count(batch, extractor, english, content), texts, len):
        parts.append(part)
        progress("Reading texts", done := done + len(part.words), len(texts))
    return Counts(
        {name: vstack([part.families[name] for part in parts], "csr") for name in parts[0].families},
        np.concatenate([part.encodings for part in parts]),
        np.concatenate([part.words for part in parts]),
        {
            name: {k: v for part in parts for k, v in part.spellings[name].items()}
            for name in parts[0].spellings
        },
    )


@dataclass(frozen=True)
class Space:
    """Weights for the features, learnt from one set of texts, by which any text becomes unit vectors."""

    columns: dict[str, NDArray[np.intp]]
    rarities: dict[str, Floats]
    centre: Floats

    @classmethod
    def of(cls, counts: Counts) -> Space:
        columns, rarities, size = {}, {}, len(counts.words)
        for name, table in counts.families.items():
            found, texts = np.unique(table.indices, return_counts=True)
            # Among a few texts, what only one of them has is most of what there is to know.
            kept = texts > (size >= 200)
            columns[name] = found[kept]
            rarities[name] = 1 + np.log(size / texts[kept], dtype=np.float32)
        return cls(columns, rarities, counts.encodings.mean(0))

    def vectors(self, counts: Counts) -> dict[str, csr_array]:
        vectors = {}
        for name, columns in self.columns.items():
            table = counts.families[name][:, columns]
            # Only single habits are common enough for how often to say more than whether.
            table.data = table.data ** (0.5 * (name == "habits")) * self.rarities[name][table.indices]
            lengths = np.sqrt(over_rows(np.add, table.data**2, table.indptr))
            vectors[name] = diags_array(1 / np.maximum(lengths, 1e-9)) @ table
        return vectors | (
            {"encoder": csr_array(unit(counts.encodings - self.centre))} if len(self.centre) else {}
        )


def likeness(
    first: Mapping[str, csr_array], second: Mapping[str, csr_array], weights: Mapping[str, float]
) -> Floats:
    """The weighted sum of the families' cosines: a row for each of `first`, a column for each `second`."""
    return np.sum([weight * _products(first[n], second[n]) for n, weight in weights.items() if n in first], 0)


def _products(first: csr_array, second: csr_array) -> Floats:
    common = np.bincount(second.indices, minlength=second.shape[1]) * _COMMON > max(second.shape[0], 300)
    total = (first[:, ~common] @ second[:, ~common].T).toarray()
    for block in np.array_split(np.flatnonzero(common), 1 + common.sum() // 4000):
        dense = second[:, block].toarray()
        total += (dense if first is second else first[:, block].toarray()) @ dense.T
    return total


def _count(texts: list[str], extractor: FeatureExtractor, english: bool, content: bool) -> Counts:
    reading = TokenizedBatch.of([[text] for text in texts], extractor.lexicon)
    tokens = reading.tokens if english else reading.tokens.elided()
    outline = Outline(tokens, reading.owners, ~reading.repeated, len(texts))
    if english:
        lexicon = extractor.lexicon
        encodings = np.hstack([unit(vectors) for vectors in extractor.style(reading.passages)[:2]])
        symbols = lexicon.read(tokens)[0]
        habits, shapes = (
            scramble(seen[symbols].astype(np.uint64)) for seen in (lexicon.habits, lexicon.outlines)
        )
        spelt = ~lexicon.is_placeholder[lexicon.habits[symbols]]
    else:
        encodings = np.zeros((len(texts), 0), np.float32)
        spelt = outline.is_mark | (outline.is_plain & (outline.lengths <= 4))
        habits = np.where(outline.is_small & ~spelt, tokens.endings, outline.seen(spelt))
        shapes = outline.seen(outline.is_plain & (outline.lengths <= 3))

    def features() -> Iterator[tuple[str, tuple[Keys, NDArray[np.intp]]]]:
        yield "habits", outline.runs(habits, 1)
        yield "habit pairs", outline.runs(habits, 2)
        yield "outlines", outline.runs(shapes, 3)
        if content:
            yield "words", outline.runs(tokens.hashes + tokens.shapes, 1)
            yield "word pairs", outline.runs(tokens.hashes, 2)
            yield from ((f"{length} letters", _letters(outline, length)) for length in (3, 4))

    families, spellings, places = {}, {}, np.flatnonzero(outline.kept)
    for name, (keys, rows) in features():
        columns = (scramble(keys) >> np.uint64(64 - _BITS)).astype(np.intp)
        families[name] = count_rows(rows, columns, (len(texts), 2**_BITS))
        if name in _SPELT:
            shown = np.flatnonzero(spelt[places] == (name == "habits"))
            found, firsts = np.unique(columns[shown], return_index=True)
            spellings[name] = dict(
                zip(found.tolist(), map(tokens.spelling, places[shown[firsts]]), strict=True)
            )
    return Counts(families, encodings, outline.count(tokens.is_word), spellings)


def _letters(outline: Outline, length: int) -> tuple[Keys, NDArray[np.intp]]:
    """Runs of characters as they were typed, names and all."""
    tokens = outline.tokens
    owners = np.repeat(
        np.append(-1, outline.owners), np.diff(tokens.starts, prepend=0, append=len(tokens.text))
    )
    keys = run_hashes(code_points(tokens.text).astype(np.uint64), length)
    whole = (owners[: len(keys)] == owners[length - 1 :]) & (owners[: len(keys)] >= 0)
    return keys[whole], owners[: len(keys)][whole]
