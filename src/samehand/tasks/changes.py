"""Decide which paragraph breaks are changes of author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from samehand.errors import SamehandError
from samehand.files.style_change import Problem
from samehand.progress import Progress, silent
from samehand.tasks.boundaries import WIDE, Boundaries
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model
from samehand.verifier.storage import ModelSource, load_model

LEAST_WORDS = 100  # on each side of a change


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
    return float(np.append(features, 1) @ changing - np.log(max(words / (2 * WIDE), 1)))


def find_changes(boundaries: Boundaries) -> tuple[dict[int, float], Doubles]:
    """Split at the likeliest place while a change is likelier than not (binary segmentation).

    Returns the changes with their probabilities, and the chance of a change at every boundary.
    """
    size = len(boundaries.paragraphs)
    changes, curve, stretches = {}, np.zeros(size), [(0, size)]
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
        chance = float(min(expit(odds), 0.99) * min(2 * trust[place], 1))
        curve[first + 1 : stop] = chance * chances
        if chance > 0.5:
            change = first + 1 + place
            changes[change] = curve[change] = chance
            stretches += [(first, change), (change, stop)]
    return dict(sorted(changes.items())), curve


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
        from sklearn.linear_model import LogisticRegression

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
        fitted = LogisticRegression(C=0.3, max_iter=1000).fit(features / spread, labels)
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
