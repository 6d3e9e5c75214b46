"""Run systems on the same splits of the same pairs, and test whether they differ."""

import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from samehand.analysis.evaluation import Evaluation, FoldScores, HeldOutScores, evaluate_scores
from samehand.analysis.plans import DEFAULT_FOLDS, Plan, make_splits
from samehand.analysis.slices import groups
from samehand.analysis.systems import System, fitted_copy
from samehand.array_types import Integers
from samehand.files import Collection, Pairs
from samehand.metrics import PairedDifference, auc, macro_f1, paired_test
from samehand.progress import Progress, silent, watching
from samehand.recipes.catalogue import VERIFIER
from samehand.verifier.base_estimator import BaseVerifier
from samehand.verifier.calibration import CHANNELS
from samehand.verifier.fitting import adapt_model
from samehand.verifier.model import check_classes
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.population.model import reference_use, use_notes, weighed_batches

if TYPE_CHECKING:
    from samehand.recipes.recipe import Recipe

# Given the rows to fit to, if any, and the rows to score.
FoldScorer = Callable[[Integers | None, Integers], FoldScores]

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
    plan, labels = plan or Plan(), check_classes(np.array(pairs.labels)[pairs.good_rows], pairs.name)
    slices = groups(pairs, by)
    unplanned = plan.folds is None and plan.holdout is None and plan.repeats == 1
    if unplanned and train is None and reference is None and not all(system.is_fitted for system in systems):
        plan = replace(plan, folds=DEFAULT_FOLDS)
    splitting, results = make_splits(pairs, labels, plan), []
    splits = [split for repeat in splitting.repeats for split in repeat]
    for system in systems:
        start, parts = time.perf_counter(), []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            system = fitted_copy(system, train, reference, progress)
            if isinstance(system, BaseVerifier):
                score = _verifier_folds(system, pairs, labels, progress)
            else:
                score = _recipe_folds(system, pairs, reference if train is None else train, progress)
            for split in splits:
                parts.append(score(*split))
                progress(f"Evaluating {system.display_name}", len(parts), len(splits))
        seconds, answers = time.perf_counter() - start, HeldOutScores.of(splitting, labels, parts)
        notes = [str(one.message) for one in caught if issubclass(one.category, UserWarning)]
        if len(set(answers.decisions)) == 1:
            notes = [
                f"{system.display_name}: it predicts one class, {answers.decisions[0]}, for every pair.",
                *notes,
            ]
        notes = list(dict.fromkeys(notes))
        is_ours = len(systems) > 1 and isinstance(system, BaseVerifier)
        name = f"{VERIFIER} ({system.display_name})" if is_ours else system.display_name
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


def _verifier_folds(verifier: BaseVerifier, pairs: Pairs, labels: Integers, progress: Progress) -> FoldScorer:
    """The features do not depend on the labels, so they are computed once for all the folds."""
    start, sides = verifier.current_model, pairs.sides
    usable = [sides[row] for row in pairs.good_rows]
    parts = list(weighed_batches(start, usable, verifier.ignore, progress, topic=True))
    features = PairFeatures.join([part.pairs for part in parts])
    for note in use_notes(reference_use(parts)):
        warnings.warn(note, stacklevel=2)

    def score(train: Integers | None, test: Integers) -> FoldScores:
        model = start
        if train is not None:
            model = adapt_model(
                model, features[train], labels[train], topic=verifier.topic, sample_weight=verifier.C
            )
        channels = np.concatenate([part.by(model).parts for part in parts])[test]
        ratios, sizes = channels.sum(1), channels.std(0) * np.log(10)
        importances = dict(zip(CHANNELS, sizes.tolist(), strict=True))
        return FoldScores(ratios, model.probability(ratios), model.decide(ratios), importances)

    return score


def _recipe_folds(
    recipe: Recipe, pairs: Pairs, trained_on: Pairs | Collection | None, progress: Progress
) -> FoldScorer:
    """A recipe cannot go on from an earlier fit, so each fold adds its pairs to what it was `trained_on`."""
    from samehand.recipes.recipe import training_pairs  # it loads scikit-learn

    samples, labels = training_pairs(pairs)

    def score(train: Integers | None, test: Integers) -> FoldScores:
        fitted = recipe
        with watching(progress):
            if train is not None:
                X, y = ([], []) if trained_on is None else training_pairs(trained_on)
                fitted = recipe.checked().fit(
                    X + [samples[at] for at in train], y + [labels[at] for at in train]
                )
            ratios = fitted.log10_lr([samples[at] for at in test])
        answers = ratios, fitted.probability(ratios), fitted.decide(ratios)
        return FoldScores(*answers, fitted.importances(), fitted.losses())

    return score
