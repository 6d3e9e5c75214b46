"""The trials that a calibration is fitted to: every population, its closest strangers, and changed texts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.identification import ENGLISH
from samehand.features.variation import VIEWS
from samehand.progress import Progress
from samehand.training.calibrating.perturbations import PERTURBATIONS, perturbed
from samehand.verifier.authors import Text
from samehand.verifier.pairs import PairFeatures, pair_features
from samehand.verifier.trials import Conditions, Corpus, Trial, pair_cases

_WORDS = (20, 50, 120, 300, 600, 1000, 2000, 3000, None)
_KNOWN_TEXTS = (1, 1, 2, 5)
_CLOSE_CASES = list(product((120, 300, 1000, 2500), (1, 3)))
_PERTURBED_CASES = [(300, 1), (300, 5), (1000, 1), (1000, 5), (2500, 1)]
_NEAREST = 0.15  # of a genre's authors
_MOST_AUTHORS = 400  # in a population, among whom the nearest are sought
_LEAST_AUTHORS = 30  # for the nearest few to be closer than the rest


class Kind(IntEnum):
    """From `PERTURBED` on, each number is one change to the texts, of one side or of both."""

    ORDINARY = 0
    CLOSE = 1  # the strangers are those who write most like the author
    PERTURBED = 2
    OTHER_GENRE = 99  # not a change to the texts: the word list is from the language's other genres


@dataclass(frozen=True)
class Labelled:
    trial: Trial
    population: str
    kind: int


@dataclass(frozen=True)
class Sample:
    """One row a trial."""

    pairs: PairFeatures
    same: NDArray[np.bool_]
    populations: NDArray[np.str_]
    kinds: NDArray[np.int64]
    authors: NDArray[np.str_]

    @classmethod
    def of(cls, trials: Sequence[Labelled], extractor: FeatureExtractor, progress: Progress) -> Sample:
        pairs = pair_features([one.trial.pair for one in trials], extractor, progress=progress, topic=False)
        return cls.labelled(pairs, trials)

    @classmethod
    def labelled(cls, pairs: PairFeatures, trials: Sequence[Labelled]) -> Sample:
        rows = [(one.trial.same, one.population, one.kind, one.trial.author) for one in trials]
        return cls(pairs, *map(np.array, zip(*rows, strict=True)))

    @classmethod
    def join(cls, parts: Sequence[Sample]) -> Sample:
        pairs, *columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(PairFeatures.join(pairs), *map(np.concatenate, columns))

    def __getitem__(self, rows: NDArray[np.bool_]) -> Sample:
        return Sample(*(column[rows] for column in vars(self).values()))


def draw_trials(
    texts: Sequence[Text],
    extractor: FeatureExtractor,
    count: int,
    seed: int,
    population: Callable[[Text], str] = attrgetter("population"),
) -> Iterator[Labelled]:
    """About `count` of each class, in each population and each shape of case that its authors can fill."""
    by_population = defaultdict(list)
    for text in texts:
        by_population[population(text)].append(text)
    rng = np.random.default_rng(seed)
    for name, members in sorted(by_population.items()):
        corpus = Corpus(members)

        def drawn(words: int | None, known: int, size: int, corpus: Corpus = corpus) -> list[Trial]:
            cases = [
                case
                for known_words in (words or 0, words or 0, 1000)
                for case in corpus.cases(Conditions(words, known, known_words), size // 3 + 1, rng)
            ]
            return list(pair_cases(cases, rng))

        for words, known in product(_WORDS, _KNOWN_TEXTS):
            size = min(count // (2 if known == 1 else 1), 3 * len(corpus.works))
            yield from (Labelled(trial, name, Kind.ORDINARY) for trial in drawn(words, known, size))
        for kind, (change, both) in enumerate(product(PERTURBATIONS.values(), (True, False)), Kind.PERTURBED):
            for words, known in _PERTURBED_CASES[-max(count // 4, 1) :]:
                trials = drawn(words, known, min(count // 6, len(corpus.works)))
                yield from (
                    Labelled(trial, name, kind) for trial in perturbed(trials, change, rng, both=both)
                )
        if len(corpus.works) >= _LEAST_AUTHORS and members[0].language == ENGLISH:
            chosen = set(rng.permutation(list(corpus.works))[:_MOST_AUTHORS].tolist())
            corpus = Corpus([text for text in members if text.author in chosen])
            near = _nearest_authors(corpus, extractor)
            for words, known in _CLOSE_CASES:
                cases = corpus.cases(Conditions(words, known, words), count, rng)
                yield from (Labelled(trial, name, Kind.CLOSE) for trial in pair_cases(cases, rng, near))


def _nearest_authors(corpus: Corpus, extractor: FeatureExtractor) -> dict[str, set[str]]:
    """The strangers whose patterns are most like each author's: they stand in for classmates."""
    names, genres = list(corpus.works), np.array([works[0][0] for works in corpus.works.values()])
    sides = [[work[:6000] for _, work in works[:8]] for works in corpus.works.values()]
    features = extractor.extract(TokenizedBatch.of(sides, extractor.lexicon), topic=False)
    patterns, near = features.variations[VIEWS.index("pattern")], {}
    for at, name in enumerate(names):
        others = np.flatnonzero((genres == genres[at]) & (np.arange(len(names)) != at))
        distances = patterns[np.full(len(others), at)].compare(patterns[others])[:, 0]
        near[name] = {
            names[other] for other in others[np.argsort(distances)[: max(round(_NEAREST * len(others)), 2)]]
        }
    return near
