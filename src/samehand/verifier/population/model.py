"""A model that weighs pairs against the user's population, as far as that fits each pair."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.files import TextSource, as_documents
from samehand.progress import Progress, silent
from samehand.threads import in_batches
from samehand.verifier.calibration import CHANNELS, NOVELTY_FLAGS, Ratios
from samehand.verifier.model import Model
from samehand.verifier.pairs import Pair, PairFeatures, characters, tokenize_pairs
from samehand.verifier.population.background import VIEWS
from samehand.verifier.population.fitted import (
    MOSTLY,
    FittedPopulation,
    PopulationEvidence,
    PopulationSummary,
)
from samehand.verifier.population.reference_texts import Reference, as_reference
from samehand.verifier.storage import ModelSource, load_model

_OF_STYLE = [CHANNELS.index(channel) for channel in ("style", "habits", "distance", "lengths")]


class Population:
    """Texts by other people, of a case's own kind. It is fitted once, for any number of cases.

    `texts` maps each author to a text or a list of them, or is a `Path` or a DataFrame. A list of texts
    without authors helps less. Passages of the `ignore` texts are left out.
    """

    def __init__(
        self, texts: Any, *, model: ModelSource = None, ignore: TextSource | Iterable[TextSource] = ()
    ) -> None:
        self._extractor = extractor = load_model(model).extractor
        templates = [document.text for document in as_documents(ignore, "text to ignore")]
        self.fitted = FittedPopulation.fit(Reference.of(as_reference(texts), extractor), extractor, templates)

    @property
    def summary(self) -> PopulationSummary:
        return self.fitted.summary

    def __repr__(self) -> str:
        return f"Population: {self.summary}"

    def suits(self, extractor: FeatureExtractor) -> bool:
        return np.array_equal(self._extractor.encoder.projection, extractor.encoder.projection)


@dataclass(frozen=True)
class Weighed:
    """What is known of a batch of pairs."""

    pairs: PairFeatures
    ratios: Ratios
    evidence: PopulationEvidence | None

    def by(self, model: Model) -> Ratios:
        """The ratios of a model with the same encoder and population, and other weights."""
        ratios = model.ratios(self.pairs)
        if self.evidence and isinstance(model, AdaptedModel):
            return blend(ratios, self.evidence, model.population)
        return ratios


@dataclass(frozen=True, eq=False)
class AdaptedModel(Model):
    population: FittedPopulation = field(kw_only=True, repr=False)

    @classmethod
    def of(cls, model: Model, population: FittedPopulation) -> AdaptedModel:
        return cls(**_parts(model), population=population)

    @cached_property
    def unadapted(self) -> Model:
        return Model(**_parts(self))

    @cached_property
    def style_only(self) -> Model:
        """For tasks, whose own texts are their population."""
        return self.unadapted.style_only

    def log10_lr(
        self, pairs: Sequence[Pair], ignore: Sequence[str] = (), progress: Progress = silent
    ) -> Doubles:
        parts = weighed_batches(self, pairs, ignore, progress, topic=self.weighs_topic)
        return np.concatenate([np.zeros(0), *(part.ratios.log10_lr for part in parts)])


def with_reference(model: Model, reference: Any, ignore: Sequence[str] = ()) -> Model:
    """`reference` is a `Population`, whatever that takes, or None."""
    if reference is None:
        return model
    if not isinstance(reference, Population):
        texts = Reference.of(as_reference(reference), model.extractor)
        return AdaptedModel.of(model, FittedPopulation.fit(texts, model.extractor, ignore))
    if not reference.suits(model.extractor):
        raise SamehandError(
            f"The population was fitted with another encoder than that of the model {model.name!r}.\n"
            "Pass the same model to both: Population(texts, model=...)."
        )
    return AdaptedModel.of(model, reference.fitted)


def weigh(
    model: Model, batch: TokenizedBatch, *, topic: bool, without: NDArray[np.bool_] | None = None
) -> Weighed:
    """A paired batch's ratios, by any model. `without` marks writers to leave out for each pair."""
    pairs = PairFeatures.of(batch, model.extractor, topic=topic)
    if not isinstance(model, AdaptedModel):
        return Weighed(pairs, model.ratios(pairs), None)
    ratios = model.ratios(pairs)
    one_kind = ratios.trust[..., NOVELTY_FLAGS.index("registers")].min(1)
    support = model.languages.limits.same.parts(pairs).sum(1)
    evidence = model.population.evidence(batch, pairs, model.extractor, one_kind, support, without)
    return Weighed(pairs, blend(ratios, evidence, model.population), evidence)


def weighed_batches(
    model: Model, pairs: Sequence[Pair], ignore: Sequence[str], progress: Progress, *, topic: bool
) -> Iterable[Weighed]:
    def weighed(part: list[Pair]) -> Weighed:
        return weigh(model, tokenize_pairs(part, model.extractor, ignore)[0], topic=topic)

    done = 0
    for part in in_batches(weighed, pairs, lambda pair: 2 * model.extractor.effort * characters(pair)):
        done += len(part.pairs)
        progress("Comparing pairs", done, len(pairs))
        yield part


def reference_use(parts: Iterable[Weighed]) -> Counter[str]:
    """How many pairs there are, and how many of them the population could not take as they came."""
    counts = Counter[str]()
    for evidence in (part.evidence for part in parts if part.evidence):
        counts.update(
            pairs=len(evidence.weight),
            unlike=int((evidence.weight < MOSTLY).sum()),
            overlapping=int((evidence.holders | evidence.suspected.any(1)).any(1).sum()),
        )
    return counts


def use_notes(counts: Counter[str]) -> list[str]:
    found = {
        "unlike": "the reference counted for less than half: it is unlike them, or too small",
        "overlapping": "a reference writer who holds their text, or seems to be their author, was left out",
    }
    return [
        f"For {counts[kind]:,} of {counts['pairs']:,} pairs, {what}."
        for kind, what in found.items()
        if counts[kind]
    ]


def blend(ratios: Ratios, evidence: PopulationEvidence, population: FittedPopulation) -> Ratios:
    """The population's ratio in place of the model's own for style, by each pair's weight."""
    views, weight = population.calibration.parts(evidence.scores), evidence.weight[:, None]
    raw_llr, short = views.sum(1), NOVELTY_FLAGS.index("short")
    views *= (evidence.log10_lr / np.where(raw_llr == 0, 1, raw_llr))[:, None]
    # Outside English there is no encoder, and the patterns are what "style" reports.
    style = views[:, [0, -1] if population.background.used[0] else [VIEWS.index("patterns")]].sum(1)
    parts, trust = ratios.parts.copy(), ratios.trust + weight[..., None] * (1 - ratios.trust)
    parts[:, _OF_STYLE] *= 1 - weight
    parts[:, _OF_STYLE[:2]] += weight * np.column_stack([style, views.sum(1) - style])
    trust[..., short] = ratios.trust[..., short]
    return replace(
        ratios,
        parts=parts,
        trust=trust,
        raw_llr=np.where(evidence.weight < MOSTLY, ratios.raw_llr, raw_llr),
        bounded=ratios.bounded & (evidence.weight < MOSTLY),
    )


def _parts(model: Model) -> dict[str, Any]:
    return {part.name: getattr(model, part.name) for part in fields(Model)}
