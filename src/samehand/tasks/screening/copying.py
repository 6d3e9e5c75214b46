"""Passages that a new text shares with another author's."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from samehand.errors import Remedy
from samehand.features.batch import TokenizedBatch
from samehand.features.copied import RUN_WORDS, find_in_templates
from samehand.features.lexicon import Lexicon
from samehand.files import Collection
from samehand.tasks.screening.result import SharedPassages
from samehand.text.tokens import run_hashes, tokenise

_LEAST_WORDS = 20
_FEW, _MANY = 5, 0.3  # a run that more authors have than this number, and this share, is a set text
_MOST_PAIRS, _MOST_PASSAGES = 200, 5


def shared_passages(
    new: Collection, known: Collection, lexicon: Lexicon, ignore: Sequence[str]
) -> tuple[list[SharedPassages], list[str]]:
    """The pairs of texts, those with most in common first, and notes on what was passed over."""
    texts, names = [*new.texts, *known.texts], [*new.documents, *known.documents]
    authors = [*(new.authors or ()), *(known.authors or ())]
    pairs, common = _pairs(texts, authors, len(new), ignore)
    notes = [f"Only the {_MOST_PAIRS} pairs that share most text are listed."] * (len(pairs) > _MOST_PAIRS)
    if common:
        notes.append(
            f'Many writers have the same passage, such as "{common[0]}". If it is the set question or a '
            f"template, {Remedy.IGNORE}"
        )
    found = []
    for first, second in pairs[:_MOST_PAIRS]:
        batch = TokenizedBatch.of(
            [[texts[first]], [texts[second]]], lexicon, paired=True, ignore=[*ignore, *common]
        )
        if (words := int(batch.words(batch.copied)[0])) >= _LEAST_WORDS:
            passages = tuple(batch.runs(batch.copied & (batch.owners == 0))[:_MOST_PASSAGES])
            other = names[second], authors[second], second < len(new)
            found.append(SharedPassages(names[first], authors[first], *other, words, passages))
    return sorted(found, key=lambda pair: -pair.words), notes


def _pairs(
    texts: Sequence[str], authors: Sequence[str], new: int, ignore: Sequence[str]
) -> tuple[list[tuple[int, int]], list[str]]:
    """The texts by two authors that share a run, of which the first is new; and the runs that many have."""
    tokens = tokenise(texts)
    places = np.flatnonzero(tokens.is_word & ~find_in_templates(tokens, ignore))
    hashes, owners = run_hashes(tokens.hashes[places], RUN_WORDS), tokens.owners[places]
    starts = np.flatnonzero(owners[: len(hashes)] == owners[RUN_WORDS - 1 :])
    starts = starts[np.argsort(hashes[starts], kind="stable")]
    edges = np.flatnonzero(np.append(np.append(True, np.diff(hashes[starts]) != 0), True))
    most = max(_FEW, _MANY * len(set(authors[:new])))
    counts, common = Counter[tuple[int, int]](), np.zeros(len(places) + 1, bool)
    for at in np.flatnonzero(np.diff(edges) > 1):
        run = starts[edges[at] : edges[at + 1]]
        holders = sorted(set(owners[run].tolist()))
        if holders[0] >= new:
            continue
        if len({authors[holder] for holder in holders}) > most:
            common[run[0] : run[0] + RUN_WORDS] = True
        else:
            counts.update((a, b) for a, b in combinations(holders, 2) if a < new and authors[a] != authors[b])
    spans = np.flatnonzero(np.diff(common, prepend=False)).reshape(-1, 2)
    passages = [tokens.spelling(places[start], places[stop - 1]) for start, stop in spans]
    return [pair for pair, _ in counts.most_common()], sorted(passages, key=len, reverse=True)
