"""Data leaks: ways to score well on these pairs without knowing anything about authors."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from samehand.analysis.report.sample import ReportData, Variable
from samehand.array_types import Array
from samehand.features.copied import RUN_WORDS, find_runs
from samehand.files import Pairs
from samehand.recipes.base import TextPairs, passages
from samehand.text import Tokens, normalise, tokenise
from samehand.text.tokens import run_hashes
from samehand.verifier.calibration import OVERLAP

_REUSED = 0.25  # of a passage's runs of words must recur, so that a stock phrase is no overlap
_SIGNIFICANT = 0.01


@dataclass(frozen=True)
class FlaggedRows:
    """Pairs that have some fault."""

    ids: list[str]
    same: int | None  # how many of them are labelled 1
    rows: list[int] = field(repr=False)


@dataclass(frozen=True)
class Leaks:
    duplicates: FlaggedRows  # the same two passages as another row, in either order
    conflicts: FlaggedRows  # duplicates with both labels
    overlapping: FlaggedRows  # the pair's two passages share runs of words
    reused: FlaggedRows  # a passage overlaps one in another row, which is no duplicate
    trained_on: FlaggedRows  # also in the training pairs
    shortcuts: list[Variable]  # lengths, or the row's place, that predict the label


def find_leaks(sample: ReportData, lengths: Sequence[Variable], train: Pairs | None) -> Leaks:
    def flagged(rows: Iterable[int]) -> FlaggedRows:
        rows = sorted(set(map(int, rows)))
        same = None if sample.labels is None else int(sample.labels[rows].sum())
        return FlaggedRows([sample.ids[row] for row in rows], same, rows)

    keys, alike = _keys(sample.pairs), defaultdict(list)
    for row, key in enumerate(keys):
        alike[key].append(row)
    repeated = [rows for rows in alike.values() if len(rows) > 1]
    mixed = [rows for rows in repeated if sample.labels is not None and len(set(sample.labels[rows])) > 1]
    seen = set(_keys(ReportData.of(train).pairs)) if train else set()
    tokens = tokenise(passages(sample.pairs))
    copied = _shares(
        tokens.owners[tokens.is_word],
        find_runs(tokens, np.arange(len(tokens))).copied[tokens.is_word],
        len(tokens),
    )
    reused = _reused(tokens, np.array([alike[key][0] for key in keys]))
    suspects = [*lengths, sample.variable("Place in the table", np.arange(len(keys)))]
    return Leaks(
        duplicates=flagged(row for rows in repeated for row in rows),
        conflicts=flagged(row for rows in mixed for row in rows),
        overlapping=flagged(np.flatnonzero(copied >= OVERLAP) // 2),
        reused=flagged(np.flatnonzero(reused >= _REUSED) // 2),
        trained_on=flagged(row for row, key in enumerate(keys) if key in seen),
        shortcuts=[one for one in suspects if one.contrast and one.contrast.p < _SIGNIFICANT],
    )


def _keys(pairs: TextPairs) -> list[Hashable]:
    return [frozenset(normalise(text).casefold() for text in pair) for pair in pairs]


def _reused(tokens: Tokens, firsts: Array) -> Array:
    """The share of each passage's runs that another row has. `firsts` gives each row's first duplicate."""
    owners = tokens.owners[tokens.is_word]
    runs = run_hashes(tokens.hashes[tokens.is_word], RUN_WORDS)
    whole = owners[: len(runs)] == owners[RUN_WORDS - 1 :]
    owners, kinds = owners[: len(runs)][whole], np.unique(runs[whole], return_inverse=True)[1]
    rows_having = np.bincount(np.unique(kinds * len(firsts) + firsts[owners // 2]) // len(firsts))
    return _shares(owners, rows_having[kinds] > 1, len(tokens))


def _shares(owners: Array, marked: Array, size: int) -> Array:
    return np.bincount(owners, marked, size) / np.bincount(owners, minlength=size).clip(1)
