"""Decide which paragraph breaks are changes of author."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, softmax

from samehand.errors import SamehandError
from samehand.files.pan.style_change import Problem
from samehand.metrics.regression import logistic_regression
from samehand.progress import Progress, silent
from samehand.tasks.segmentation.boundaries import WIDE, Boundaries
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model
from samehand.verifier.storage import ModelSource, load_model

LEAST_WORDS = 100  # on each side of a change

# In words. Chosen on inserts among training authors' books.
_NARROW = 600  # the windows by which changes are proposed, which an insert does not dilute
_APART = 400  # between two proposals
_NEARBY = 150  # how far a proposal may be moved


def allowed(boundaries: Boundaries, first: int, stop: int) -> Doubles:
    """For each boundary of a stretch, 0 if it has enough words on both sides, or else minus infinity."""
    at, (start, end) = boundaries.starts[first + 1 : stop], boundaries.starts[[first, stop]]
    return np.where(np.minimum(at - start, end - at) >= LEAST_WORDS, 0, -np.inf)


def best_place(features: Doubles, room: Doubles, placing: Doubles) -> tuple[int, Doubles]:
    """The likeliest boundary if there is a change, and the chance of each."""
    chances = softmax(features @ placing + room)
    # One with likely neighbours is a better guess than one that stands alone.
    around = np.convolve(chances, [0.5, 0.5, 1, 0.5, 0.5])[2:-2]
    return int((around + room).argmax()), chances


def change_odds(features: Doubles, words: int, changing: Doubles) -> float:
    """The natural log odds that the best place is a change. In a long text more places differ by chance."""
    return float(np.append(features, 1) @ changing - _crowding(words))


def find_changes(boundaries: Boundaries) -> tuple[dict[int, float], Doubles]:
    """Choose among proposed changes jointly, then split what is left while a change is likelier than not.

    Returns the changes with their probabilities, and the chance of a change at every boundary.
    """
    size, changes = len(boundaries.paragraphs), _bottom_up(boundaries)
    curve, stretches = np.zeros(size), list(pairwise([0, *changes, size]))
    curve[list(changes)] = list(changes.values())
    while stretches:
        first, stop = stretches.pop()
        room = allowed(boundaries, first, stop)
        curve[first + 1 : stop] = 0
        if not np.isfinite(room).any():
            continue
        features, trust = boundaries.features(first, stop)
        place, chances = best_place(features, room, boundaries.model.task_weights("placing"))
        words = boundaries.starts[stop] - boundaries.starts[first]
        odds = change_odds(features[place], words, boundaries.model.task_weights("changing"))
        chance = float(_chance(odds, trust[place]))
        curve[first + 1 : stop] = chance * chances
        if chance > 0.5:
            change = first + 1 + place
            changes[change] = curve[change] = chance
            stretches += [(first, change), (change, stop)]
    return dict(sorted(changes.items())), curve


def _crowding(words: float) -> float:
    return float(np.log(max(words / (2 * WIDE), 1)))


def _chance(odds: ArrayLike, trust: ArrayLike) -> Doubles:
    return np.minimum(expit(np.asarray(odds)), 0.99) * np.minimum(2 * np.asarray(trust), 1)


def _proposals(boundaries: Boundaries) -> list[int]:
    """The likeliest places by narrow windows, none near a likelier one."""
    size, places = len(boundaries.paragraphs), []
    room, at = allowed(boundaries, 0, size), boundaries.starts[1:size]
    if boundaries.starts[-1] < 3 * _APART or not np.isfinite(room).any():
        return []
    features = boundaries.features(0, size, widest=_NARROW)[0]
    scores = features @ boundaries.model.task_weights("placing") + room
    while np.isfinite(scores).any():
        places.append(int(scores.argmax()) + 1)
        scores[np.abs(at - at[places[-1] - 1]) < _APART] = -np.inf
    return sorted(places)


def _bottom_up(boundaries: Boundaries) -> dict[int, float]:
    """Drop the weakest proposal until none is left, and weigh each of those segmentations as a whole.

    A change is judged on the text up to its neighbours, so the two ends of an insert support each other.
    """
    placing, changing = map(boundaries.model.task_weights, ("placing", "changing"))
    edges, starts = [0, *_proposals(boundaries), len(boundaries.paragraphs)], boundaries.starts

    @cache
    def judged(first: int, proposed: int, stop: int) -> tuple[int, float, float]:
        places = np.arange(first + 1, stop)
        near = np.abs(starts[places] - starts[proposed]) <= _NEARBY
        places = places[near & (np.isfinite(allowed(boundaries, first, stop)) | (places == proposed))]
        features, trust = boundaries.features(first, stop, places)
        best = int((features @ placing).argmax())
        return int(places[best]), change_odds(features[best], 0, changing), float(trust[best])

    segmentations, totals = [], []
    while len(edges) > 2:
        places, odds, trust = np.array([judged(*edges[at : at + 3]) for at in range(len(edges) - 2)]).T
        gains = logit(_chance(odds - _crowding(starts[-1] / len(places)), trust).clip(1e-6))
        segmentations.append(dict(zip(edges[1:-1], places.astype(int).tolist(), strict=True)))
        totals.append(gains.sum())
        del edges[1 + int(gains.argmin())]
    # Each segmentation holds the later ones, so a change's chance is that of all which have it.
    chances = softmax([*totals, 0]).cumsum().clip(0, 0.99).tolist()
    likely = [(own, chance) for own, chance in zip(segmentations, chances, strict=False) if chance > 0.5]
    by_proposal = {proposed: chance for own, chance in likely for proposed in own}
    return {place: by_proposal[proposed] for proposed, place in likely[0][0].items()} if likely else {}


@dataclass(frozen=True)
class ChangeDetector:
    """Judges each break by itself, as some labelled documents taught it. Topic counts if it helped there."""

    weights: Doubles
    offset: float
    threshold: float
    documents: int

    @classmethod
    def fit(
        cls, problems: Sequence[Problem], *, model: ModelSource = None, progress: Progress = silent
    ) -> ChangeDetector:
        from samehand.verifier.fitting import best_threshold

        labels = np.array([change for problem in problems for change in problem.changes or ()], np.int64)
        if any(problem.changes is None for problem in problems) or not 0 < labels.sum() < len(labels):
            raise SamehandError(
                "Training needs each document's truth, and breaks with and without a change of author.\n"
                "Give a folder with a truth-problem-N.json beside each problem-N.txt."
            )
        chosen, rows = load_model(model), []
        for done, problem in enumerate(problems, 1):
            rows.append(_by_break(Boundaries(problem.paragraphs, chosen)))
            progress("Reading labelled documents", done, len(problems))
        features = np.concatenate([part for part in rows if len(part)])
        spread = features.std(0) + 1e-6
        fitted = logistic_regression(0.3, max_iter=1000).fit(features / spread, labels)
        threshold = best_threshold(fitted.predict_proba(features / spread)[:, 1], labels)
        return cls(fitted.coef_[0] / spread, float(fitted.intercept_[0]), threshold, len(problems))

    def find_changes(self, boundaries: Boundaries) -> tuple[dict[int, float], Doubles]:
        features = _by_break(boundaries)
        curve = np.append(0, expit(features @ self.weights + self.offset) if len(features) else [])
        return {int(place): float(curve[place]) for place in np.flatnonzero(curve > self.threshold)}, curve


def solve(
    problems: Sequence[Problem],
    model: Model,
    detector: ChangeDetector | None = None,
    progress: Progress = silent,
) -> dict[str, list[int]]:
    """For each problem's ID, a 1 for each two neighbouring paragraphs whose authors differ."""
    solutions = {}
    for problem in problems:
        found = (detector.find_changes if detector else find_changes)(Boundaries(problem.paragraphs, model))[
            0
        ]
        solutions[problem.id] = [int(place in found) for place in range(1, len(problem.paragraphs))]
        progress("Segmenting documents", len(solutions), len(problems))
    return solutions


def _by_break(boundaries: Boundaries) -> Doubles:
    """Each break's features, and the means of its document's."""
    size = len(boundaries.paragraphs)
    if size < 2:
        return np.zeros((0, 0))
    features = boundaries.features(0, size)[0]
    return np.column_stack([features, np.tile([*features.mean(0), np.log(size)], (size - 1, 1))])
