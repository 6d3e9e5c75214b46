"""Habits that have a name in plain words, so that a reader can count them too."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from samehand.features.batch import TokenizedBatch
from samehand.text import Shape, tokenise

# Each is spelt as a text would have it. A spelling with a capital counts only with it.
_GROUPS = {
    "commas": ",",
    "full stops": ".",
    "semicolons": ";",
    "colons": ":",
    "question marks": "?",
    "exclamation marks": "!",
    "dashes": "—",
    "brackets": "(",
    "contractions": "x't x'll x've x're x'm x'd",
    "sentences that open with “And”": "And",
    "sentences that open with “But”": "But",
    "sentences that open with “So”": "So",
    "sentences that open with “The”": "The",
    "sentences that open with “It”": "It",
    "sentences that open with “This”": "This",
    "sentences that open with “However”": "However",
    "“a” and “an”": "a an",
}
# No personal pronouns or quotation marks: they follow from who is written about, and whether anyone speaks.
_WORDS = """about actually after again all almost already also although always among and any as at because
been before both but by can could each either enough even ever every for from had however if in indeed into
just least less like may maybe might more most much must neither never no nor not now of often on once only
or perhaps pretty quite rather really shall should since so some somewhat still such than that the then
there therefore these this those though thus till to too toward towards until upon very what when where
whether which while whilst whom whose with within without would yet"""
_SPELLINGS = _GROUPS | {f"“{word}”": word for word in _WORDS.split()}
NAMES = tuple(_SPELLINGS)


def count_habits(batch: TokenizedBatch) -> NDArray[np.int64]:
    """(passages, `NAMES`): how often each passage has each habit, in the part of it that was compared."""
    hashes, capital, habits = _forms()
    tokens, kept = batch.tokens, batch.kept
    counts = np.zeros((len(batch.passages), len(NAMES)), np.int64)
    known, rows = np.unique(hashes, return_inverse=True)
    places = np.flatnonzero(kept & np.isin(tokens.hashes, known))
    # By passage, by word, and by whether it has a capital.
    uses = np.zeros((len(counts), len(known), 2), np.int64)
    titled = (tokens.shapes[places] == Shape.TITLE).astype(np.intp)
    np.add.at(uses, (batch.owners[places], np.searchsorted(known, tokens.hashes[places]), titled), 1)
    np.add.at(counts.T, habits, (uses[:, rows, 1] + uses[:, rows, 0] * ~capital).T)
    return counts


@cache
def _forms() -> tuple[NDArray[np.uint64], NDArray[np.bool_], NDArray[np.intp]]:
    """Each spelling's hash, whether it needs its capital, and its habit. Of `x't`, the ending counts."""
    forms = [
        (form, habit) for habit, spellings in enumerate(_SPELLINGS.values()) for form in spellings.split()
    ]
    tokens = tokenise([form for form, _ in forms])
    last = tokens.bounds[1:] - 1
    return tokens.hashes[last], tokens.shapes[last] == Shape.TITLE, np.array([habit for _, habit in forms])
