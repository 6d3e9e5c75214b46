"""From a feature extractor to whole models. What the texts are too few to fit is the shipped model's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.identification import ENGLISH
from samehand.progress import Progress
from samehand.training.calibrating.fitting import LEAST_POPULATIONS, calibrate, reference_writers
from samehand.training.calibrating.other_languages import fit_word_lists, list_sample
from samehand.training.calibrating.score_sets import OTHER_LANGUAGES
from samehand.training.calibrating.trials import Kind, Labelled, Sample, draw_trials
from samehand.training.settings import Settings
from samehand.training.tasks import fit_tasks
from samehand.verifier.authors import CHARACTERS, Text
from samehand.verifier.calibration import Calibration, Regression, by_length
from samehand.verifier.model import Model
from samehand.verifier.pairs import characters, pair_features
from samehand.verifier.storage import load_model


def assemble(
    extractor: FeatureExtractor, texts: Sequence[Text], settings: Settings, progress: Progress
) -> list[Model]:
    """The model without a transformer; and then, if the extractor has one, the model with it."""
    extractor = replace(extractor, word_lists=None)
    quick = extractor.without_transformers
    english = [text for text in texts if text.language == ENGLISH] or texts
    trials = list(draw_trials(english, quick, settings.calibration_pairs, settings.seed))
    if not trials:
        raise SamehandError(
            "The authors kept for the calibration give no pair of strangers of one genre.\n"
            "Add authors with several works, or raise calibration_share."
        )
    limits = None if _is_varied(trials) else load_model().calibration.limits
    sample = Sample.of(trials, quick, progress)
    native = ~sample.pairs.is_foreign
    calibration = calibrate(sample[native] if native.mean() > 0.5 else sample, settings, limits, progress)
    calibration = replace(calibration, writers=reference_writers(english, quick))
    lists, languages = load_model().extractor.word_lists, load_model().languages
    if others := list_sample(texts, trials, quick, settings, progress):
        lists, languages = (
            fit_word_lists(texts),
            calibrate(others, settings, None, progress, OTHER_LANGUAGES),
        )
    model = Model(replace(quick, word_lists=lists), calibration, languages, "")
    model = replace(model, tasks=fit_tasks(texts, model, progress) or load_model().tasks)
    if not (extractor.second or extractor.cross_encoder):
        return [model]
    rescaled = _rescaled(calibration, trials, quick, extractor, settings, progress)
    return [model, replace(model, extractor=replace(extractor, word_lists=lists), calibration=rescaled)]


def _rescaled(
    calibration: Calibration,
    trials: Sequence[Labelled],
    quick: FeatureExtractor,
    thorough: FeatureExtractor,
    settings: Settings,
    progress: Progress,
) -> Calibration:
    """The same calibration for other scores, by matching their means and spreads at each length.

    A transformer is too slow for all the trials. The limits need no change: it has no part in the distances.
    """
    pairs = [one.trial.pair for one in trials if one.kind == Kind.ORDINARY]
    sizes = np.array(list(map(characters, pairs)))
    # Short pairs cost little, so they are likelier to be drawn.
    order = np.argsort(np.random.default_rng(settings.seed).random(len(pairs)) * np.sqrt(sizes))
    chosen = [
        pairs[at]
        for at in order[
            : np.searchsorted(np.cumsum(sizes[order]), settings.calibration_sample * CHARACTERS) + 1
        ]
    ]

    def moments(extractor: FeatureExtractor) -> tuple[Doubles, Doubles]:
        found = pair_features(chosen, extractor, progress=progress, topic=False)
        rows = by_length(found.length) + 1e-6
        rows /= rows.sum(0)
        means = rows.T @ found.scores
        return means, np.sqrt(np.maximum(rows.T @ found.scores**2 - means**2, 1e-12))

    (means, spreads), (new_means, new_spreads), old = (
        moments(quick),
        moments(thorough),
        calibration.regression,
    )
    scale = new_spreads / spreads
    return replace(
        calibration,
        regression=Regression(old.weights / scale, new_means + (old.centres - means) * scale, old.offsets),
    )


def _is_varied(trials: Sequence[Labelled]) -> bool:
    return len({one.population for one in trials}) >= LEAST_POPULATIONS
