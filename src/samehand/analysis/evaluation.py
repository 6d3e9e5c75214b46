"""Measure one system's answers on labelled pairs."""

from dataclasses import dataclass, field

import numpy as np

from samehand.analysis.plans import Splits
from samehand.analysis.slices import Groups, Slice, measure_slices
from samehand.array_types import Doubles, Integers
from samehand.metrics import (
    Interval,
    auc,
    bootstrap_all,
    cllr,
    eer,
    f1,
    macro_f1,
    min_cllr,
    pan_measures,
    precision,
    prediction_interval,
    recall,
)
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import probability

CLASSES = ("different", "same")
_MOST_IMPORTANCES = 20


@dataclass(frozen=True)
class FoldScores:
    """A system's answers for the test rows of one split."""

    log10_lr: Doubles
    probabilities: Doubles
    decisions: Integers
    importances: dict[str, float] = field(default_factory=dict)
    losses: dict[str, list[float]] = field(default_factory=dict)


@dataclass(frozen=True)
class HeldOutScores:
    """One row for each time that a pair was scored."""

    rows: Integers  # which of the good rows
    repeats: Integers
    labels: Integers
    log10_lr: Doubles
    probabilities: Doubles
    decisions: Integers

    @classmethod
    def of(cls, splitting: Splits, labels: Integers, parts: list[FoldScores]) -> HeldOutScores:
        tests = [(repeat, test) for repeat, splits in enumerate(splitting.repeats) for _, test in splits]
        rows = np.concatenate([test for _, test in tests])
        repeats = np.concatenate([np.full(len(test), repeat) for repeat, test in tests])
        order = np.lexsort((rows, repeats))
        columns = zip(*((part.log10_lr, part.probabilities, part.decisions) for part in parts), strict=True)
        answers = (np.concatenate(column)[order] for column in columns)
        return cls(rows[order], repeats[order], labels[rows[order]], *answers)


@dataclass(frozen=True)
class ClassResult:
    pairs: int
    precision: Interval
    recall: Interval
    f1: Interval
    right_verdicts: float  # the share of these pairs with a decisive ratio on the right side
    wrong_verdicts: float


@dataclass(frozen=True)
class Evaluation:
    model: str
    pairs: int
    folds: int | None
    method: str  # how it was fitted, or "" if it was scored as it is
    authors_apart: bool
    macro_f1: Interval
    auc: Interval
    eer: Interval
    cllr: Interval
    min_cllr: Interval
    pan: dict[str, Interval]  # from probabilities at a prior of 0.5, as `predict` writes PAN's answers
    classes: dict[str, ClassResult]
    confusion: list[list[int]]  # [label][decision], over all shuffles
    shuffles: dict[str, Interval]  # the mean over shuffles, and where one more would fall
    slices: dict[str, list[Slice]]
    importances: dict[str, float]  # the largest, averaged over the fits
    losses: dict[str, list[float]]  # of the first fit
    seconds: float
    warnings: list[str]


def evaluate_scores(
    name: str,
    splitting: Splits,
    answers: HeldOutScores,
    parts: list[FoldScores],
    slices: dict[str, Groups],
    seconds: float,
    warnings: list[str],
) -> Evaluation:
    labels, ratios, decisions = answers.labels, answers.log10_lr, answers.decisions
    found = bootstrap_all(_measures, labels, ratios, decisions, pairs=answers.rows)
    classes = {}
    for label, class_name in enumerate(CLASSES):
        towards = ratios[labels == label] * (2 * label - 1)
        classes[class_name] = ClassResult(
            len(set(answers.rows[labels == label])),
            found[f"{class_name} precision"],
            found[f"{class_name} recall"],
            found[f"{class_name} f1"],
            float((towards >= DECISIVE).mean()),
            float((towards <= -DECISIVE).mean()),
        )
    shuffles = [answers.repeats == repeat for repeat in range(len(splitting.repeats))]
    return Evaluation(
        model=name,
        pairs=len(set(answers.rows)),
        folds=splitting.folds,
        method=splitting.method,
        authors_apart=splitting.authors_apart,
        macro_f1=found["macro_f1"],
        auc=found["auc"],
        eer=found["eer"],
        cllr=found["cllr"],
        min_cllr=found["min_cllr"],
        pan={key.removeprefix("pan "): value for key, value in found.items() if key.startswith("pan ")},
        classes=classes,
        confusion=np.bincount(2 * labels + decisions, minlength=4).reshape(2, 2).tolist(),
        shuffles={
            measure.__name__: prediction_interval(
                [measure(labels[in_shuffle], column[in_shuffle]) for in_shuffle in shuffles]
            )
            for measure, column in ((macro_f1, decisions), (auc, ratios))
            if len(shuffles) > 1
        },
        slices={
            by: measure_slices(slice_groups, answers.rows, labels, ratios, decisions)
            for by, slice_groups in slices.items()
        },
        importances=_largest([part.importances for part in parts]),
        losses=parts[0].losses,
        seconds=seconds,
        warnings=warnings,
    )


def _measures(labels: Integers, log10_lr: Doubles, decisions: Integers) -> dict[str, float]:
    found = {measure.__name__: measure(labels, log10_lr) for measure in (auc, eer, cllr, min_cllr)}
    found["macro_f1"] = macro_f1(labels, decisions)
    found |= {
        f"pan {name}": value for name, value in pan_measures(labels, probability(log10_lr, 0.5)).items()
    }
    for label, class_name in enumerate(CLASSES):
        found |= {
            f"{class_name} {one.__name__}": one(labels, decisions, label) for one in (precision, recall, f1)
        }
    return found


def _largest(fits: list[dict[str, float]]) -> dict[str, float]:
    means = {name: sum(fit.get(name, 0) for fit in fits) / len(fits) for fit in fits for name in fit}
    return dict(sorted(means.items(), key=lambda item: -abs(item[1]))[:_MOST_IMPORTANCES])
