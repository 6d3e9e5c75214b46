"""Which scores a calibration may weigh, in English and in other languages."""

from dataclasses import dataclass

from samehand.features.extractor import ENGLISH_SCORES
from samehand.features.multilingual import frequent_words
from samehand.features.variation import DISTANCE_SCORES, SEVERAL_TEXTS, VIEWS


@dataclass(frozen=True)
class ScoreSet:
    rising: tuple[str, ...]  # in the regression, which may not count them against their own sense
    free: tuple[str, ...]  # its other scores
    for_same: tuple[str, ...]  # in the limit on `same`
    for_different: tuple[str, ...]
    more_allowed: tuple[float, float]  # wrong `same` and wrong `different`, in every group


_OF_COUNTS = tuple(name for name in DISTANCE_SCORES if not name.startswith("encoder"))
_NEARNESS = tuple(f"{view}_nearness" for view in VIEWS)

ENGLISH_SET = ScoreSet(
    rising=(*ENGLISH_SCORES, "encoder_nearness"),
    free=("encoder_spread", SEVERAL_TEXTS),
    # An encoder has learnt what parts its training authors, and misses what parts others; patterns miss less.
    for_same=tuple(name for name in _OF_COUNTS if "exclusive" not in name),
    for_different=DISTANCE_SCORES,
    more_allowed=(0.0, 0.0),
)
OTHER_LANGUAGES = ScoreSet(
    rising=("frequent_words", "general_words", "marks", "sentences", "rates", "small_words", *_NEARNESS),
    free=("general_list", "no_word_list", SEVERAL_TEXTS),
    for_same=(
        *ENGLISH_SET.for_same,
        "small_words",
        *(n for n in frequent_words.SCORES if n != "general_words"),
    ),
    # Frequent words are read without case, marks and accents, so an edition hardly parts two texts in them.
    for_different=(*_OF_COUNTS, *frequent_words.SCORES),
    more_allowed=(-0.02, -0.004),  # chosen on the dev authors and PAN14
)
