"""Trials among a population's own authors, each scored against a background without its authors."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Indices
from samehand.features.chunk_features import ChunkFeatures
from samehand.verifier.population.background import Background, Scores, window
from samehand.verifier.population.folds import Folds
from samehand.verifier.population.novelty import Novelty

LONGEST = 64, 128  # chunks on the questioned side and on the known one
FEWEST_AUTHORS = 4  # with several works, for same-author trials to be drawn

_CASES, _STRANGERS = 600, 6  # known sides, and strangers' texts for each
_SAMPLED = 400  # cases
_SHORTEST = 3  # chunks; shorter works are joined


@dataclass(frozen=True)
class CaseSize:
    """The sizes of a case, in chunks."""

    questioned: int
    known: int
    known_texts: int


@dataclass(frozen=True)
class PopulationTrials:
    """One row a trial."""

    scores: Scores
    authors: Indices  # (trials, 2 sides)
    folds: Indices  # whose background scored it
    works: Indices  # that the questioned side is from
    words: Indices  # (trials, 2 sides)
    chunks: Indices  # (trials, 2 sides)

    @classmethod
    def draw(
        cls,
        background: Background,
        folds: Folds,
        novelty: Novelty,
        chunks: ChunkFeatures,
        rng: np.random.Generator,
        shape: CaseSize | None = None,
        longest: Iterable[int] = LONGEST,
    ) -> PopulationTrials:
        """Of one shape, as far as the texts allow, or of all. No work is on both sides of a trial.

        Unless enough authors have several works, all trials are between strangers.
        """
        works, tried = works_by_author(chunks), tried_authors(chunks)
        held = folds.held & tried
        count = min(_CASES, 20 * sum(len(works[author]) for author in np.flatnonzero(tried)))
        parts = []
        for fold in np.flatnonzero(held.any(1)).tolist():
            authors = np.tile(np.flatnonzero(held[fold]), -(-count // held.sum()))
            cases = [_case(works[author], shape or _any_shape(rng), rng) for author in authors]
            unfamiliar = folds.background(fold, background, chunks)
            sides = [
                unfamiliar.sides(chunks, side_rows, int(most))
                for side_rows, most in zip(zip(*cases, strict=True), longest, strict=True)
            ]
            rows = _pairing(authors, rng)
            nobody = np.zeros((len(rows), unfamiliar.authors), bool)
            scores = unfamiliar.scores(sides[0], sides[1], (rows[:, 0], rows[:, 1]), nobody)
            questioned, known = (novelty.measure(chunks, side) for side in zip(*cases, strict=True))
            words = np.array([[chunks.words[side].sum() for side in case] for case in cases])
            sizes = np.array([list(map(len, case)) for case in cases])
            parts.append(
                cls(
                    replace(scores, novelty=questioned[rows[:, 0]].shared(known[rows[:, 1]])),
                    authors[rows],
                    np.full(len(rows), fold),
                    np.array([chunks.texts[questioned[0]] for questioned, _ in cases])[rows[:, 0]],
                    words[rows, [0, 1]],
                    sizes[rows, [0, 1]],
                )
            )
        scored, *columns = zip(*(vars(part).values() for part in parts), strict=True)
        trials = cls(Scores.join(scored), *map(np.concatenate, columns))
        return (
            trials if sum(len(written) > 1 for written in works) >= FEWEST_AUTHORS else trials[~trials.same]
        )

    def __len__(self) -> int:
        return len(self.authors)

    def __getitem__(self, rows: Indices | NDArray[np.bool_]) -> PopulationTrials:
        return PopulationTrials(*(column[rows] for column in vars(self).values()))

    @property
    def same(self) -> NDArray[np.bool_]:
        return self.authors[:, 0] == self.authors[:, 1]


def tried_authors(chunks: ChunkFeatures) -> NDArray[np.bool_]:
    """Those who have several works, if enough do; or else all."""
    several = np.array([len(written) > 1 for written in works_by_author(chunks)])
    return several | (several.sum() < FEWEST_AUTHORS)


def works_by_author(chunks: ChunkFeatures) -> list[list[Indices]]:
    return [np.split(rows, np.flatnonzero(np.diff(chunks.texts[rows])) + 1) for rows in chunks.by_passage()]


def sample_sides(chunks: ChunkFeatures, rng: np.random.Generator) -> list[Indices]:
    """Questioned and known sides of all sizes, from each author in turn."""
    works = works_by_author(chunks)
    return [side for at in range(_SAMPLED) for side in _case(works[at % len(works)], _any_shape(rng), rng)]


def _pairing(authors: Indices, rng: np.random.Generator) -> Indices:
    """Rows of two cases: each one's known side meets its own questioned side, and some strangers'."""
    known = np.repeat(np.arange(len(authors)), _STRANGERS + 1)
    steps = rng.integers(1, len(authors), len(known))
    steps[:: _STRANGERS + 1] = 0
    questioned = (known + steps) % len(authors)
    return np.column_stack([questioned, known])[(authors[questioned] != authors[known]) | (steps == 0)]


def _any_shape(rng: np.random.Generator) -> CaseSize:
    questioned, known = np.rint(np.exp(rng.uniform(0, np.log(LONGEST) + 1))).astype(int).clip(1, LONGEST)
    return CaseSize(questioned, known, 1 if rng.random() < 0.35 else int(rng.integers(2, 9)))


def _case(works: list[Indices], shape: CaseSize, rng: np.random.Generator) -> tuple[Indices, Indices]:
    left = [works[at] for at in rng.permutation(len(works))]
    parts = [left.pop()]
    while sum(map(len, parts)) < min(shape.questioned, _SHORTEST) and len(left) > len(parts):
        parts.append(left.pop())
    questioned, left = window(np.concatenate(parts), shape.questioned, rng), left or parts
    # More works than were asked for stand in for the length that short ones lack.
    enough = int(np.searchsorted(np.cumsum([len(work) for work in left]), shape.known)) + 1
    left = left[: 1 if shape.known_texts == 1 else min(max(shape.known_texts, enough), shape.known)]
    share = min(shape.known / sum(map(len, left)), 1)
    return questioned, np.concatenate([window(work, max(round(share * len(work)), 1), rng) for work in left])
