from itertools import permutations

import numpy as np
import pytest

from samehand import compare, load_model
from samehand.explanations.known_texts import odd_texts


def said(result):
    return [caution.message for caution in result.cautions if caution.cause == "known"]


def test_a_stranger_among_the_known_texts_is_named_and_still_counted(prose, voices):
    first, *others = voices["diarist"]
    result = compare(prose.questioned, [first, prose.stranger, *others])
    assert said(result) == [
        "Known text 2 is the odd one among the known texts. Check who wrote it, or leave it out."
    ]
    assert result.known_words > compare(prose.questioned, voices["diarist"]).known_words + 300


def test_one_voices_texts_have_no_odd_one(voices):
    for texts in voices.values():
        assert odd_texts(texts, load_model()) == odd_texts(texts[:2], load_model()) == []


def test_the_order_of_the_texts_does_not_change_which_is_odd(prose, voices):
    for texts in list(permutations([prose.stranger, *voices["diarist"]]))[::5]:
        assert odd_texts(texts, load_model()) == [texts.index(prose.stranger)]


class Fixed:
    """A model that gives each questioned text, known by its first letter, a set ratio."""

    def __init__(self, ratios):
        self.style_only, self._ratios = self, dict(zip("abcdefgh", ratios, strict=False))

    def log10_lr(self, pairs, ignore):
        assert not any(questioned in known for (questioned,), known in pairs)
        return np.array([self._ratios[questioned[0]] for (questioned,), _ in pairs])


@pytest.mark.parametrize(
    ("ratios", "odd"),
    [
        ([1.0, -0.6, 0.8], [1]),
        ([0.0, -0.6, -0.1], []),  # hardly worse than the others
        ([2.0, -0.2, 2.0], []),  # worse, but hardly leaning towards another author
        ([-1.1, -1.1], [0, 1]),
        ([-0.9, -0.9], []),
        ([-3.0], []),
    ],
)
def test_a_text_must_both_lean_away_and_stand_out(ratios, odd):
    assert odd_texts([letter * 500 for letter in "abc"[: len(ratios)]], Fixed(ratios)) == odd


def test_a_scrap_is_never_the_odd_one_and_does_not_shift_the_others_places():
    assert odd_texts(["a" * 50, "b" * 500, "c" * 500, "d" * 500], Fixed([-5, 1, 1, -1])) == [3]
