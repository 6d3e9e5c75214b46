"""How often a population's ratios err on its own authors, in cases of one shape."""

from dataclasses import replace

import numpy as np

from samehand.array_types import Doubles
from samehand.verifier.error_rates import Validation, error_rates
from samehand.verifier.population.calibration import PopulationCalibration
from samehand.verifier.population.fitted import FittedPopulation
from samehand.verifier.population.trials import CaseSize, PopulationTrials
from samehand.verifier.records import TrialRecord

NAME = "the reference authors"


def validate(
    population: FittedPopulation, shape: CaseSize, length: float, log10_lr: float
) -> Validation | None:
    """None if the authors have too few texts of about this length."""
    trials = PopulationTrials.draw(
        population.background,
        population.folds,
        population.novelty,
        population.chunks,
        np.random.default_rng(1),
        shape,
        population.longest,
    )
    several = trials.scores.several[:, 1] > 0
    record = TrialRecord(
        log10_lr=_held_out(population, trials).astype(np.float32),
        lengths=(2 / (1 / trials.words.clip(1)).sum(1)).astype(np.float32),
        same=trials.same,
        several_texts=several,
        populations=np.zeros(len(trials), np.uint16),
        names=np.frombuffer(NAME.encode(), np.uint8),
        authors=np.array([len(np.unique(trials.authors))]),
    )
    # Authors of two works each can give only one known text.
    has_several = shape.known_texts > 1 and bool(several.mean() > 0.25)
    found = error_rates(record, length, has_several, log10_lr)
    if found and shape.known_texts > 1 and not has_several:
        return replace(
            found, summary=f"{found.summary} Those authors have too few texts for tests with several."
        )
    return found


def _held_out(population: FittedPopulation, trials: PopulationTrials) -> Doubles:
    """Each trial's ratio, by a calibration that met none of its fold's authors."""
    held, fitted, ratios = population.folds.held, population.trials, np.zeros(len(trials))
    for fold in np.unique(trials.folds):
        others = fitted[~held[fold, fitted.authors].any(1)]
        calibration = PopulationCalibration.fit(others, population.background.used)
        calibration = replace(calibration, bounds=population.calibration.bounds)
        ratios[trials.folds == fold] = calibration.log10_lr(trials.scores[trials.folds == fold])
    return ratios
