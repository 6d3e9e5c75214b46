"""The word lists and the calibration for other languages, and for English verse and drama.

Each half of the authors is scored with the other half's lists. Some trials get a worse list than they could
have, to stand for the languages and genres that have no training authors.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.frequent_words import WordLists
from samehand.features.multilingual.identification import ENGLISH, language_name
from samehand.progress import Progress
from samehand.threads import in_batches
from samehand.training.calibrating.fitting import LEAST_POPULATIONS
from samehand.training.calibrating.trials import Kind, Labelled, Sample, draw_trials
from samehand.training.calibrating.word_lists import (
    ENGLISH_AS_FOREIGN,
    WordList,
    author_lists,
    general_lists,
    stacked,
)
from samehand.training.settings import Settings
from samehand.verifier.authors import Text, with_several_works
from samehand.verifier.pairs import PairFeatures, characters, tokenize_pairs

_FORMS = "verse", "drama"  # the genres of English that have a word list
_TRIAL_SHARE = 0.15  # of `calibration_pairs`: each language is a population, so there are many
_LEAST_AUTHORS = 16  # with several works, for a language to give trials
# Of the trials, those scored with the language's own list, with a general one alone, and with none.
_LIST_SHARES = 0.7, 0.2, 0.1
_ENGLISH_SHARE = 0.15  # of the English trials


def fit_word_lists(texts: Sequence[Text]) -> WordLists:
    general = (each for each in general_lists() if each.code != ENGLISH_AS_FOREIGN)
    return stacked([*author_lists(*_parted(texts)), *general])


def _parted(texts: Sequence[Text]) -> tuple[list[Text], list[Text]]:
    """Those that word lists are for, and English prose."""
    is_prose = [text.language == ENGLISH and text.genre not in _FORMS for text in texts]
    return [t for t, prose in zip(texts, is_prose, strict=True) if not prose], list(compress(texts, is_prose))


def list_sample(
    texts: Sequence[Text],
    english: Sequence[Labelled],
    extractor: FeatureExtractor,
    settings: Settings,
    progress: Progress,
) -> Sample | None:
    """None if the authors are too few. `english` trials stand for modern writing, which the others lack."""
    texts, prose = _parted(texts)
    authors = sorted({(text.population, text.author) for text in texts})
    half_of = {author: at % 2 for at, (_, author) in enumerate(authors)}
    halves = [[text for text in texts if half_of[text.author] == half] for half in (0, 1)]
    several = with_several_works(texts)
    sizes = Counter(code for code, _ in {(t.language, t.author) for t in texts if t.author in several})
    if sum(size >= _LEAST_AUTHORS for size in sizes.values()) < LEAST_POPULATIONS:
        return None
    rng, general = np.random.default_rng(settings.seed), list(general_lists())

    def drawn(members: Sequence[Text]) -> list[Labelled]:
        count = int(_TRIAL_SHARE * settings.calibration_pairs)
        enough = [text for text in members if sizes[text.language] >= _LEAST_AUTHORS]
        return list(draw_trials(enough, extractor, count, settings.seed, _population))

    def scored(trials: Sequence[Labelled], lists: Sequence[WordList]) -> Iterator[Sample]:
        if trials:
            sample = Sample.of(
                trials, replace(extractor, word_lists=stacked(lists) if lists else None), progress
            )
            yield sample[sample.pairs.uses_lists & ~sample.pairs.is_mixed]

    parts: list[Sample] = []
    for tried, fitted in halves, halves[::-1]:
        trials = drawn(tried)
        # Trials come in twos, with one known side.
        choices = np.repeat(rng.choice(len(_LIST_SHARES), len(trials) // 2, p=_LIST_SHARES), 2)
        variants = {
            "": [*author_lists(fitted, prose), *general],
            "languages without training authors": general,
            "languages without a word list": [],
        }
        for choice, (name, lists) in enumerate(variants.items()):
            chosen = [trials[at] for at in np.flatnonzero(choices == choice)]
            parts += scored([replace(one, population=name or one.population) for one in chosen], lists)
        for genre in sorted({text.genre for text in tried}):
            languages = {text.language for text in tried if text.genre == genre}
            lists = list(
                author_lists([t for t in fitted if t.language in languages and t.genre != genre], prose)
            )
            listed = [t for t in tried if t.genre == genre and t.language in {each.code for each in lists}]
            chosen = [
                replace(one, kind=Kind.OTHER_GENRE) for one in drawn(listed) if one.kind == Kind.ORDINARY
            ]
            parts += scored(chosen, [*lists, *general])
    kept = np.flatnonzero(np.repeat(rng.random(len(english) // 2) < _ENGLISH_SHARE, 2)).tolist()
    stand_ins = [english[at] for at in kept if english[at].kind < Kind.PERTURBED]
    if stand_ins:
        parts.append(_as_foreign(stand_ins, replace(extractor, word_lists=stacked(general))))
    return Sample.join(parts)


def _population(text: Text) -> str:
    return "English verse and drama" if text.language == ENGLISH else language_name(text.language)


def _as_foreign(trials: Sequence[Labelled], extractor: FeatureExtractor) -> Sample:
    def features(part: list[Labelled]) -> PairFeatures:
        batch = tokenize_pairs([one.trial.pair for one in part], extractor)[0]
        pairs = PairFeatures.unscored(np.zeros((len(part), 2), np.int64))
        pairs.languages[:], pairs.uses_lists[:] = ENGLISH_AS_FOREIGN, True
        pairs.score_by_lists(batch, extractor)
        return pairs

    pairs = PairFeatures.join(list(in_batches(features, trials, lambda one: characters(one.trial.pair))))
    return Sample.labelled(pairs, [replace(one, population="English without its encoder") for one in trials])
