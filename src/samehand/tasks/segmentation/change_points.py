"""Decide which paragraph breaks are changes of author."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.special import expit, logit, softmax

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.files.pan.style_change import Problem
from samehand.metrics.regression import logistic_regression
from samehand.progress import Progress, silent
from samehand.tasks.ratios import task_weights
from samehand.tasks.segmentation.boundaries import FEATURES, NEAR, NEXT, WIDE, Boundaries, Places
from samehand.verifier.fitting import best_threshold
from samehand.verifier.model import Model
from samehand.verifier.storage import ModelSource, load_model

LEAST_WORDS = 100  # on each side of a change
CHANGE_FEATURES = ("ratio", "raw ratio", "word lists", "raw ratio by word lists", *FEATURES, "offset")

# In words. Chosen on inserts among training authors' books.
_NARROW = 600  # the windows by which changes are proposed, which an insert does not dilute
_APART = 400  # between two proposals
_NEARBY = 150  # how far a proposal may be moved

_DETECTOR_C = 0.03  # the inverse of the penalty; on PAN24, F1 is level from 0.003 to 0.1


def allowed(boundaries: Boundaries, first: int, stop: int) -> Places:
    """The boundaries of a stretch that have enough words on both sides."""
    at, (start, end) = boundaries.starts[first + 1 : stop], boundaries.starts[[first, stop]]
    return first + 1 + np.flatnonzero(np.minimum(at - start, end - at) >= LEAST_WORDS)


@dataclass(frozen=True)
class ChangePoint:
    """The likeliest place for one change in a stretch, and the evidence that there is one."""

    place: int
    distribution: Doubles  # over the places that were tried, given that one of them is a change
    features: Doubles  # the `CHANGE_FEATURES`
    trust: float

    @classmethod
    def among(cls, boundaries: Boundaries, first: int, stop: int, places: Places) -> ChangePoint:
        features = boundaries.features(first, stop, places)
        distribution = softmax(features @ task_weights(boundaries.model, "placing", FEATURES))
        # One with likely neighbours is a better guess than one that stands alone.
        best = int(np.convolve(distribution, [0.5, 0.5, 1, 0.5, 0.5])[2:-2].argmax())
        ratios = boundaries.ratios(boundaries.windows(first, stop, places[[best]]))
        by_lists = ratios.uses_lists, ratios.uses_lists * ratios.raw_llr
        row = np.concatenate([ratios.log10_lr, ratios.raw_llr, *by_lists, features[best], [1]])
        return cls(int(places[best]), distribution, row, float(ratios.trust[0]))

    def log_odds(self, weights: Doubles, words: float) -> float:
        """For the best place in so many words: in a long text more places differ by chance."""
        return float(self.features @ weights - np.log(max(words / (2 * WIDE), 1)))

    def probability(self, weights: Doubles, words: float) -> float:
        return min(float(expit(self.log_odds(weights, words))), 0.99) * min(2 * self.trust, 1)


def find_changes(boundaries: Boundaries) -> tuple[dict[int, float], Doubles]:
    """Choose among proposed changes jointly, then split what is left while a change is likelier than not.

    Returns the changes with their probabilities, and the probability of a change at every boundary.
    """
    weights = task_weights(boundaries.model, "changing", CHANGE_FEATURES)
    size, changes = len(boundaries.paragraphs), _bottom_up(boundaries, weights)
    curve, stretches = np.zeros(size), list(pairwise([0, *changes, size]))
    while stretches:
        first, stop = stretches.pop()
        if not len(places := allowed(boundaries, first, stop)):
            continue
        best = ChangePoint.among(boundaries, first, stop, places)
        probability = best.probability(weights, boundaries.starts[stop] - boundaries.starts[first])
        if probability > 0.5:
            changes[best.place] = probability
            stretches += [(first, best.place), (best.place, stop)]
        else:
            curve[places] = probability * best.distribution
    curve[list(changes)] = list(changes.values())
    return dict(sorted(changes.items())), curve


def _proposals(boundaries: Boundaries) -> list[int]:
    """The likeliest places by narrow windows, none near a likelier one."""
    size, proposals = len(boundaries.paragraphs), []
    places = allowed(boundaries, 0, size)
    if boundaries.starts[-1] < 3 * _APART or not len(places):
        return []
    scores = boundaries.features(0, size, places, _NARROW) @ task_weights(
        boundaries.model, "placing", FEATURES
    )
    while np.isfinite(scores).any():
        proposals.append(int(places[scores.argmax()]))
        scores[np.abs(boundaries.starts[places] - boundaries.starts[proposals[-1]]) < _APART] = -np.inf
    return sorted(proposals)


def _bottom_up(boundaries: Boundaries, weights: Doubles) -> dict[int, float]:
    """Drop the weakest proposal until none is left, and weigh each of those segmentations as a whole.

    A change is judged on the text up to its neighbours, so the two ends of an insert support each other.
    """
    edges, starts = [0, *_proposals(boundaries), len(boundaries.paragraphs)], boundaries.starts

    @cache
    def refined(first: int, proposed: int, stop: int) -> ChangePoint:
        places = np.union1d(allowed(boundaries, first, stop), [proposed])
        near = np.abs(starts[places] - starts[proposed]) <= _NEARBY
        return ChangePoint.among(boundaries, first, stop, places[near])

    segmentations, totals = [], []
    while len(edges) > 2:
        points = [refined(*edges[at : at + 3]) for at in range(len(edges) - 2)]
        gains = logit([max(point.probability(weights, starts[-1] / len(points)), 1e-6) for point in points])
        segmentations.append({edge: point.place for edge, point in zip(edges[1:-1], points, strict=True)})
        totals.append(gains.sum())
        del edges[1 + int(gains.argmin())]
    # Each segmentation holds the later ones, so a change's probability is that of all which have it.
    shares = softmax([*totals, 0]).cumsum().clip(0, 0.99).tolist()
    likely = [(places, share) for places, share in zip(segmentations, shares, strict=False) if share > 0.5]
    by_proposal = {proposed: share for places, share in likely for proposed in places}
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
        fitted = logistic_regression(_DETECTOR_C, max_iter=1000).fit(features / spread, labels)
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
    solutions, find = {}, detector.find_changes if detector else find_changes
    for problem in problems:
        found = find(Boundaries(problem.paragraphs, model))[0]
        solutions[problem.id] = [int(place in found) for place in range(1, len(problem.paragraphs))]
        progress("Segmenting documents", len(solutions), len(problems))
    return solutions


def _by_break(boundaries: Boundaries) -> Doubles:
    """Each break's features, and the means of its document's."""
    size = len(boundaries.paragraphs)
    if size < 2:
        return np.zeros((0, 0))
    places = np.arange(1, size)
    ratios = [boundaries.ratios(boundaries.windows(0, size, places, reach)).raw_llr for reach in (NEAR, NEXT)]
    features = np.column_stack([boundaries.features(0, size, places), *ratios])
    return np.column_stack([features, np.tile([*features.mean(0), np.log(size)], (size - 1, 1))])
