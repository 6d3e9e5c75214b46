"""Run every analysis on a table of pairs."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from samehand.analysis.evaluation import Evaluation, HeldOutScores
from samehand.analysis.plans import DEFAULT_FOLDS, Plan
from samehand.analysis.race import race
from samehand.analysis.report.error_analysis import ErrorGroup, group_errors
from samehand.analysis.report.leaks import Leaks, find_leaks
from samehand.analysis.report.sample import ReportData, Variable
from samehand.analysis.report.similarity import Similarity, measure_similarity
from samehand.analysis.slices import LENGTH
from samehand.analysis.systems import System, choose_systems, fitted_copy, require_fitted
from samehand.array_types import Array
from samehand.files import Collection, Pairs
from samehand.metrics import roc
from samehand.metrics.curves import Bin, reliability, tippett
from samehand.metrics.effect_sizes import Summary
from samehand.progress import Progress, silent, watching
from samehand.recipes.factory import make_recipe

_ENOUGH_TO_FIT = 25  # pairs in the smaller class
_BASELINE, _BASELINE_PAIRS = "tfidf-network", 5000


@dataclass(frozen=True)
class Results:
    evaluation: Evaluation
    roc: tuple[Array, Array] = field(repr=False)
    tippett: tuple[Array, Array, Array] = field(repr=False)
    reliability: list[Bin]
    calibration_error: float  # the mean gap between stated and observed, over the bins' pairs
    losses_of: str  # the system itself if it is a network, or else a baseline that is one
    losses: dict[str, list[float]]
    errors: list[ErrorGroup]


@dataclass(frozen=True)
class Report:
    """Every array has an entry for each of `ids`, or for each of their passages."""

    name: str
    rows: int
    bad_rows: list[str]
    ids: list[str] = field(repr=False)
    labels: Array | None = field(repr=False)
    passage_length: Summary
    lengths: list[Variable]  # in characters: first, second, mean, difference
    leaks: Leaks
    signal: Similarity
    system: str
    probabilities: Array = field(repr=False)
    log10_lr: Array = field(repr=False)
    decisions: Array = field(repr=False)
    results: Results | None  # needs labels of both kinds

    def to_dict(self) -> dict[str, Any]:
        """Plain values that JSON can hold."""
        return {"format": 1, **_plain(asdict(self))}


def build_report(
    pairs: Pairs,
    system: System | None = None,
    *,
    train: Pairs | Collection | None = None,
    folds: int | None = None,
    authors_apart: bool = True,
    by: tuple[str, ...] = (),
    encoder: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Given no system, `train` or `folds`, the verifier is fitted in five folds if there are labels enough.

    With `folds` of 0 it is scored as it is.
    """
    sample = ReportData.of(pairs)
    labels = sample.both_classes
    if labels is not None and system is None and train is None and folds is None:
        folds = DEFAULT_FOLDS if np.bincount(labels).min() >= _ENOUGH_TO_FIT else None
    system = system or choose_systems()[0]
    if labels is None:
        system = fitted_copy(system, train, progress=progress)
        require_fitted(system)
        with watching(progress):
            log10_lr = system.log10_lr(pairs)[pairs.good_rows]
        name, predicted = (
            system.display_name,
            (system.probability(log10_lr), log10_lr, system.decide(log10_lr)),
        )
    else:
        plan = Plan(folds or None, authors_apart=authors_apart)
        run = race([system], pairs, plan, train=train, by=[LENGTH, *by], progress=progress)
        answers = run.answers[0]
        name, predicted = run.systems[0].model, (answers.probabilities, answers.log10_lr, answers.decisions)

    sizes = np.array([[len(text) for text in pair] for pair in sample.pairs])
    lengths = [
        sample.variable("First passage", sizes[:, 0]),
        sample.variable("Second passage", sizes[:, 1]),
        sample.variable("Mean length", sizes.mean(1)),
        sample.variable("Length difference", np.ptp(sizes, axis=1)),
    ]
    progress("Analysing", 0, 3)
    leaks = find_leaks(sample, lengths, train if isinstance(train, Pairs) else None)
    progress("Analysing", 1, 3)
    with watching(progress):
        signal = measure_similarity(sample, encoder)
    progress("Analysing", 2, 3)
    results = None if labels is None else _results(sample, run.systems[0], answers, signal, leaks)
    progress("Analysing", 3, 3)
    data = pairs.name, len(pairs), list(pairs.bad_rows.values()), sample.ids, sample.labels
    return Report(*data, Summary.of(sizes.ravel()), lengths, leaks, signal, name, *predicted, results)


def _results(
    sample: ReportData, evaluation: Evaluation, answers: HeldOutScores, signal: Similarity, leaks: Leaks
) -> Results:
    labels, bins = answers.labels, reliability(answers.labels, answers.probabilities)
    owner, losses = evaluation.model, evaluation.losses
    if not losses and np.bincount(labels).min() >= _ENOUGH_TO_FIT and signal.semantic.cosine.values.any():
        rows = np.random.default_rng(0).permutation(len(labels))[:_BASELINE_PAIRS]
        network = make_recipe(_BASELINE).scorer().fit([sample.pairs[row] for row in rows], labels[rows])
        owner, losses = _BASELINE, network.losses_
    return Results(
        evaluation,
        roc(labels, answers.log10_lr),
        tippett(labels, answers.log10_lr),
        bins,
        sum(one.pairs * abs(one.stated - one.observed.value) for one in bins) / len(labels),
        owner,
        losses,
        group_errors(sample, answers, signal, leaks),
    )


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
