import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.files import extract_prose

WORDS = re.split(
    " ",
    "the ferry left today to-day well-known co-operate re-enter some-one someone mother-in-law knick-knacks "
    "bread-and-butter un-American e-mail w-what 1914-18 semi-detached half-past Orme-Hale rain. References",
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=60), st.integers(12, 80))
def test_wrapping_at_existing_hyphens_gives_the_same_words(words, width):
    wrapped = textwrap.fill(" ".join(words), width, break_long_words=False)
    assert extract_prose(wrapped).text.split() == words


@pytest.mark.parametrize(
    ("typeset", "words"),
    [
        ("For exam-\nple, the keeper was wait-\n  ing.", "For example, the keeper was waiting."),
        ("A situa-\ntion in some-\nthing well-\nknown.", "A situation in something well-known."),
        ("A situa-\ntion to-\nday, as I said to-day.", "A situation to-day, as I said to-day."),
        ("A situa-\ntion of pre-\nand post-war days.", "A situation of pre- and post-war days."),
        ("Die Fäh\u00ad\nre", "Die Fähre"),
        (
            "Die Fäh-\nre war-\ntete am stil-\nlen Was-\nser, ge-\nduldig.",
            "Die Fähre wartete am stillen Wasser, geduldig.",
        ),
        ("He stopped -\nand turned--\nslowly.", "He stopped - and turned-- slowly."),
    ],
)
def test_a_typesetters_hyphens_go_and_the_authors_stay(typeset, words):
    assert extract_prose(typeset).text.split() == words.split()


def test_a_paragraph_that_ends_in_a_dash_is_not_joined_to_the_next():
    text = "The ferry was late. " * 10 + "I said-\nThen it came."
    assert extract_prose(text).text == text
