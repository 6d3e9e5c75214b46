"""Calibrations and word lists of formats 1 to 3, as today's format has them."""

from dataclasses import replace

import numpy as np

from samehand.array_types import Array
from samehand.features.extractor import ENGLISH_SCORES, SCORES
from samehand.features.multilingual import any_language
from samehand.features.multilingual.frequent_words import WordLists
from samehand.features.multilingual.identification import ENGLISH
from samehand.verifier.arrays import from_arrays
from samehand.verifier.pairs import score_columns

Arrays = dict[str, Array]

_UNFITTED_CAUTION = 0.9  # `caution` in formats 1 and 2, where no user's labels had lowered it
_FORMAT_3_SCORES = (*list(SCORES)[: list(SCORES).index("frequent_words") + 1], "no_word_list")


def is_old(calibration: Arrays) -> bool:
    return "ordinary.weights" in calibration or calibration["regression.weights"].shape[1] < len(SCORES)


def migrated(old: Arrays, shipped: Arrays, *, is_english: bool) -> Arrays:
    """Its own weights, bounds and ranges. The limits are the shipped ones, unless it has some for English."""
    if "ordinary.weights" in old:
        old = _as_format_3(old)
    # Other languages' scores stood in the columns of the English ones.
    names = [
        *(ENGLISH_SCORES if is_english else any_language.SCORES),
        *_FORMAT_3_SCORES[len(ENGLISH_SCORES) :],
    ]
    arrays = dict(old)
    for name, table in old.items():
        if name.endswith((".weights", ".centres")):
            arrays[name] = np.zeros((len(table), len(SCORES)))
            arrays[name][:, score_columns(*names[: table.shape[1]])] = table
    if is_english and "limits.same.weights" in old:
        return arrays
    # The record of trials goes, as their ratios would now be other ones.
    kept = {name: value for name, value in arrays.items() if not name.startswith("trials.")}
    return kept | {name: value for name, value in shipped.items() if name.startswith("limits.")}


def word_lists(shipped: Arrays) -> WordLists:
    """In place of format 3's, whose words had accents. Verse and drama stay with its English calibration."""
    lists = from_arrays(WordLists, shipped)
    is_english = np.array(lists.codes.tobytes().decode().split("\n"))[lists.lists] == ENGLISH
    return replace(lists, defers=lists.defers | is_english)


def _as_format_3(old: Arrays) -> Arrays:
    return {
        **{name: value for name, value in old.items() if name.startswith("writers.")},
        **{name: old[name] for name in ("bounds", "edges", "ramps", "overlap")},
        **{f"regression.{name}": old[f"ordinary.{name}"] for name in ("weights", "centres", "offsets")},
        "labelled": (1 - old["caution"] / _UNFITTED_CAUTION).clip(0, 1),
    }
