"""Why a comparison came out as it did. It costs more than the answer, so it is worked out when asked for."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from samehand.array_types import Doubles
from samehand.explanations.encoder_effects import token_effects
from samehand.explanations.habits import Habit, notable_habits, notable_words
from samehand.explanations.marks import MarkedText, MarkKind, mark_texts
from samehand.explanations.word_list_effects import MOST_TOKENS, stretch_effects, word_effects
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import SCORES
from samehand.features.rare_words import shared_words
from samehand.files import Document
from samehand.verifier.calibration import CHANNELS, NOVELTY_FLAGS, Calibration, Ratios, by_length
from samehand.verifier.error_rates import Validation, error_rates
from samehand.verifier.model import Model
from samehand.verifier.pairs import PairFeatures, tokenize_pairs
from samehand.verifier.population.fitted import MOSTLY, FittedPopulation
from samehand.verifier.population.model import AdaptedModel, weigh
from samehand.verifier.population.trials import CaseSize
from samehand.verifier.population.validation import validate
from samehand.verifier.storage import load_model, model_contents

_ORDINARY = 0.5  # with less trust than this, the reference writers and pairs say nothing of these texts
_UNDOUBTED = 0.9
_PLENTY = 2000  # words on a side, past which more add little
_LISTED = 30


@dataclass(frozen=True)
class Explanation:
    texts: tuple[MarkedText, ...]  # the questioned one first
    no_marks: str  # why none of their marks is for style
    habits: tuple[Habit, ...]
    shared_words: tuple[str, ...]  # names and rare words, rarest first
    copied_runs: tuple[str, ...]  # longest first
    standing: Validation | None
    no_standing: str  # why there is none
    advice: tuple[str, ...]  # what would make the evidence stronger

    def strongest(self, kind: MarkKind) -> list[tuple[str, float]]:
        """The marked words of all the texts, strongest first."""
        found = [marked for text in self.texts for marked in text.strongest(kind)]
        return sorted(found, key=lambda marked: -abs(marked[1]))


@dataclass(frozen=True)
class Source:
    """Something that was read. For a text passed as a string, `sha256` is that of its prose in UTF-8."""

    name: str
    role: str
    sha256: str
    is_file: bool


@dataclass(frozen=True)
class Case:
    """All that it takes to repeat a comparison."""

    documents: tuple[Document, ...]  # the questioned one first
    ignored: tuple[Document, ...]
    copies: tuple[Document, ...]  # known texts that were left out
    model: Model | None  # None for the shipped one, which keeps a pickled result small
    population: FittedPopulation | None = None

    @property
    def sources(self) -> list[Source]:
        roles = {
            "questioned": self.documents[:1],
            "known": self.documents[1:],
            "known, left out": self.copies,
            "ignored": self.ignored,
        }
        return [
            Source(
                read.name, role, read.sha256 or _sha256(read.text.encode(errors="replace")), bool(read.sha256)
            )
            for role, documents in roles.items()
            for read in documents
        ]

    @property
    def model_hashes(self) -> dict[str, str]:
        """Those of the files in the model's folder."""
        return _model_hashes(load_model(self.model))

    def explain(self) -> Explanation:
        model, (first, *others) = load_model(self.model), [document.text for document in self.documents]
        batch = tokenize_pairs([([first], others)], model.extractor, [read.text for read in self.ignored])[0]
        pair = PairFeatures.of(batch, model.extractor, topic=model.weighs_topic)
        ratios, calibration, listed = (
            model.ratios(pair),
            model.calibration_for(pair),
            bool(pair.uses_lists[0]),
        )
        weights, effects = _weights(calibration, pair, ratios), np.zeros(len(batch.owners))
        no_marks = "No few words moved the ratio enough to be marked."
        lists, is_long = model.extractor.word_lists, len(batch.owners) > MOST_TOKENS
        if weights.any() and listed and not is_long:
            effects = stretch_effects(batch, pair, model.extractor, weights)
        elif listed:
            effects = word_effects(batch, pair, lists, weights) if lists else effects
        elif weights.any():
            effects = token_effects(batch, model.extractor, dict(zip(SCORES, weights, strict=True)))
        shared = tuple(
            shared_words(
                batch.tokens, batch.rarities, batch.owners == 1, names_only=bool(pair.is_foreign[0])
            )[:_LISTED]
        )
        texts = mark_texts(self.documents, batch, effects, shared, chosen=listed)
        habits: tuple[Habit, ...] = ()
        if _ordinariness(ratios) >= _ORDINARY and not listed:
            habits = notable_habits(batch, model.extractor.extract(batch, topic=False), calibration.writers)
        elif _ordinariness(ratios) >= _ORDINARY and lists:
            habits = notable_words(batch, pair, lists)
        validation = (
            _with_population(AdaptedModel.of(model, self.population), batch, len(others))
            if self.population
            else _model_validation(model, pair, ratios)
        )
        return Explanation(
            texts=texts,
            no_marks="" if any(mark.log10_lr for text in texts for mark in text.marks) else no_marks,
            habits=habits,
            shared_words=shared,
            copied_runs=tuple(batch.runs(batch.copied & (batch.owners == 0))[:_LISTED]),
            standing=None if isinstance(validation, str) else validation,
            no_standing=validation if isinstance(validation, str) else "",
            advice=tuple(
                _advice(int(pair.words[0, 0]), int(pair.words[0, 1]), len(others), bool(self.population))
            ),
        )


def _weights(calibration: Calibration, pair: PairFeatures, ratios: Ratios) -> Doubles:
    """Of the `SCORES` in the final log10 ratio, which limits, bounds and novelty have scaled down."""
    kept = np.delete(ratios.parts[0], CHANNELS.index("copied")).sum()
    scale = kept / ratios.raw_llr[0] if kept else 0.0
    return scale * by_length(pair.length)[0] @ calibration.regression.weights


def _ordinariness(ratios: Ratios) -> float:
    return float(np.delete(ratios.trust, NOVELTY_FLAGS.index("short"), 2).min())


def _with_population(model: AdaptedModel, batch: TokenizedBatch, known_texts: int) -> Validation | str:
    """The tests of whichever gave most of the answer: the population, or the model's own writers."""
    weighed = weigh(model, batch, topic=model.weighs_topic)
    pair, ratios = weighed.pairs, weighed.ratios
    weight = float(weighed.evidence.weight[0]) if weighed.evidence else 0.0
    if weight < MOSTLY:
        validation = _model_validation(model, pair, replace(model.ratios(pair), parts=ratios.parts))
    elif not model.population.summary.validated:
        return "No error rates can be measured: that takes two texts each from four reference authors."
    else:
        questioned, known = batch.chunks.counts.tolist()
        case = CaseSize(questioned, known, known_texts), float(pair.length[0]), float(ratios.log10_lr[0])
        validation = validate(model.population, *case) or (
            "The reference authors have too few texts of this length to say how often such a ratio is wrong."
        )
    if isinstance(validation, str) or max(weight, 1 - weight) >= _UNDOUBTED:
        return validation
    note = f"The ratio is {weight:.0%} the reference's and otherwise the model's, a mix that was not tested."
    return replace(validation, summary=f"{validation.summary} {note}")


def _model_validation(model: Model, pair: PairFeatures, ratios: Ratios) -> Validation | str:
    calibration = model.calibration_for(pair)
    if calibration.trials is None:
        return (
            "This model holds no record of tests that applies to its answers. "
            "Measure its errors with “samehand evaluate” on labelled pairs that it was not fitted to."
        )
    if ratios.trust[..., NOVELTY_FLAGS.index("short")].min() == 0:
        return "Too little text was compared for error rates to mean anything."
    if _ordinariness(ratios) < _ORDINARY:
        return (
            "These texts are unlike the pairs that the model was tested on, so its error rates do not apply."
        )
    case = float(pair.length[0]), bool(pair.has_several_texts[0]), float(ratios.log10_lr[0])
    validation = error_rates(calibration.trials, *case)
    if validation and model.extractor.second and not pair.uses_lists[0]:
        note = "Those tests were run without this model's transformer, and under the same limits."
        validation = replace(validation, summary=f"{validation.summary} {note}")
    if validation and _ordinariness(ratios) < _UNDOUBTED:
        warning = "Few of those pairs carried the caution that this one does, so an error is likelier here."
        return replace(validation, summary=f"{validation.summary} {warning}")
    return validation or "The model was tested on too few pairs of this length to say how often it is wrong."


def _advice(questioned_words: int, known_words: int, known_texts: int, has_reference: bool) -> Iterator[str]:
    if known_words < _PLENTY:
        yield f"More known writing. {known_words:,} words were compared; {_PLENTY:,} or more say much more."
    if questioned_words < _PLENTY / 2:
        yield f"More of the questioned text, if there is any. {questioned_words:,} words were compared."
    if known_texts == 1:
        yield "Several known texts from separate occasions, so that one piece does not stand for its author."
    yield "Known texts of the same kind as the questioned one, from about the same time, and unedited."
    yield (
        "More reference authors, who are like the person in question and write the same kind of text."
        if has_reference
        else "Texts of the same kind by eight or more other people who could have written it, as a reference."
    )


@lru_cache(maxsize=2)
def _model_hashes(model: Model) -> dict[str, str]:
    return {name: _sha256(data) for name, data in model_contents(model).items()}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
