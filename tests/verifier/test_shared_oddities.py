"""What a group shares is no evidence for one author. The texts are invented, in three voices."""

import re
import textwrap
from itertools import combinations, permutations

import pytest

from samehand import Verifier


def transcribed(text):
    return re.sub(r"[^\w\s]", "", text.replace(", ", " you know ").replace(". ", " um so ")).lower()


# The first two are among those that the limits were fitted with.
ODDITIES = {
    "lower case": str.lower,
    "citations": lambda text: re.sub(r"(?<=[a-z])\.(?=\s)", " (ibid., 12).", text),
    "ellipses": lambda text: text.replace(".", "..."),
    "scare quotes": lambda text: re.sub(r"\b(the \w+)", r"'\1'", text),
    "a stock phrase": lambda text: text.replace(", ", ", as it were, "),
    "an editor's notes": lambda text: text.replace(". ", " [sic]. "),
    "quoted mail": lambda text: textwrap.indent(textwrap.fill(text, 70), "> "),
    "a transcript": transcribed,
}


@pytest.fixture(scope="module", params=["shipped", "trained"])
def verifier(request, labelled_pairs):
    return Verifier().fit(*labelled_pairs) if request.param == "trained" else Verifier()


@pytest.mark.parametrize("oddity", ODDITIES)
def test_an_oddity_on_both_sides_does_not_make_strangers_the_same(verifier, voices, oddity):
    changed = [list(map(ODDITIES[oddity], texts)) for texts in voices.values()]
    whole = ["\n\n".join(texts) for texts in changed]
    pairs = [
        *combinations(whole, 2),
        *((whole[first], changed[second]) for first, second in permutations(range(3), 2)),
    ]
    assert verifier.log10_lr(pairs).max() < 1


def test_the_same_voices_can_still_be_confirmed(voices):
    assert (Verifier().log10_lr([(texts[0], texts[1:]) for texts in voices.values()]) >= 1).any()


@pytest.mark.parametrize("oddity", ["lower case", "citations", "quoted mail", "a transcript"])
def test_an_oddity_on_one_side_does_not_make_one_voice_two(voices, oddity):
    pairs = [
        (ODDITIES[oddity](texts[at]), texts[:at] + texts[at + 1 :])
        for texts in voices.values()
        for at in range(3)
    ]
    assert Verifier().log10_lr(pairs).min() > -1
