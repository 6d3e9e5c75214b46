"""Why a comparison came out as it did. It costs more than the answer, so it is worked out when asked for."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from samehand.features.batch import TokenizedBatch
from samehand.features.effects import token_effects
from samehand.features.extractor import SCORES
from samehand.features.rare_words import shared_spellings
from samehand.files import Document
from samehand.verifier.calibration import CHANNELS, NOVELTY_FLAGS, Calibration, Doubles, Weighing, by_length
from samehand.verifier.marks import MarkedText, MarkKind, mark_texts
from samehand.verifier.model import Model
from samehand.verifier.pairs import PairFeatures, read_pair_texts
from samehand.verifier.rates import Habit, notable_habits
from samehand.verifier.standing import Standing, standing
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
    standing: Standing | None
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
        reading = read_pair_texts([([first], others)], model.extractor, [read.text for read in self.ignored])
        pair = PairFeatures.of(reading, model.extractor)
        weighing = model.weigh(pair)
        path = (_english if pair.foreign is None else _other_language)(reading, pair, weighing, model)
        shared = tuple(path.shared[:_LISTED])
        texts = mark_texts(self.documents, reading, path.effects, shared, chosen=pair.foreign is not None)
        marked = any(mark.log10_lr for text in texts for mark in text.marks)
        return Explanation(
            texts=texts,
            no_marks="" if marked else path.no_marks,
            habits=path.habits,
            shared_words=shared,
            copied_runs=tuple(reading.runs(reading.copied & (reading.owners == 0))[:_LISTED]),
            standing=None if isinstance(path.standing, str) else path.standing,
            no_standing=path.standing if isinstance(path.standing, str) else "",
            advice=tuple(_advice(int(pair.words[0, 0]), int(pair.words[0, 1]), len(others))),
        )


@dataclass(frozen=True)
class _Path:
    """What the English path, or the language-independent one, can truly say of a pair."""

    effects: Doubles
    shared: list[str]
    habits: tuple[Habit, ...]
    standing: Standing | str  # or why there is none
    no_marks: str = "No few words moved the ratio enough to be marked."


def _english(reading: TokenizedBatch, pair: PairFeatures, weighing: Weighing, model: Model) -> _Path:
    weights, effects = _weights(model.calibration, pair, weighing), np.zeros(len(reading.owners))
    if weights.any():
        effects = token_effects(reading, model.extractor, dict(zip(SCORES, weights, strict=True)))
    writers = model.calibration.writers if _ordinariness(weighing) >= _ORDINARY else None
    return _Path(
        effects,
        shared_spellings(reading.tokens, reading.rarities, reading.owners == 1),
        notable_habits(reading, model.extractor.extract(reading), writers),
        _standing(model.calibration, pair, weighing),
    )


def _other_language(reading: TokenizedBatch, pair: PairFeatures, weighing: Weighing, model: Model) -> _Path:
    """The reference writers and the trials are English, so neither is shown."""
    from samehand.verifier.language_findings import shared_names
    from samehand.verifier.language_marks import MOST_TOKENS, stretch_effects
    from samehand.verifier.languages import as_foreign, shipped_calibration

    untested = "Error rates are kept for English only. They do not apply to these texts, and are not shown."
    path = _Path(np.zeros(len(reading.owners)), shared_names(reading), (), untested)
    weights = _weights(model.languages or shipped_calibration(), as_foreign(pair), weighing)
    if len(reading.owners) > MOST_TOKENS:
        return replace(path, no_marks="Texts this long are marked for style only in English.")
    return replace(path, effects=stretch_effects(reading, pair, weights)) if weights.any() else path


def _weights(calibration: Calibration, pair: PairFeatures, weighing: Weighing) -> Doubles:
    """Of the `SCORES` in the final log10 ratio, which caution, bounds and doubts have scaled down."""
    kept = np.delete(weighing.parts[0], CHANNELS.index("copied")).sum()
    scale = kept / weighing.raw_llr[0] if kept else 0.0
    return scale * by_length(pair.length)[0] @ calibration.ordinary.weights


def _ordinariness(weighing: Weighing) -> float:
    return float(np.delete(weighing.trust, NOVELTY_FLAGS.index("short"), 2).min())


def _standing(calibration: Calibration, pair: PairFeatures, weighing: Weighing) -> Standing | str:
    if calibration.trials is None:
        return (
            "This model holds no record of tests: one that is fitted to new data cannot use the original's. "
            "Measure its errors with “samehand evaluate” on labelled pairs that it was not fitted to."
        )
    if weighing.trust[..., NOVELTY_FLAGS.index("short")].min() == 0:
        return "Too little text was compared for error rates to mean anything."
    if _ordinariness(weighing) < _ORDINARY:
        return (
            "These texts are unlike the pairs that the model was tested on, so its error rates do not apply."
        )
    among = standing(calibration.trials, float(pair.length[0]), float(weighing.log10_lr[0]))
    if among and _ordinariness(weighing) < _UNDOUBTED:
        warning = "Few of those pairs carried the caution that this one does, so an error is likelier here."
        return replace(among, summary=f"{among.summary} {warning}")
    return among or "The model was tested on too few pairs of this length to say how often it is wrong."


def _advice(questioned_words: int, known_words: int, known_texts: int) -> Iterator[str]:
    if known_words < _PLENTY:
        yield f"More known writing. {known_words:,} words were compared; {_PLENTY:,} or more say much more."
    if questioned_words < _PLENTY / 2:
        yield f"More of the questioned text, if there is any. {questioned_words:,} words were compared."
    if known_texts == 1:
        yield "Several known texts from separate occasions, so that one piece does not stand for its author."
    yield "Known texts of the same kind as the questioned one, from about the same time, and unedited."
    yield "Texts by the other people who could have written it, to see whether any of them fits as well."


@lru_cache(maxsize=2)
def _model_hashes(model: Model) -> dict[str, str]:
    return {name: _sha256(data) for name, data in model_contents(model).items()}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
