"""Calibrate the trained channels on authors that they never saw."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.features.batch import TokenizedBatch
from samehand.features.encoder import unit
from samehand.features.extractor import FeatureExtractor
from samehand.progress import Progress
from samehand.training.settings import Settings
from samehand.verifier.authors import Text, draw_pairs, with_several_works
from samehand.verifier.calibration import Calibration
from samehand.verifier.fitting import Labels, calibrate
from samehand.verifier.pairs import PairFeatures, measure
from samehand.verifier.reference import Trials, Writers

_LENGTHS = (15, 4000)
_NEAREST = 0.1  # of the authors of a genre


def calibrate_on(
    texts: Sequence[Text], extractor: FeatureExtractor, settings: Settings, progress: Progress
) -> Calibration:
    authors = len(with_several_works(texts))
    count = min(settings.calibration_pairs, 200 * authors)
    drawn = draw_pairs(texts, count, _LENGTHS, settings.seed, nearest_authors(texts, extractor))
    genres = np.unique(drawn.genres, return_inverse=True)[1]
    pairs, kinds = measure(drawn.pairs, extractor, progress=progress), np.array(drawn.labels)
    return with_reference(calibrate(pairs, kinds, genres, authors), pairs, kinds, texts, extractor)


def with_reference(
    calibration: Calibration,
    pairs: PairFeatures,
    kinds: Labels,
    texts: Sequence[Text],
    extractor: FeatureExtractor,
) -> Calibration:
    """Keep what explanations set an answer beside. This comes last, as the trials record the final ratios."""
    writers = defaultdict(list)
    for text in texts:
        writers[text.genre, text.author].append(text.text)
    trials = Trials(
        log10_lr=calibration.weigh(pairs).log10_lr.astype(np.float32),
        lengths=pairs.length.astype(np.float32),
        kinds=kinds.astype(np.uint8),
        authors=np.array([len(with_several_works(texts))]),
    )
    quick = replace(extractor, second=None)  # no encoder has a part in their rates
    return replace(calibration, writers=Writers.of(list(writers.values()), quick), trials=trials)


def nearest_authors(texts: Sequence[Text], extractor: FeatureExtractor) -> dict[str, list[str]]:
    """The strangers who write most like each author: they stand in for classmates, or one newsroom."""
    genres: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for text in texts:
        genres[text.genre][text.author].append(text.text[:20_000])
    near: dict[str, list[str]] = defaultdict(list)
    for authors in genres.values():
        names = list(authors)
        vectors = unit(
            extractor.style(TokenizedBatch.of(list(authors.values()), extractor.lexicon).passages)[1]
        )
        for name, likeness in zip(names, vectors @ vectors.T, strict=True):
            others = [names[at] for at in np.argsort(-likeness) if names[at] != name]
            near[name] += others[: max(round(_NEAREST * len(names)), 2)]
    return near
