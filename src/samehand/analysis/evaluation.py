"""Measure a model on labelled pairs, as it is or fitted in folds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from samehand.errors import SamehandError
from samehand.files import Pairs
from samehand.metrics import Interval, auc, bootstrap, cllr, macro_f1, precision, recall
from samehand.progress import Progress, silent
from samehand.verifier.calibration import Doubles
from samehand.verifier.measurements import measure
from samehand.verifier.model import DECISIVE, Model, check_classes

_CLASSES = ("different", "same")


@dataclass(frozen=True)
class ClassResult:
    pairs: int
    precision: Interval
    recall: Interval
    right_verdicts: float  # the share of these pairs with a decisive ratio on the right side
    wrong_verdicts: float


@dataclass(frozen=True)
class Evaluation:
    model: str
    pairs: int
    folds: int | None
    macro_f1: Interval
    auc: Interval
    cllr: Interval
    classes: dict[str, ClassResult]

    @classmethod
    def of(
        cls,
        model: str,
        labels: NDArray[np.int64],
        log10_lr: Doubles,
        decisions: NDArray[np.int64],
        folds: int | None = None,
    ) -> Evaluation:
        classes = {}
        for label, name in enumerate(_CLASSES):
            towards = log10_lr[labels == label] * (2 * label - 1)
            classes[name] = ClassResult(
                len(towards),
                bootstrap(partial(precision, label=label), labels, decisions),
                bootstrap(partial(recall, label=label), labels, decisions),
                float((towards >= DECISIVE).mean()),
                float((towards <= -DECISIVE).mean()),
            )
        f1 = bootstrap(macro_f1, labels, decisions)
        return cls(
            model,
            len(labels),
            folds,
            f1,
            bootstrap(auc, labels, log10_lr),
            bootstrap(cllr, labels, log10_lr),
            classes,
        )

    def __str__(self) -> str:
        how = f", fitted in {self.folds} folds" if self.folds else ""
        lines = [
            f"{self.pairs:,} pairs; model: {self.model}{how}. Brackets hold 95% intervals.",
            "",
            f"Macro F1  {self.macro_f1}",
            f"AUC       {self.auc}",
            f"Cllr      {self.cllr}",
            "",
            f"{'Class':<10}{'Pairs':>8}  {'Precision':<24}{'Recall':<24}Verdict right, wrong",
        ]
        lines += [
            f"{name:<10}{own.pairs:>8,}  {own.precision!s:<24}{own.recall!s:<24}"
            f"{own.right_verdicts:.1%}, {own.wrong_verdicts:.1%}"
            for name, own in self.classes.items()
        ]
        return "\n".join(lines)


def evaluate(
    model: Model,
    pairs: Pairs,
    *,
    folds: int | None = None,
    topic: bool = True,
    ignore: Sequence[str] = (),
    progress: Progress = silent,
) -> Evaluation:
    """With `folds`, each pair is scored by the model as fitted, threshold and all, to the other folds."""
    rows, sides = pairs.good_rows, pairs.sides
    labels = check_classes(np.array(pairs.labels)[rows], pairs.name)
    smaller = np.bincount(labels).min()
    if folds is not None and not 2 <= folds <= smaller:
        raise SamehandError(
            f"{pairs.name}: {folds} folds cannot be made when the smaller class has {smaller} pairs.\n"
            "Ask for at least 2 folds, and no more than that class has pairs."
        )
    measured = measure([sides[row] for row in rows], model.profiler, ignore, progress)
    log10_lr = model.calibration.weigh(measured).log10_lr
    decisions = model.decide(log10_lr)
    if folds:
        from sklearn.model_selection import StratifiedKFold

        for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(labels, labels):
            fitted = model.adapted(measured[train], labels[train], topic=topic)
            log10_lr[test] = fitted.calibration.weigh(measured[test]).log10_lr
            decisions[test] = fitted.decide(log10_lr[test])
    return Evaluation.of(model.name, labels, log10_lr, decisions, folds)
