"""From scores against a population to a likelihood ratio, by logistic regression on its own trials.

The weights are regularised towards those of other populations, more strongly when there are few authors.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from samehand.array_types import Doubles
from samehand.verifier.calibration import LEAST_LIMIT, soft_minimum
from samehand.verifier.population.background import VIEWS, Scores
from samehand.verifier.population.trials import PopulationTrials

_LN10 = np.log(10)

# All fitted on training authors: nine English populations, and six in other languages.
_VIEW_WEIGHTS = np.array([0.8, 0.7, 1.15, 1.15, 1.0])
_HALF_SIGNAL = 500  # tokens
_TRIALS_A_WORK = 6  # independent ones, of each class
# The mean and the spread among populations of each weight in `_design`, and how they vary together.
_MEAN = np.array([1.9, 0.4, -1.7, -1.1, -0.28, -0.42, -0.1, -0.1, 0, 0.1, 0.1])
_SPREAD = np.array([0.25, 0.12, 0.3, 0.2, 0.06, 0.2, 0.25, 0.2, 0.25, 0.25, 0.25])
_TOGETHER = np.array([0.8, 0.2, -1.3, -0.6, -0.06, -0.15, 0, 0, 0, 0, 0])
_PRECISION = np.linalg.inv(np.diag(_SPREAD**2) + np.outer(_TOGETHER, _TOGETHER))
# Likewise for the calibrations of one score, which limit `same`.
_LIMIT_MEAN = np.array([2.0, 0.4, -1.2, -0.9, -0.2, -0.25])
_LIMIT_PRECISION = np.diag(np.array([0.7, 0.25, 0.7, 0.35, 0.1, 0.2]) ** -2)
_TRIMMED_MARGIN = 0.3  # log10 by which `same` may pass the trimmed score's ratio; chosen on changed texts
# A logistic regression of one author against strangers of another kind of writing, fitted on training authors
# of eight populations, in log10: its weight for the distance's ratio, and an intercept that 2% pass.
_KIND_DISTANCE, _KIND_INTERCEPT = 0.44, 1.05
_UNVALIDATED = 1.5  # the largest log10 ratio either way, without same-author trials
_LARGEST = 2.5, 3.0


@dataclass(frozen=True)
class PopulationCalibration:
    views: Doubles  # each view's share of the fused score
    strangers: Doubles  # (3, views): their usual score, by the sides' lengths
    weights: Doubles
    covariance: Doubles  # of the weights, by Laplace's approximation
    trimmed_strangers: Doubles  # (3, 1)
    usual_squares: Doubles  # (4, views): the log squared distance from the mean, by a side's length
    limit_weights: Doubles  # for the trimmed score, and for the distance
    bounds: Doubles  # the largest log10 ratio for "different" and for "same"

    @classmethod
    def fit(cls, trials: PopulationTrials, used: NDArray[np.bool_]) -> PopulationCalibration:
        used = np.append(used, used[0])
        scores, same, views = trials.scores, trials.same, _VIEW_WEIGHTS * used / (_VIEW_WEIGHTS @ used)
        strangers = _ridge(_conditions(scores[~same]), scores.normalised[~same], 0.02)
        # Trials reuse texts, so together they count for no more than their works and authors can give.
        works, authors = len(np.unique(trials.works[same])), len(np.unique(trials.authors[same]))
        counts = np.where(same, same.sum(), (~same).sum())
        sample_weight = _TRIALS_A_WORK * np.sqrt(works * authors) / counts
        design = _design(scores, views, strangers)
        weights, covariance = _logistic(design, same, sample_weight, _MEAN, _PRECISION)
        trimmed = _ridge(_conditions(scores[~same]), scores.trimmed[~same, None], 0.02)
        usual = _ridge(_lengths(scores).reshape(-1, 4), np.log(scores.squares).reshape(-1, len(VIEWS)), 1e-3)
        limit_weights = np.array(
            [
                _logistic(design, same, sample_weight, _LIMIT_MEAN, _LIMIT_PRECISION)[0]
                for design in _limit_designs(scores, views, trimmed, usual)
            ]
        )
        # No ratio is larger than the number of independent trials that could have shown it wrong.
        writers = len(np.unique(trials.authors))
        counted = np.array([2 * works or np.inf, writers * (writers - 1) / 2])
        bounds = np.log10(1 + counted).clip(0.1, _LARGEST if works else _UNVALIDATED)
        return cls(views, strangers, weights, covariance, trimmed, usual, limit_weights, bounds)

    def raw_llr(self, scores: Scores) -> Doubles:
        return _design(scores, self.views, self.strangers) @ self.weights / _LN10

    def member_llr(self, scores: Scores) -> Doubles:
        """Roughly, the raw ratio against the population's own members, with whom strangers score 0."""
        return _design(scores, self.views, 0 * self.strangers) @ self.weights / _LN10

    def log10_lr(self, scores: Scores) -> Doubles:
        return self.limited(self.raw_llr(scores), scores)

    def limited(self, raw_llr: Doubles, scores: Scores) -> Doubles:
        """`same` must also hold against a shared edition, and against a shared kind of writing.

        The first hardly moves the trimmed score. The second cancels in the distance, and shows as novelty.
        """
        designs = _limit_designs(scores, self.views, self.trimmed_strangers, self.usual_squares)
        trimmed, distance = np.einsum("lpw,lw->lp", designs, self.limit_weights) / _LN10
        kind = _KIND_INTERCEPT + _KIND_DISTANCE * distance.clip(-2, 3)
        limit = np.min([trimmed + _TRIMMED_MARGIN, kind - scores.novelty, scores.ceiling], 0)
        limit = limit.clip(LEAST_LIMIT, self.bounds[1])
        return np.sign(raw_llr) * soft_minimum(np.abs(raw_llr), np.where(raw_llr > 0, limit, self.bounds[0]))

    def interval(self, scores: Scores) -> Doubles:
        """(pairs, 2): the 95% interval of the log10 ratio, from the uncertainty of the weights.

        Where a limit has scaled the ratio down, the interval is scaled with it.
        """
        design = _design(scores, self.views, self.strangers)
        reach = 1.96 * np.sqrt(((design @ self.covariance) * design).sum(1)) / _LN10
        raw_llr = self.raw_llr(scores)
        scale = np.divide(
            self.limited(raw_llr, scores), raw_llr, out=np.ones(len(scores)), where=raw_llr != 0
        )
        return (raw_llr[:, None] + np.outer(reach, [-1, 1])) * scale[:, None]

    def parts(self, scores: Scores) -> Doubles:
        """What each view adds to the raw log10 ratio, counted from the score that favours neither answer."""
        fused, contrasts = (
            self.weights[0] + self.weights[1] * _signal(scores),
            self.weights[6:] * (self.views > 0),
        )
        centred = scores.normalised - _conditions(scores) @ self.strangers
        parts = (np.outer(fused - contrasts.sum(), self.views) + contrasts) * centred / _LN10
        return parts + np.outer(self.raw_llr(scores) - parts.sum(1), self.views)


def _signal(scores: Scores) -> Doubles:
    """The log of the share of both sides that is not sampling noise; 0 for two pages."""
    return np.log(scores.tokens.clip(32) / (scores.tokens.clip(32) + _HALF_SIGNAL)).sum(1) + 1.3


def _conditioned(score: Doubles, scores: Scores) -> Doubles:
    signal = _signal(scores)
    return np.column_stack(
        [score, score * signal, np.ones(len(score)), signal, signal**2, scores.several[:, 1]]
    )


def _conditions(scores: Scores) -> Doubles:
    return np.column_stack([np.ones(len(scores)), _signal(scores), scores.several[:, 1]])


def _design(scores: Scores, views: Doubles, strangers: Doubles) -> Doubles:
    """Two outsiders share whatever a small population lacks, so the strangers' usual score is taken off."""
    centred = scores.normalised - _conditions(scores) @ strangers
    fused = centred @ views
    return np.hstack([_conditioned(fused, scores), (centred - fused[:, None]) * (views > 0)])


def _ridge(basis: Doubles, values: Doubles, penalty: float) -> Doubles:
    """Least squares. The first column is the intercept, which is not penalised."""
    penalties = np.append(1e-9, np.full(basis.shape[1] - 1, penalty)) * max(len(basis), 1)
    return np.linalg.solve(basis.T @ basis + np.diag(penalties), basis.T @ values)


def _lengths(scores: Scores) -> Doubles:
    size = np.log(scores.tokens / 400)
    return np.stack([np.ones_like(size), size, size**2, scores.several], -1)


def _limit_designs(scores: Scores, views: Doubles, strangers: Doubles, usual_squares: Doubles) -> Doubles:
    """For the trimmed score, and for the distance."""
    trimmed = scores.trimmed - _conditions(scores) @ strangers[:, 0]
    usual = np.exp(_lengths(scores) @ usual_squares).sum(1)
    shares = views[:-1] + views[-1] * (np.arange(len(VIEWS)) == 0)
    nearness = -5 * np.log((scores.distances / usual).clip(1e-3)) @ shares
    return np.stack([_conditioned(trimmed, scores), _conditioned(nearness, scores)])


def _logistic(
    design: Doubles, labels: NDArray[np.bool_], sample_weight: Doubles, mean: Doubles, precision: Doubles
) -> tuple[Doubles, Doubles]:
    """The likeliest weights under a Gaussian prior, by Newton's method, and their covariance."""
    weights = np.zeros(len(mean))
    for _ in range(30):
        chances = expit(design @ weights)
        curvature = (design.T * (sample_weight * chances * (1 - chances))) @ design + precision
        step = np.linalg.solve(
            curvature, design.T @ (sample_weight * (chances - labels)) + precision @ (weights - mean)
        )
        weights = weights - step
        if np.abs(step).max() < 1e-8:
            break
    return weights, np.linalg.inv(curvature)
