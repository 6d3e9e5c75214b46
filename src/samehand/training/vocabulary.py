"""Choose a lexicon from the training authors' texts."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from samehand.features.lexicon import TITLES, Lexicon, Placeholder, placeholders
from samehand.text import Shape, Tokens, tokenise
from samehand.training.works import Works

ENDINGS = 120
FUNCTION_WORDS = 400
_OPENERS = tokenise(['. ! ? " : ( —']).hashes


def build_lexicon(authors: Iterable[Tokens], size: int) -> Lexicon:
    """Keep the `size` words that most authors use. Each item holds all the texts of one author."""
    uses = [_forms(tokens) for tokens in authors]
    forms = (
        pl.concat(uses)
        .group_by("hash", "shape")
        .agg(pl.col("uses", "opening", "new").sum(), pl.col("spelling", "ending").first(), authors=pl.len())
        .sort("authors", "hash", "shape", descending=True)
    )
    words = forms.group_by("hash").agg(pl.col("new").sum()).filter(pl.col("new") > 1).sort("hash")
    floor = int(np.clip(len(uses) // 20, 2, 12))
    forms = forms.with_columns(common=pl.col("authors") >= floor)
    plain = forms.filter("common", pl.col("shape").is_in([Shape.LOWER, Shape.MARK])).head(size)
    # A capitalised word that mostly opens a sentence is a word; elsewhere it is a name.
    capitalised = forms.filter(
        "common",
        pl.col("spelling").is_in(list(TITLES))
        | (pl.col("shape") == Shape.TITLE)
        & (pl.col("opening") > 0.7 * pl.col("uses"))
        & pl.col("hash").is_in(plain["hash"].implode())
        | (pl.col("shape") == Shape.CAPITALS) & pl.col("hash").is_in(plain["hash"].head(100).implode()),
    )
    kept = pl.concat([plain, capitalised]).sort("authors", "hash", "shape", descending=True)
    endings = (
        forms.filter(pl.col("shape") == Shape.LOWER)[FUNCTION_WORDS:]
        .group_by("ending")
        .agg(pl.col("authors").sqrt().sum().round(3), pl.col("spelling").first().str.tail(3))
        .sort("authors", "ending", descending=True)
        .head(ENDINGS)
        .sort("ending")
    )

    first = len(Placeholder) + len(endings)
    numbers = np.arange(first, first + len(kept))
    hashes, shapes = words["hash"].to_numpy(), kept["shape"].to_numpy()
    symbols = np.zeros((len(hashes), len(Shape)), np.int32)
    symbols[np.searchsorted(hashes, kept["hash"].to_numpy()), shapes] = numbers
    outlines = np.where(
        (numbers < first + FUNCTION_WORDS) | (shapes == Shape.MARK),
        numbers,
        placeholders(endings["ending"].to_numpy(), kept["ending"].to_numpy(), shapes),
    )
    names = [f"<{kind.name.lower().replace('_', ' ')}>" for kind in Placeholder]
    names += [f"<-{ending}>" for ending in endings["spelling"]] + kept["spelling"].to_list()
    counted = forms.filter(pl.col("hash").is_in(words["hash"].implode()))
    counts = np.zeros(symbols.shape, np.uint16)
    rows = np.searchsorted(hashes, counted["hash"].to_numpy())
    counts[rows, counted["shape"].to_numpy()] = counted["authors"].clip(0, 2**16 - 1).to_numpy()
    return Lexicon(
        hashes=hashes,
        authors=counts,
        symbols=symbols,
        endings=endings["ending"].to_numpy(),
        outlines=np.concatenate([np.arange(first), outlines]).astype(np.int32),
        spellings=np.frombuffer("\n".join(names).encode(), np.uint8),
        shapes=np.concatenate([[Shape.MARK], list(Shape), [Shape.LOWER] * len(endings), shapes]).astype(
            np.uint8
        ),
        styles=np.arange(len(names), dtype=np.int32),
        habits=np.arange(len(names), dtype=np.int32),
    )


def topicality(works: Works, lexicon: Lexicon, rng: np.random.Generator) -> NDArray[np.float32]:
    """How much likelier each word is to recur within one work than in its author's other works."""
    seen, surplus = np.zeros((2, len(lexicon)))

    def sample(work: int, half: int) -> NDArray[np.int32]:
        symbols = np.array_split(works[work], 2)[half]
        start = rng.integers(max(len(symbols) - 500, 1))
        return np.unique(symbols[start : start + 500])

    for first, stop in pairwise(works.firsts):
        if stop - first < 2:
            continue
        for _ in range(min(int(works.lengths[first:stop].sum()) // 400 + 1, 100)):
            work, other = first + rng.choice(stop - first, 2, replace=False)
            here, further, elsewhere = sample(work, 0), sample(work, 1), sample(other, 1)
            seen[here] += 1
            for there, sign in (further, 1), (elsewhere, -1):
                seen[there] += 0.5
                surplus[np.intersect1d(here, there, assume_unique=True)] += 2 * sign
    return ((surplus + 1) / (seen + 30) * (lexicon.outlines != np.arange(len(lexicon)))).astype(np.float32)


def _forms(tokens: Tokens) -> pl.DataFrame:
    """One row for each way in which one author wrote each word; `new` marks one row a word."""
    _, firsts, form, uses = np.unique(
        tokens.hashes + tokens.shapes, return_index=True, return_inverse=True, return_counts=True
    )
    opening = np.roll(np.isin(tokens.hashes, _OPENERS), 1)
    return pl.DataFrame(
        {
            "hash": tokens.hashes[firsts],
            "shape": tokens.shapes[firsts],
            "ending": tokens.endings[firsts],
            "uses": uses,
            "opening": np.bincount(form, opening, len(firsts)).astype(float),
            "spelling": pl.Series([tokens.spelling(first) for first in firsts], dtype=pl.String),
        }
    ).with_columns(new=pl.col("hash").is_first_distinct())
