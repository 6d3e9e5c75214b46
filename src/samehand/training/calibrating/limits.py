"""Fit the limits that the distance sets on a ratio, so that wrong verdicts are rare in every group.

This is Neyman-Pearson classification with one constraint for each group (Rigollet and Tong, 2011). A group
is a population at one range of lengths, or one change to the texts. Within the constraints, the fit lowers
Cllr and raises the share of right verdicts.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from samehand.features.extractor import SCORES
from samehand.features.variation import SEVERAL_TEXTS
from samehand.training.calibrating.score_sets import ENGLISH_SET, ScoreSet
from samehand.training.calibrating.trials import Kind, Sample
from samehand.verifier.calibration import (
    DECISIVE,
    LEAST_LIMIT,
    LENGTHS,
    LIMIT_SHARPNESS,
    Limits,
    Regression,
    by_length,
    soft_minimum,
)
from samehand.verifier.pairs import score_columns

# Wrong verdicts past which a group is penalised: `same`, then `different`. Chosen on the benchmarks.
# New books get a wrong `different` more often than these trials show, so that is held lower.
_ALLOWED = {Kind.ORDINARY: (0.03, 0.01), Kind.CLOSE: (0.08, 0.04), Kind.PERTURBED: (0.035, 0.0)}
_ALLOWED_SEVERAL = 0.0  # wrong `different` against several known texts, which may all be from one work
_ALLOWED_ALONE = 0.025  # more wrong `same`, if the regression were fooled by every pair
_ALLOWED_CLLR = 0.95
_PENALTY, _CLLR_PENALTY, _REWARD = 40.0, 20.0, 4.0

_RANGES = (200, 600, 1600)  # of lengths, between groups
_FULL_GROUP = 600  # trials, past which a group weighs no more
_SHORT = int(np.searchsorted(LENGTHS, 200))  # at these lengths a distance is mostly noise, and sets no limit
_STEPS = 300


def fit_limits(
    sample: Sample, regression: Regression, limits: Limits | None, chosen: ScoreSet = ENGLISH_SET
) -> tuple[Regression, Limits]:
    """The regression on the scale that the constraints allow, and the limits, unless they are given."""
    pairs, names = sample.pairs, list(dict.fromkeys((*chosen.for_different, *chosen.for_same)))
    columns = score_columns(*names)
    centre, spread = pairs.scores[:, columns].mean(0), pairs.scores[:, columns].std(0) + 1e-6
    distances = _tensor(np.column_stack([(pairs.scores[:, columns] - centre) / spread, np.ones(len(pairs))]))
    rows, raw = _tensor(by_length(pairs.length)), _tensor(regression.parts(pairs).sum(1))
    several = _tensor(pairs.scores[:, list(SCORES).index(SEVERAL_TEXTS)])
    given = None
    if limits:
        given = _tensor(np.column_stack([side.parts(pairs).sum(1) for side in vars(limits).values()]))

    used = _tensor(
        [[name in side for name in names] + [True] for side in (chosen.for_same, chosen.for_different)]
    )
    used = used[:, None].repeat(1, len(LENGTHS), 1)
    used[:, :_SHORT, :-1] = 0
    # Nearness may only ever support `same`.
    signed = torch.tensor(
        [[[name.endswith("nearness") and "pooled" not in name for name in names] + [False]]]
    )
    signed = signed & torch.tensor([True, False])[:, None, None]
    free = (0.2 * signed + torch.eye(len(names) + 1)[-1]).repeat(1, len(LENGTHS), 1).requires_grad_()
    scale = torch.zeros(
        3, len(LENGTHS), requires_grad=True
    )  # a log gain, an offset, and one for several texts

    def weights() -> Tensor:
        table = torch.where(signed, free**2, free) * used
        # Only books give long trials, and they are no guide to close-knit writers: length earns no more room.
        return torch.stack([torch.cat([table[0, :-1], table[0, -2:-1]]), table[1]])

    loss = _Loss(sample, chosen.more_allowed)
    optimiser = torch.optim.LBFGS(
        [free, scale], max_iter=_STEPS, line_search_fn="strong_wolfe", history_size=30
    )

    def step() -> Tensor:
        table, (gain, offset, for_several) = weights(), scale @ rows.T
        support = ((distances @ table.flatten(0, 1).T).view(len(rows), 2, -1) * rows[:, None]).sum(2)
        limit = LEAST_LIMIT + softplus(support if given is None else given, LIMIT_SHARPNESS)
        claim = raw * gain.exp() + offset + for_several * several
        ratios = claim.sign() * soft_minimum(claim.abs(), torch.where(claim > 0, *limit.T))
        total = loss(ratios, limit[:, 0]) + sum(_roughness(part) for part in (table, scale))
        optimiser.zero_grad()
        torch.autograd.backward(total)
        return total

    optimiser.step(step)  # type: ignore[no-untyped-call]
    (gain, offset, for_several), table = scale.detach().double().numpy(), weights().detach().double().numpy()

    def side(fitted: np.ndarray) -> Regression:
        found, centres = np.zeros((2, len(LENGTHS), len(SCORES)))
        found[:, columns], centres[:, columns] = fitted[:, :-1] / spread, centre
        return Regression(found, centres, fitted[:, -1])

    at = list(SCORES).index(SEVERAL_TEXTS)
    scaled = regression.weights * np.exp(gain)[:, None]
    scaled[:, at] += for_several
    offsets = regression.offsets * np.exp(gain) + offset + for_several * regression.centres[:, at]
    return Regression(scaled, regression.centres, offsets), limits or Limits(*map(side, table))


class _Loss:
    def __init__(self, sample: Sample, more_allowed: tuple[float, float]) -> None:
        ranges = np.searchsorted(_RANGES, sample.pairs.length)
        changed = sample.kinds >= Kind.PERTURBED
        populations = np.unique(sample.populations, return_inverse=True)[1]
        # Long works vary most, and a change to them is not hidden among changes to short posts.
        keys = np.where(
            changed,
            [sample.kinds, np.minimum(ranges, 2), _long_works(sample)[populations], 0 * ranges],
            [sample.kinds, ranges, populations, sample.pairs.has_several_texts],
        )
        keys, groups = np.unique(keys, axis=1, return_inverse=True)
        self._cells, self._signs = torch.tensor(2 * groups + sample.same), _tensor(2.0 * sample.same - 1)
        counts = np.bincount(self._cells, minlength=2 * keys.shape[1])
        sizes = np.minimum(2 * counts.reshape(-1, 2).min(1), _FULL_GROUP)
        self._long = _tensor(keys[1] > 0)  # to reward verdicts on short texts would only inflate their ratios
        self._counts, self._weights = _tensor(np.maximum(counts, 1)), _tensor(sizes / sizes.sum())
        self._allowed = _tensor([_ALLOWED[Kind(min(kind, Kind.PERTURBED))] for kind in keys[0]])
        self._allowed[(keys[0] < Kind.PERTURBED) & (keys[3] > 0), 1] = _ALLOWED_SEVERAL
        self._allowed += _tensor(more_allowed)

    def __call__(self, ratios: Tensor, alone: Tensor) -> Tensor:
        """`alone` is the limit on `same`: the ratio of a pair that the regression is sure of."""
        towards = self._signs * ratios
        cllr, cllr_alone = (
            self._means(softplus(-np.log(10) * r) / np.log(2)).mean(1) for r in (towards, self._signs * alone)
        )
        excess = torch.column_stack(
            [
                self._reaching(-towards) - self._allowed,
                self._reaching(alone)[:, 0] - self._allowed[:, 0] - _ALLOWED_ALONE,
            ]
        )
        right = self._reaching(towards, 0.1).mean(1)
        return self._weights @ (
            cllr
            + cllr_alone
            + _CLLR_PENALTY * (cllr - _ALLOWED_CLLR).relu()
            + _PENALTY * softplus(excess, 400).sum(1)
            - _REWARD * right * self._long
        )

    def _reaching(self, ratios: Tensor, width: float = 0.05) -> Tensor:
        """The share that reach a verdict, smoothed so that it has a gradient."""
        return self._means(torch.sigmoid((ratios - DECISIVE) / width))

    def _means(self, values: Tensor) -> Tensor:
        """(groups, 2): over strangers, and over one author's pairs."""
        return (torch.zeros(len(self._counts)).index_add(0, self._cells, values) / self._counts).view(-1, 2)


def _long_works(sample: Sample) -> np.ndarray:
    """For each population, whether its authors can fill the longest trials."""
    longest = sample.pairs.length > _RANGES[-1]
    populations = np.unique(sample.populations, return_inverse=True)[1]
    return np.bincount(populations, longest) > 0.15 * np.bincount(populations)


def _roughness(table: Tensor) -> Tensor:
    """Keeps each coefficient small, and near a line over the lengths."""
    return 3e-3 * (table.diff(n=2, dim=1) ** 2).sum() + 2e-4 * (table**2).sum()


def _tensor(values: np.ndarray | Sequence[object]) -> Tensor:
    return torch.tensor(np.asarray(values), dtype=torch.float32)
