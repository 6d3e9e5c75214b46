"""Weigh texts against claimed authors, with the claimed author left out of the population."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.files import Collection
from samehand.progress import Progress
from samehand.threads import in_batches
from samehand.verifier.calibration import NOVELTY_FLAGS
from samehand.verifier.model import Model
from samehand.verifier.pairs import characters, tokenize_pairs
from samehand.verifier.population.fitted import ENOUGH_WRITERS
from samehand.verifier.population.model import AdaptedModel, Weighed, weigh, with_reference

TWO_LANGUAGES, UNLIKE = "two languages", "unlike the population"


@dataclass(frozen=True)
class Claim:
    text: str
    known: Sequence[str]
    without: tuple[str, ...]  # the writers to leave out of the population


@dataclass(frozen=True)
class ClaimScore:
    log10_lr: float  # what `compare` gives
    population_llr: float  # by the population alone, with no limit for what is unusual in it
    trust: float  # from 0 to 1: how ordinary the texts are
    flag: str  # the strongest of the `NOVELTY_FLAGS`, or `TWO_LANGUAGES` or `UNLIKE`, if there is one
    copied: float
    words: int
    known_words: int
    fits: Mapping[str, float]  # roughly, the log10 ratio that each of the population wrote the text


def score_claims(
    claims: Sequence[Claim], model: Model, ignore: Sequence[str], task: str, progress: Progress
) -> list[ClaimScore]:
    names = model.population.names if isinstance(model, AdaptedModel) else ()

    def scored(part: list[Claim]) -> list[ClaimScore]:
        batch = tokenize_pairs([([claim.text], claim.known) for claim in part], model.extractor, ignore)[0]
        without = np.array([[name in claim.without for name in names] for claim in part], bool)
        weighed = weigh(model, batch, topic=model.weighs_topic, without=without)
        ratios, evidence = weighed.ratios.log10_lr, weighed.evidence
        population_llr = ratios
        if evidence and isinstance(model, AdaptedModel):
            calibration = model.population.calibration
            population_llr = np.minimum(calibration.raw_llr(evidence.scores), calibration.bounds[1])
        fits: Doubles = evidence.fits[:, 0] if evidence else np.zeros((len(part), 0))
        return [
            ClaimScore(
                float(ratios[row]),
                float(population_llr[row]),
                float(weighed.ratios.trust[row].min()),
                _novelty_flag(weighed, row),
                float(weighed.pairs.copied[row]),
                int(weighed.pairs.words[row, 0]),
                int(weighed.pairs.words[row, 1]),
                dict(zip(names, fits[row].tolist(), strict=True)),
            )
            for row in range(len(part))
        ]

    scores: list[ClaimScore] = []
    for part in in_batches(scored, claims, lambda claim: characters(([claim.text], claim.known))):
        scores += part
        progress(task, len(scores), len(claims))
    return scores


def with_authors(model: Model, known: Collection, ignore: Sequence[str] = ()) -> tuple[Model, list[str]]:
    """The model with these authors as its population, and what there is to say of that.

    A model that was trained with a population keeps it only if the authors are too few to be one.
    """
    writers = len(set(known.authors or ()))
    if writers <= ENOUGH_WRITERS and isinstance(model, AdaptedModel):
        return model, []
    try:
        # The caller reports what was left out of these texts.
        adapted = with_reference(model, replace(known, notes=(), left_out=[()] * len(known)), ignore)
    except SamehandError as error:
        return model, [f"{str(error).splitlines()[0]} So the model's own writers were used, which says less."]
    assert isinstance(adapted, AdaptedModel)
    few = f"With only {writers} writers, the answers lean on the model's own, which says less."
    return adapted, [*adapted.population.summary.notes, *[few] * (writers <= ENOUGH_WRITERS)]


def population_name(model: Model) -> str:
    return (
        str(model.population.summary) if isinstance(model, AdaptedModel) else "the model's own mix of writers"
    )


def _novelty_flag(weighed: Weighed, row: int) -> str:
    trust = weighed.ratios.trust[row].min(0)
    if weighed.pairs.is_mixed[row]:
        return TWO_LANGUAGES
    if trust.min() < 0.5:
        return NOVELTY_FLAGS[trust.argmin()]
    return UNLIKE if weighed.evidence and weighed.evidence.trust[row].min() < 0.5 else ""
