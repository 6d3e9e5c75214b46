import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.text import normalise

seeded = settings(derandomize=True, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("“It’s late,” she said.", '"It\'s late," she said.'),
        ("one\r\n  two\tthree\u00a0four", "one two three four"),
        ("wait--no", "wait—no"),
        ("wait –– no", "wait — no"),
        ("ﬁne ofﬁce, encyclopædia…", "fine office, encyclopaedia..."),
        ("\ufeffin\u00advis\u200bible", "invisible"),
        ("the [Pg 6] old [45] mill {xiv} p. 93 stood", "the old mill {xiv} stood"),
        ("the old [Page\nxii] mill", "the old mill"),
        ("Hurry up. 12 of them came.", "Hurry up. 12 of them came."),
        ("a _very_ good one", "a very good one"),
    ],
)
def test_what_the_author_did_not_choose_is_removed(typed, clean):
    assert normalise(typed) == clean


@seeded
@given(st.text())
def test_unicode_form_does_not_matter(text):
    assert normalise(unicodedata.normalize("NFD", text)) == normalise(unicodedata.normalize("NFC", text))


@seeded
@given(st.lists(st.text(min_size=1)), st.sampled_from(["\n", "\r\n", "   ", "\t", "\u00a0", " \u200b "]))
def test_the_kind_of_space_does_not_matter(words, space):
    assert normalise(space.join(words)) == normalise(" ".join(words))
