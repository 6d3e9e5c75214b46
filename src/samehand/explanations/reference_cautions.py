"""Put into words how a population bore on one pair."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from samehand.explanations.findings import Caution
from samehand.features.multilingual.identification import language_name
from samehand.files.validation import listed
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.pairs import PairFeatures
from samehand.verifier.population.fitted import (
    ENOUGH_WORDS,
    ENOUGH_WRITERS,
    MOSTLY,
    FittedPopulation,
    PopulationEvidence,
)
from samehand.verifier.population.novelty import POPULATION_FLAGS

_NOTICED = 0.9
_UNLIKE = {
    "shared": "Both sides have traits that are rare in the reference. Those may be one person's habits, "
    "or may belong to another kind of writing or to an edition.",
    "questioned": "The questioned text is unlike the reference texts.",
    "known": "The known writing is unlike the reference texts.",
    "registers": "The two sides are different kinds of writing, and the reference mixes kinds.",
}


def population_cautions(
    population: FittedPopulation, evidence: PopulationEvidence, pair: PairFeatures
) -> Iterator[Caution]:
    summary, weight, trust = population.summary, float(evidence.weight[0]), evidence.trust[0]
    fate = (
        "was not used"
        if weight < 0.005
        else f"was given a weight of {weight:.0%} against the model's own answer"
    )
    if (pair.languages[0] != summary.language).any():
        language = language_name(summary.language)
        yield Caution(
            "reference-language", f"The reference is in {language} and the case is not, so it {fate}."
        )
        return

    def names(marked: NDArray[np.bool_]) -> str:
        return listed([population.names[at] for at in np.flatnonzero(marked)])

    if evidence.holders[0].any():
        yield Caution(
            "reference-overlap",
            f"The reference holds text of this case, under {names(evidence.holders[0])}. "
            "All of that writer's texts were left out of it.",
        )
    for side, marked in zip(("the questioned text", "the known writing"), evidence.suspected[0], strict=True):
        if marked.any() and trust.min() > 0:
            yield Caution(
                "reference-author",
                f"In the reference, {names(marked)} is very like {side} and may be by its author, so it was "
                "left out. Check who wrote it.",
            )
    writers = int((~(evidence.holders[0] | evidence.suspected[0].any(0))).sum())
    if trust.min() < _NOTICED:
        cause = POPULATION_FLAGS[trust.argmin()]
        yield Caution("reference-unlike", f"{_UNLIKE[cause]} So the reference {fate}.")
    if writers < ENOUGH_WRITERS:
        yield Caution("reference-small", f"The reference has only {writers} other writers, so it {fate}.")
    elif (words := summary.words // summary.writers) < ENOUGH_WORDS:
        yield Caution("reference-small", f"The reference has only {words} words a writer, so it {fate}.")
    elif weight < _NOTICED <= trust.min():
        yield Caution("reference-short", f"One side is very short, so the reference {fate}.")
    if weight >= MOSTLY and evidence.log10_lr[0] >= DECISIVE and population.background.is_grouped:
        yield Caution(
            "reference-mixed",
            "The reference writers fall into groups, such as kinds of writing, and two of one group look "
            "more alike than the ratio allows for. Compare again with only those of the case's kind.",
        )
    if weight and not summary.validated:
        yield Caution(
            "reference-unvalidated",
            "Too few reference writers have two texts under their name, so the ratio could not be "
            "validated on them. It is calibrated as in other populations, and kept between 1/32 and 32.",
        )
