"""The language-independent path: which pairs take it, and their measurements and ratios.

Its scores and gauges stand in the places of the English ones, so one kind of calibration serves both paths.
"""

from __future__ import annotations

from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from samehand.errors import SamehandError
from samehand.features import any_language
from samehand.features.any_language import Outline
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import NOVELTY_FEATURES, SCORES
from samehand.features.languages import ENGLISH, chances, identify
from samehand.verifier.arrays import from_arrays
from samehand.verifier.calibration import CHANNELS, NOVELTY_FLAGS, Calibration, Weighing
from samehand.verifier.pairs import PairFeatures

SHIPPED = Path(__file__).parents[1] / "models" / "languages.safetensors"

# One record a pair. The languages are empty for a pair that stays on the English path.
FOREIGN = np.dtype(
    [
        ("languages", "U3", 2),
        ("words", np.int64, 2),
        ("scores", np.float32, len(any_language.SCORES)),
        ("gauges", np.float32, (2, len(NOVELTY_FEATURES))),
    ]
)

SCORE_PLACES = [at for at, channel in enumerate(SCORES.values()) if channel in ("style", "habits")]
_GAUGE_PLACES = [NOVELTY_FEATURES.index(gauge) for gauge in any_language.NOVELTY_FEATURES]
_ENOUGH_PAIRS = 20  # for the path that the fewer of a user's pairs take to be fitted too
_MOST_TEXTS = 12  # of a side, whose language is checked


@cache
def shipped_calibration() -> Calibration:
    return from_arrays(Calibration, load_file(SHIPPED))


def measure_foreign(
    reading: TokenizedBatch, doubted: NDArray[np.bool_], *, english: bool = False
) -> NDArray[np.void] | None:
    """`FOREIGN` records for a paired reading, or None if the `doubted` pairs are all English after all.

    With `english`, those take this path too.
    """
    records, tokens = np.zeros(len(doubted), FOREIGN), reading.tokens
    texts = np.flatnonzero(np.diff(tokens.bounds))
    firsts = np.searchsorted(reading.owners[tokens.bounds[texts]], np.arange(2 * len(doubted) + 1))
    for pair in np.flatnonzero(doubted):
        sides = [texts[firsts[side] : firsts[side + 1]][:_MOST_TEXTS] for side in (2 * pair, 2 * pair + 1)]
        if not all(map(len, sides)):
            continue
        found = chances(tokens, np.concatenate(sides).tolist())
        first, *others = identify(found)
        languages = first, next((other for other in others if other != first), first)
        if english or set(languages) != {ENGLISH}:
            records["languages"][pair] = languages
            doubts = np.split(1 - found.max(1), [len(sides[0])])
            records["gauges"][pair, :, NOVELTY_FEATURES.index("language")] = [
                doubt.mean() for doubt in doubts
            ]
    if not is_foreign(records).any():
        return None
    kept = ~(reading.ignored | reading.copied | reading.repeated)
    outline = Outline(tokens.elided(), reading.owners, kept, 2 * len(doubted))
    records["words"] = outline.count(outline.tokens.is_word).reshape(-1, 2)
    records["scores"] = any_language.scores(outline)
    records["gauges"][..., _GAUGE_PLACES] = any_language.novelty(outline).reshape(len(doubted), 2, -1)
    return records


def join_foreign(parts: list[PairFeatures]) -> NDArray[np.void]:
    return np.concatenate([np.zeros(len(p), FOREIGN) if p.foreign is None else p.foreign for p in parts])


def is_foreign(records: NDArray[np.void]) -> NDArray[np.bool_]:
    return records["languages"][:, 0] != ""


def is_mixed(records: NDArray[np.void]) -> NDArray[np.bool_]:
    return records["languages"][:, 0] != records["languages"][:, 1]


def as_foreign(pairs: PairFeatures) -> PairFeatures:
    """The pairs as this path's calibration sees them."""
    records, scores = join_foreign([pairs]), pairs.scores.copy()
    scores[:, SCORE_PLACES] = records["scores"]
    return PairFeatures(scores, records["words"], records["gauges"], pairs.copied)


def weigh(pairs: PairFeatures, english: Calibration, other: Calibration | None) -> Weighing:
    """Each pair by its own path. Two languages in one pair give a ratio of 1, whatever has been fitted."""
    records, weighing = join_foreign([pairs]), english.weigh(pairs)
    rows, mixed = is_foreign(records), is_mixed(records)
    foreign = (other or shipped_calibration()).weigh(as_foreign(pairs[rows]))
    for field in fields(Weighing):
        getattr(weighing, field.name)[rows] = getattr(foreign, field.name)
    weighing.parts[mixed, : CHANNELS.index("copied")] = weighing.raw_llr[mixed] = 0
    weighing.trust[mixed, :, NOVELTY_FLAGS.index("language")] = 0
    return weighing


def adapt_both(
    english: Calibration,
    other: Calibration | None,
    pairs: PairFeatures,
    labels: NDArray[np.int64],
    *,
    topic: bool,
    worth: float,
) -> tuple[Calibration, Calibration | None]:
    """Fit each path to the labelled pairs that take it."""
    from samehand.verifier.fitting import adapt

    records = join_foreign([pairs])
    native, foreign = ~is_foreign(records), is_foreign(records) & ~is_mixed(records)

    def teaches(rows: NDArray[np.bool_]) -> bool:
        return bool(0 < labels[rows].sum() < rows.sum() >= min(_ENOUGH_PAIRS, len(rows) / 2))

    if not (teaches(foreign) or teaches(native)):
        raise SamehandError(
            "Too few of the labelled pairs have both texts in one language.\n"
            "Give pairs of both classes in one language; a pair in two languages teaches nothing."
        )
    if teaches(foreign):
        start = other or shipped_calibration()
        other = adapt(start, as_foreign(pairs[foreign]), labels[foreign], topic=topic, worth=worth)
        # A wholly copied pair has no words left to show its language, and stays on the English path.
        english = replace(english, overlap=other.overlap)
    if teaches(native):
        english = adapt(english, pairs[native], labels[native], topic=topic, worth=worth)
    return english, other
