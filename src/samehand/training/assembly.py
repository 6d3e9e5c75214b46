"""From a feature extractor to whole models. What the texts are too few to fit is the shipped model's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.errors import SamehandError
from samehand.features import frequent_words
from samehand.features.extractor import SCORES, FeatureExtractor
from samehand.features.frequent_words import WordLists
from samehand.features.languages import ENGLISH, language_name
from samehand.progress import Progress
from samehand.training.calibration import LEAST_POPULATIONS, calibrate, reference_writers
from samehand.training.calibration_trials import Kind, Labelled, Sample, draw_trials
from samehand.training.settings import Settings
from samehand.training.tasks import fit_tasks
from samehand.training.word_lists import fit_word_lists
from samehand.verifier.authors import CHARACTERS, Text, with_several_works
from samehand.verifier.calibration import Calibration, Doubles, Regression, by_length
from samehand.verifier.model import Model
from samehand.verifier.pairs import characters, pair_features
from samehand.verifier.storage import load_model

_FOREIGN_TOLERANCE = 0.3  # these trials have no close strangers, and hardly any writing but literature
_UNLISTED_SHARE = 0.15
_FOREIGN_SHARE = 0.1  # of `calibration_pairs`: each language is a population, so there are many
_LEAST_AUTHORS = 16  # with several works, for a language to give trials


def assemble(
    extractor: FeatureExtractor, texts: Sequence[Text], settings: Settings, progress: Progress
) -> list[Model]:
    """The model without a transformer; and then, if the extractor has one, the model with it."""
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
    foreign = [text for text in texts if text.language != ENGLISH]
    lists, languages = _other_languages(foreign, quick, settings, progress)
    quick, extractor = (replace(each, word_lists=lists) for each in (quick, extractor))
    model = Model(quick, calibration, languages, "")
    model = replace(model, tasks=fit_tasks(texts, model, progress) or load_model().tasks)
    if not (extractor.second or extractor.cross_encoder):
        return [model]
    rescaled = _rescaled(calibration, trials, quick, extractor, settings, progress)
    return [model, replace(model, extractor=extractor, calibration=rescaled)]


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


def _other_languages(
    texts: Sequence[Text], extractor: FeatureExtractor, settings: Settings, progress: Progress
) -> tuple[WordLists | None, Calibration]:
    sample = foreign_sample(texts, extractor, settings, progress)
    if sample is None:
        return load_model().extractor.word_lists, load_model().languages
    return fit_word_lists(texts, extractor.lexicon), calibrate(
        sample, settings, None, progress, _FOREIGN_TOLERANCE
    )


def foreign_sample(
    texts: Sequence[Text], extractor: FeatureExtractor, settings: Settings, progress: Progress
) -> Sample | None:
    """Each half of the authors is scored with the other half's word lists. None if there are too few."""
    authors = sorted({(text.population, text.author) for text in texts})
    half_of = {author: at % 2 for at, (_, author) in enumerate(authors)}
    halves = [[text for text in texts if half_of[text.author] == half] for half in (0, 1)]
    several = with_several_works(texts)
    sizes = Counter(code for code, _ in {(t.language, t.author) for t in texts if t.author in several})
    count = int(_FOREIGN_SHARE * settings.calibration_pairs)
    trials = [
        list(
            draw_trials(
                [t for t in half if sizes[t.language] >= _LEAST_AUTHORS],
                extractor,
                count,
                settings.seed,
                lambda text: language_name(text.language),
            )
        )
        for half in halves
    ]
    if not all(map(_is_varied, trials)):
        return None
    sample = Sample.join(
        [
            Sample.of(
                drawn, replace(extractor, word_lists=fit_word_lists(others, extractor.lexicon)), progress
            )
            for drawn, others in zip(trials, halves[::-1], strict=True)
        ]
    )
    # Some trials stand for the languages that have no list.
    unlisted = np.flatnonzero(np.random.default_rng(settings.seed).random(len(sample.same)) < _UNLISTED_SHARE)
    columns = [list(SCORES).index(name) for name in frequent_words.SCORES]
    sample.pairs.scores[unlisted[:, None], columns] = frequent_words.without_lists(len(unlisted))
    return sample[sample.pairs.is_foreign & ~sample.pairs.is_mixed]


def _is_varied(trials: Sequence[Labelled]) -> bool:
    return len({one.population for one in trials}) >= LEAST_POPULATIONS
