"""What must be right by default."""

import re
import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand import Verifier, compare, load_model

CODE = "\n".join(f"if (x_{n} >= y[{n} + 1]) {{ total += f(x_{n}, {n * 7}) * 0.5; }}" for n in range(60))
TABLE = "\n".join(f"{1900 + n} | {n * 37 % 101}.{n % 10} | {n * 13}% | north" for n in range(80))
HEADWORDS = (
    "Abbey Barges Canals Docks Eels Ferries Granaries Harbours Inns Jetties Kilns Locks Mills Nets Oars"
)
INDEX = "\n".join(
    f"{word}, decline of, {n * 7 + 3}, {n * 11 + 90}-{n * 11 + 94}"
    for n, word in enumerate(HEADWORDS.split())
)
VERSE = """The lamps are out along the quay,
And no one calls the boats to land,
But still the slow and patient sea,
That owes us nothing, sifts the sand.
I walked there when the year was new,
When all the roofs were white with rime,
And thought of what I meant to do,
As if there were no end of time;
The gulls went over, one by one,
With nothing in their cry for me,
And what I meant is left undone,
While still the sand goes out to sea."""
FRENCH = """
Nous étions arrivés trop tard pour le dernier bac, et la patronne nous fit monter dans une chambre
qui sentait la pomme. Mon frère voulait repartir à pied par la digue ; je lui rappelai qu'il ne
savait pas nager, ce qui le mit de fort mauvaise humeur. Toute la nuit nous entendîmes la rivière
pousser des branches contre les pieux, et le matin il n'y avait plus de chemin du tout, seulement
une grande eau grise où tournait une barrière.
"""


def channel(result, name):
    return next(found for found in result.evidence if found.channel == name)


def causes(result):
    return {caution.cause for caution in result.cautions}


def test_one_voice_scores_above_two(prose):
    assert (
        compare(prose.questioned, prose.known).log10_lr
        > 0
        > compare(prose.questioned, prose.stranger).log10_lr
    )


def test_shared_names_and_rare_words_are_shown_and_do_not_raise_the_ratio(prose):
    def with_words(text, name, rare):
        return re.sub(r"\b(it|that)\b", lambda found: name if found[0] == "it" else rare, text)

    first = with_words(prose.questioned, "Quillondar", "snerking")
    shared = compare(first, with_words(prose.stranger, "Quillondar", "snerking"))
    apart = compare(first, with_words(prose.stranger, "Vesterby", "glorping"))
    assert shared.log10_lr == pytest.approx(apart.log10_lr, abs=1e-6)
    assert {"Quillondar", "snerking"} <= set(channel(shared, "topic").examples)
    assert channel(shared, "topic").log10_lr == 0


def test_a_quotation_is_shown_and_is_not_style(prose):
    quotation = prose.questioned.split("\n\n")[1]
    quoting = compare(prose.questioned, f"{prose.stranger} {quotation}")
    without = compare(prose.questioned.replace(quotation, ""), prose.stranger)
    assert quoting.log10_lr == pytest.approx(without.log10_lr, abs=0.05)
    assert channel(quoting, "copied").examples == (quotation,)


def test_identical_texts_are_inconclusive(prose):
    result = compare(prose.known, prose.known)
    assert (result.verdict, result.log10_lr, causes(result)) == ("inconclusive", 0, {"copied"})


@pytest.mark.parametrize("own_words", [10, 100])
def test_a_mostly_copied_text_is_reported_as_copied_and_not_as_short(prose, own_words):
    copy = " ".join([*prose.stranger.split()[:own_words], prose.known])
    for result in compare(copy, prose.known), compare(copy, f"{prose.known} {prose.questioned}"):
        assert "copied" in causes(result) and "short" not in causes(result)


def test_a_duplicate_among_the_known_texts_is_named_and_left_out(prose):
    result = compare(prose.questioned, [prose.known, prose.questioned])
    assert result.log10_lr == compare(prose.questioned, prose.known).log10_lr
    assert "Known text 2" in result.cautions[0].message


def test_repeating_a_text_adds_no_evidence(prose):
    once = compare(prose.questioned, prose.known).log10_lr
    assert compare(prose.questioned, [prose.known] * 5).log10_lr == pytest.approx(once, abs=0.01)
    assert compare(prose.questioned * 20, prose.known).log10_lr == pytest.approx(once, abs=0.01)


def test_an_ignored_template_is_left_out(prose):
    question = "Describe a night spent away from home, and say what (if anything) you learned from it."
    result = compare(f"{question}\n{prose.questioned}", prose.known, ignore=question)
    assert result.log10_lr == pytest.approx(compare(prose.questioned, prose.known).log10_lr, abs=0.01)
    assert [(part.kind, part.words) for part in result.left_out] == [("ignored text", 16)]


def test_the_ratio_shrinks_with_the_text(prose):
    words = prose.questioned.split()
    sizes = [abs(compare(" ".join(words[:count]), prose.known).log10_lr) for count in (3, 20, 400)]
    assert sizes[0] == 0
    assert sizes[1] < sizes[2]
    assert "short" in causes(compare("Three words only.", prose.known))


@pytest.mark.parametrize(
    ("text", "cause"), [(CODE, "symbols"), (TABLE, "symbols"), (INDEX, "symbols"), (VERSE, "verse")]
)
def test_what_is_not_prose_gets_a_ratio_near_1_and_a_cause(prose, text, cause):
    lines = text.splitlines()
    for result in compare(text, prose.known), compare("\n".join(lines[::2]), "\n".join(lines[1::2])):
        assert abs(result.log10_lr) < 0.1
        assert cause in causes(result)


def test_two_languages_are_inconclusive(prose):
    result = compare(FRENCH, prose.known)
    assert result.log10_lr == 0
    assert any(cause.startswith("language") for cause in causes(result))


def test_no_ratio_passes_what_the_validation_supports(write_as):
    result = compare(write_as(1, 20_000, 0), write_as(1, 20_000, 1))
    assert 0 <= result.log10_lr < load_model().calibration.bounds.max() < 3


@pytest.mark.parametrize(
    "change",
    [
        lambda text: textwrap.fill(text, 50),
        lambda text: text.replace(" ", "   ").replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ"),
        lambda text: "\ufeff" + text.replace("er", "e\u200br").replace("on", "o\u00adn"),
        lambda text: text.replace("'", "’").replace(' "', " “ ").replace('"', "”"),
        lambda text: text.replace("—", "--"),
        lambda text: text.replace("—", " -- "),
        lambda text: (
            text.replace(" was ", " [Pg 6] was ").replace(" had ", " had[45] ").replace(" of ", " p. 93 of ")
        ),
    ],
)
def test_typography_does_not_change_the_score(prose, change):
    text = prose.questioned + ' She said "a well-kept café"—and that was all.'
    assert compare(change(text), prose.known).log10_lr == pytest.approx(
        compare(text, prose.known).log10_lr, abs=1e-4
    )


def test_order_does_not_change_the_score(prose):
    assert compare(prose.known, prose.stranger).log10_lr == pytest.approx(
        compare(prose.stranger, prose.known).log10_lr, abs=1e-3
    )
    known = [prose.known, prose.stranger]
    assert compare(prose.questioned, known).log10_lr == compare(prose.questioned, known[::-1]).log10_lr


def test_the_batch_does_not_change_the_score(labelled_pairs):
    pairs = labelled_pairs[0]
    alone = [compare(*pair).log10_lr for pair in pairs]
    assert Verifier().log10_lr(pairs[::-1] * 5) == pytest.approx(np.tile(alone[::-1], 5), abs=1e-4)


def test_a_long_text_is_read_to_its_end(write_as):
    start, known = write_as(1, 6000, 0), write_as(2, 3000, 0)
    one, other = (compare(f"{start} {write_as(writer, 6000, 1)}", known) for writer in (2, 3))
    assert one.questioned_words >= 12_000
    assert one.log10_lr > other.log10_lr


@settings(derandomize=True, deadline=None, max_examples=100)
@given(*[st.text(min_size=1).filter(str.strip)] * 2)
def test_any_two_strings_get_a_sound_answer(first, second):
    result = compare(first, second)
    assert result.verdict == "inconclusive"
    assert sum(found.log10_lr for found in result.evidence) == pytest.approx(result.log10_lr)
    assert str(result).replace("\n", "").isprintable() or not (first + second).isprintable()
