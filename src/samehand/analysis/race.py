"""Run systems on the same splits of the same pairs, and test whether they differ."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from samehand.analysis.evaluation import Evaluation, HeldOutScores, evaluate_scores
from samehand.analysis.plans import DEFAULT_FOLDS, Plan, make_splits
from samehand.analysis.slices import groups
from samehand.analysis.systems import System, VerifierSystem, usable_pairs
from samehand.files import Collection, Pairs
from samehand.metrics import PairedDifference, auc, macro_f1, paired_test
from samehand.progress import Progress, silent
from samehand.recipes.catalogue import VERIFIER

_ALL_AGAINST_ALL = 4  # with more systems, each is tested against the best only


@dataclass(frozen=True)
class PairedResult:
    first: str
    second: str
    macro_f1: PairedDifference
    auc: PairedDifference


@dataclass(frozen=True)
class Race:
    systems: list[Evaluation]  # best macro F1 first
    comparisons: list[PairedResult]
    answers: list[HeldOutScores] = field(repr=False)


def race(
    systems: Sequence[System],
    pairs: Pairs,
    plan: Plan | None = None,
    *,
    train: Pairs | Collection | None = None,
    reference: Collection | None = None,
    by: Sequence[str] = (),
    progress: Progress = silent,
) -> Race:
    """Each system is fitted to `train`, if given, and then as the plan says, threshold and all.

    If one would be left untrained, all are fitted in five folds.
    """
    plan, (sides, labels), slices = plan or Plan(), usable_pairs(pairs), groups(pairs, by)
    unplanned = plan.folds is None and plan.holdout is None and plan.repeats == 1
    if unplanned and train is None and reference is None and not all(system.is_trained for system in systems):
        plan = replace(plan, folds=DEFAULT_FOLDS)
    splitting, results = make_splits(pairs, labels, plan), []
    splits = [split for repeat in splitting.repeats for split in repeat]
    for system in systems:
        start, parts = time.perf_counter(), []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            system = system if train is None else system.trained(train, progress)
            system = system if reference is None else system.with_reference(reference, progress)
            score = system.scoring(sides, labels, progress)
            for split in splits:
                parts.append(score(*split))
                progress(f"Evaluating {system.name}", len(parts), len(splits))
        seconds, answers = time.perf_counter() - start, HeldOutScores.of(splitting, labels, parts)
        notes = [str(one.message) for one in caught if issubclass(one.category, UserWarning)]
        if len(set(answers.decisions)) == 1:
            notes = [f"{system.name}: it predicts one class, {answers.decisions[0]}, for every pair.", *notes]
        notes = list(dict.fromkeys(notes))
        is_ours = len(systems) > 1 and isinstance(system, VerifierSystem)
        name = f"{VERIFIER} ({system.name})" if is_ours else system.name
        results.append((evaluate_scores(name, splitting, answers, parts, slices, seconds, notes), answers))

    results.sort(key=lambda result: -result[0].macro_f1.value)
    matches = list(combinations(results, 2))
    comparisons = [
        PairedResult(
            first.model,
            second.model,
            paired_test(macro_f1, ours.labels, ours.decisions, theirs.decisions, pairs=ours.rows),
            paired_test(auc, ours.labels, ours.log10_lr, theirs.log10_lr, pairs=ours.rows),
        )
        for (first, ours), (second, theirs) in matches[
            : None if len(results) <= _ALL_AGAINST_ALL else len(results) - 1
        ]
    ]
    return Race([result for result, _ in results], comparisons, [answers for _, answers in results])
