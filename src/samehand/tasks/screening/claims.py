"""Weigh texts against claimed authors, with the claimed author left out of the population."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.batches import in_batches
from samehand.progress import Progress
from samehand.verifier.calibration import NOVELTY_FLAGS, OVERLAP, Doubles
from samehand.verifier.model import Model
from samehand.verifier.pairs import characters, tokenize_pairs
from samehand.verifier.population.model import AdaptedModel, Weighed, weigh

_FEW_WORDS = 150


@dataclass(frozen=True)
class Claim:
    text: str
    known: Sequence[str]
    without: tuple[str, ...]  # the writers to leave out of the population


@dataclass(frozen=True)
class ClaimScore:
    log10_lr: float  # what `compare` gives
    unguarded: float  # the population's own ratio, however unlike it the texts are
    words: int
    known_words: int
    fits: Mapping[str, float]  # roughly, the log10 ratio that each of the population wrote the text
    cautions: tuple[str, ...]


def score_claims(
    claims: Sequence[Claim], model: Model, ignore: Sequence[str], task: str, progress: Progress
) -> list[ClaimScore]:
    names = model.population.names if isinstance(model, AdaptedModel) else ()

    def scored(part: list[Claim]) -> list[ClaimScore]:
        batch = tokenize_pairs([([claim.text], claim.known) for claim in part], model.extractor, ignore)[0]
        without = np.array([[name in claim.without for name in names] for claim in part], bool)
        weighed = weigh(model, batch, topic=model.weighs_topic, without=without)
        ratios, evidence = weighed.ratios.log10_lr, weighed.evidence
        fits: Doubles = evidence.fits[:, 0] if evidence else np.zeros((len(part), 0))
        return [
            ClaimScore(
                float(ratios[row]),
                float((evidence.log10_lr if evidence else ratios)[row]),
                int(weighed.pairs.words[row, 0]),
                int(weighed.pairs.words[row, 1]),
                dict(zip(names, fits[row].tolist(), strict=True)),
                tuple(_cautions(weighed, row)),
            )
            for row in range(len(part))
        ]

    scores: list[ClaimScore] = []
    for part in in_batches(scored, claims, lambda claim: characters(([claim.text], claim.known))):
        scores += part
        progress(task, len(scores), len(claims))
    return scores


def _cautions(weighed: Weighed, row: int) -> Iterator[str]:
    pairs, evidence = weighed.pairs, weighed.evidence
    if pairs.is_mixed[row]:
        yield "It is not in the language of their earlier work, so style cannot be compared."
        return
    if pairs.copied[row] >= OVERLAP:
        yield f"It overlaps their earlier work word for word ({pairs.copied[row]:.0%}). That was left out."
    if pairs.words[row].min() < _FEW_WORDS:
        side = "It has" if pairs.words[row].argmin() == 0 else "Their earlier work has"
        yield f"{side} only {pairs.words[row].min()} words to go by."
    elif evidence and evidence.trust[row].min() < 0.5:
        yield "It or their earlier work is unlike the other writers', so those counted for little."
    elif (trust := weighed.ratios.trust[row].min(0)).min() < 0.5:
        kinds = NOVELTY_FLAGS[trust.argmin()] == "registers"
        yield (
            "It is another kind of writing than their earlier work."
            if kinds
            else "It or their earlier work is not ordinary prose."
        )
