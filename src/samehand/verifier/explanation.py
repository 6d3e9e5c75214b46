"""Why a comparison came out as it did. It costs more than the answer, so it is worked out when asked for."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from samehand.evidence.effects import token_effects
from samehand.evidence.profiles import SCORES
from samehand.evidence.rare_words import shared_spellings
from samehand.evidence.reading import Reading
from samehand.files import Document
from samehand.verifier.calibration import CHANNELS, DOUBTS, Doubles, Weighing, by_length
from samehand.verifier.marks import MarkedText, MarkKind, mark_texts
from samehand.verifier.measurements import Measurements, read_pair_texts
from samehand.verifier.model import Model
from samehand.verifier.rates import Habit, notable_habits
from samehand.verifier.standing import Standing, standing
from samehand.verifier.storage import load_model, model_contents

_ORDINARY = 0.5  # with less trust than this, the reference writers and pairs say nothing of these texts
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
        reading = read_pair_texts([([first], others)], model.profiler, [read.text for read in self.ignored])
        profiles = model.profiler.profile(reading)
        pair = Measurements.between(profiles[:1], profiles[1:])
        weighing, calibration = model.calibration.weigh(pair), model.calibration
        ordinary = np.delete(weighing.trust, DOUBTS.index("short"), 2).min() >= _ORDINARY
        among = standing(calibration.trials, float(pair.length[0]), float(weighing.log10_lr[0]))
        among = among if ordinary and weighing.trust.min() > 0 else None
        second = reading.owners == 1
        texts = mark_texts(self.documents, reading, _effects(reading, pair, weighing, model))
        marked = any(mark.log10_lr for text in texts for mark in text.marks)
        return Explanation(
            texts=texts,
            no_marks="" if marked else "No few words moved the ratio enough to be marked.",
            habits=notable_habits(reading, profiles, calibration.writers if ordinary else None),
            shared_words=tuple(shared_spellings(reading.tokens, reading.rarities, second)[:_LISTED]),
            copied_runs=tuple(reading.runs(reading.copied & ~second)[:_LISTED]),
            standing=among,
            no_standing=""
            if among
            else _why_no_standing(model, ordinary or weighing.trust[..., 0].min() == 0),
            advice=tuple(advice(*pair.words[0].tolist(), len(others))),
        )


def advice(questioned_words: int, known_words: int, known_texts: int) -> Iterator[str]:
    if known_words < _PLENTY:
        yield f"More known writing. {known_words:,} words were compared; {_PLENTY:,} or more say much more."
    if questioned_words < _PLENTY / 2:
        yield f"More of the questioned text, if there is any. {questioned_words:,} words were compared."
    if known_texts == 1:
        yield "Several known texts from separate occasions, so that one piece does not stand for its author."
    yield "Known texts of the same kind as the questioned one, from about the same time, and unedited."
    yield "Texts by the other people who could have written it, to see whether any of them fits as well."


def _effects(reading: Reading, pair: Measurements, weighing: Weighing, model: Model) -> Doubles:
    """On the final log10 ratio, which caution, bounds and doubts have scaled down."""
    weights = by_length(pair.length)[0] @ model.calibration.ordinary.weights
    kept = np.delete(weighing.parts[0], CHANNELS.index("copied")).sum()
    if not kept:
        return np.zeros(len(reading.owners))
    return token_effects(reading, model.profiler, dict(zip(SCORES, weights, strict=True))) * (
        kept / weighing.unchecked[0]
    )


def _why_no_standing(model: Model, ordinary: bool) -> str:
    if model.calibration.trials is None:
        return (
            "This model holds no record of tests: one that is fitted to new data cannot use the original's. "
            "Measure its errors with “samehand evaluate” on labelled pairs that it was not fitted to."
        )
    if ordinary:
        return "The model was tested on too few pairs of this length to say how often it is wrong."
    return "These texts are unlike the pairs that the model was tested on, so its error rates do not apply."


@lru_cache(maxsize=2)
def _model_hashes(model: Model) -> dict[str, str]:
    return {name: _sha256(data) for name, data in model_contents(model).items()}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
