"""A fitted population, and the evidence that it gives on pairs of texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles, Indices
from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.features.chunk_features import ChunkFeatures, FrequentWords, with_all_marks
from samehand.features.extractor import FeatureExtractor
from samehand.features.multilingual.any_language import Outline
from samehand.features.multilingual.identification import ENGLISH, language_name
from samehand.threads import in_batches, one_blas_thread
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.population.background import Background, Scores, Sides
from samehand.verifier.population.calibration import PopulationCalibration
from samehand.verifier.population.folds import Folds
from samehand.verifier.population.novelty import Novelty
from samehand.verifier.population.overlap import Fingerprints
from samehand.verifier.population.reference_texts import FEWEST_WRITERS, Reference
from samehand.verifier.population.trials import LONGEST, PopulationTrials, sample_sides, tried_authors

ENOUGH_WRITERS = 8  # with fewer, the answer is drawn towards the model's own
ENOUGH_WORDS = 150  # from the average writer; likewise
MOSTLY = 0.5  # from this weight on, an answer is counted as the population's

_FEWEST_FEATURES = 100
_REACH = 1.5  # times the length of the longer trials, to which the calibration is taken to hold
_SHORT = 30, 60  # tokens: a population says nothing of a side as short as the first
# Outside English, no registers or encoder show that a case is of another genre than the reference, so the
# model's own limit stands in. Fitted on training authors of nine languages, with references of other genres.
_CEILING_MARGIN, _CEILING_NOVELTY = 0.75, -0.66
_SURE = 2.0  # the log10 odds at which one of the population is taken for the author of a side


@dataclass(frozen=True)
class PopulationSummary:
    name: str
    writers: int
    texts: int
    words: int
    labelled: bool  # or else each text stands for a writer
    validated: bool  # enough writers have several texts to give same-author trials
    language: str
    sha256: str
    notes: tuple[str, ...]

    def __str__(self) -> str:
        writers = f"by {self.writers:,} authors" if self.labelled else "without author labels"
        words = f"{self.words:,} words of {language_name(self.language)}"
        return f"{self.name} ({self.texts:,} texts {writers}, {words})"


@dataclass(frozen=True)
class PopulationEvidence:
    """One row a pair."""

    scores: Scores
    log10_lr: Doubles
    trust: Doubles  # (pairs, `POPULATION_FLAGS`)
    weight: Doubles  # of this ratio against the model's own
    holders: NDArray[np.bool_]  # (pairs, writers): who has the case's own text
    fits: Doubles  # (pairs, 2 sides, writers): roughly, the raw log10 ratio that each wrote the side
    suspected: NDArray[np.bool_]  # (pairs, 2 sides, writers): who seems to have written it


@dataclass(frozen=True, eq=False)
class FittedPopulation:
    summary: PopulationSummary
    names: tuple[str, ...] = field(repr=False)
    frequent: FrequentWords = field(repr=False)
    chunks: ChunkFeatures = field(repr=False)
    background: Background = field(repr=False)
    folds: Folds = field(repr=False)
    novelty: Novelty = field(repr=False)
    fingerprints: Fingerprints = field(repr=False)
    trials: PopulationTrials = field(repr=False)
    calibration: PopulationCalibration = field(repr=False)
    longest: Indices = field(repr=False)  # the chunks on each side that the trials reach
    accents: bool = field(default=False, repr=False)  # whether its words kept them, as in model format 3

    @classmethod
    def fit(
        cls, reference: Reference, extractor: FeatureExtractor, ignore: Sequence[str] = ()
    ) -> FittedPopulation:
        def read(writers: list[list[str]]) -> tuple[TokenizedBatch, Outline]:
            batch = TokenizedBatch.of(writers, extractor.lexicon, ignore=ignore)
            return batch, Outline.of(batch)

        def features(parts: list[tuple[TokenizedBatch, Outline]]) -> list[ChunkFeatures]:
            return [ChunkFeatures.of(*part, frequent, encoding) for part in parts]

        encoding = extractor if reference.language == ENGLISH else None
        parts = list(in_batches(read, reference.writers.values(), lambda texts: sum(map(len, texts))))
        if not all(batch.words(batch.kept).all() for batch, _ in parts):
            raise _too_little(reference.name)
        frequent = FrequentWords.of([outline for _, outline in parts])
        done = in_batches(features, parts, lambda part: len(part[0].tokens.text))
        chunks = ChunkFeatures.join([chunks for part in done for chunks in part])
        summary = PopulationSummary(
            name=reference.name,
            writers=len(reference.writers),
            texts=sum(map(len, reference.writers.values())),
            words=int(chunks.words.sum()),
            labelled=reference.labelled,
            validated=False,
            language=reference.language,
            sha256=reference.sha256,
            notes=reference.notes,
        )
        fingerprints = Fingerprints.of([batch for batch, _ in parts])
        with one_blas_thread():
            return cls.of_chunks(summary, tuple(reference.writers), frequent, chunks, fingerprints, extractor)

    @classmethod
    def of_chunks(
        cls,
        summary: PopulationSummary,
        names: tuple[str, ...],
        frequent: FrequentWords,
        chunks: ChunkFeatures,
        fingerprints: Fingerprints,
        extractor: FeatureExtractor,
    ) -> FittedPopulation:
        """From the counted features, which is all that a population keeps of its texts."""
        rng = np.random.default_rng(0)
        background, chunks = Background.fit(
            chunks, extractor.head if summary.language == ENGLISH else None, rng
        )
        if len(background.columns) < _FEWEST_FEATURES:
            raise _too_little(summary.name)
        folds = Folds.deal(tried_authors(chunks), rng)
        novelty = Novelty.fit(background, chunks, sample_sides(chunks, rng))
        trials = PopulationTrials.draw(background, folds, novelty, chunks, rng)
        return cls(
            summary=replace(summary, validated=bool(trials.same.any())),
            names=names,
            frequent=frequent,
            chunks=chunks,
            background=background,
            folds=folds,
            novelty=novelty,
            fingerprints=fingerprints,
            trials=trials,
            calibration=PopulationCalibration.fit(trials, background.used),
            longest=(_REACH * np.quantile(trials.chunks, 0.9, axis=0)).astype(np.intp).clip(2, LONGEST),
        )

    def evidence(
        self,
        batch: TokenizedBatch,
        pairs: PairFeatures,
        extractor: FeatureExtractor,
        one_kind: Doubles,
        support: Doubles,
        without: NDArray[np.bool_] | None = None,
    ) -> PopulationEvidence:
        """Of a paired batch. Writers who hold a pair's text or seem to be its author are left out for it.

        So are those marked in `without`, which has a row for each pair. `one_kind` is the model's trust that
        both sides are one kind of writing: among several kinds, a change of kind passes for one of author.
        `support` is the log10 ratio for `same` that the model's word lists and distances allow.
        """
        batch, background = with_all_marks(batch, extractor.lexicon), self.background
        encoding = extractor if self.summary.language == ENGLISH else None
        outline = Outline.of(batch, accents=self.accents)
        chunks = background.selected(ChunkFeatures.of(batch, outline, self.frequent, encoding))
        sides = chunks.by_passage()
        first, second = (background.sides(chunks, sides[at::2], int(self.longest[at])) for at in (0, 1))

        holders = np.logical_or(
            *self.fingerprints.holders(batch, background.authors).reshape(len(pairs), 2, -1).swapaxes(0, 1)
        )
        left_out = holders if without is None else holders | without
        fits = np.stack([self._fits(first), self._fits(second)], 1)
        open_fits = np.where(left_out[:, None], -np.inf, fits)
        suspected = (open_fits == open_fits.max(2, keepdims=True)) & (
            open_fits >= _SURE + np.log10(background.authors)
        )
        left_out = left_out | suspected.any(1)

        folds = self.folds.covering(left_out, holders | suspected[:, 1] if without is None else without)
        scores = self._scores(chunks, (first, second), folds, left_out)
        questioned, known = (self.novelty.measure(chunks, sides[at::2]) for at in (0, 1))
        scores, trust = replace(scores, novelty=questioned.shared(known)), questioned.trust(known)
        if encoding is None:
            scores = replace(scores, ceiling=support + _CEILING_MARGIN + _CEILING_NOVELTY * scores.novelty)
        trust = np.column_stack([trust, one_kind if background.is_grouped else np.ones(len(trust))])
        weight = (
            trust.min(1)
            * np.interp((~left_out).sum(1), (FEWEST_WRITERS - 1, ENOUGH_WRITERS), (0, 1))
            * np.interp(self.summary.words / self.summary.writers, (ENOUGH_WORDS / 3, ENOUGH_WORDS), (0, 1))
            * np.interp(scores.tokens.min(1), _SHORT, (0, 1))
            * (pairs.languages == self.summary.language).all(1)
        )
        log10_lr = self.calibration.log10_lr(scores)
        return PopulationEvidence(scores, log10_lr, trust, weight, holders, fits, suspected)

    def _scores(
        self, chunks: ChunkFeatures, whole: tuple[Sides, Sides], folds: Indices, left_out: NDArray[np.bool_]
    ) -> Scores:
        """Each pair against its fold's background. `whole` has its sides against the whole population's."""
        sides, parts = chunks.by_passage(), []
        for fold in np.unique(folds).tolist():
            rows = np.flatnonzero(folds == fold)
            if fold < 0:
                parts.append(self.background.scores(*whole, (rows, rows), left_out[rows]))
                continue
            background, places = (
                self.folds.background(fold, self.background, self.chunks),
                np.arange(len(rows)),
            )
            first, second = (
                background.sides(chunks, [sides[2 * row + at] for row in rows], int(self.longest[at]))
                for at in (0, 1)
            )
            others = left_out[np.ix_(rows, ~self.folds.held[fold])]
            parts.append(background.scores(first, second, (places, places), others))
        return Scores.join(parts)[np.argsort(np.argsort(folds, kind="stable"))]

    def _fits(self, sides: Sides) -> Doubles:
        scores = self.background.author_scores(sides)
        return self.calibration.member_llr(scores).reshape(len(sides.tokens), -1)


def _too_little(name: str) -> SamehandError:
    return SamehandError(
        f"{name}: the writers have too few words in common to learn what is usual among them.\n"
        "Give running prose in one language, a few hundred words or more from each writer."
    )
