import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.text import Shape, tokenise


def spellings(text):
    tokens = tokenise([text])
    return [tokens.spelling(at) for at in range(len(tokens.hashes))]


def test_words_endings_and_marks_are_split():
    assert spellings("'Don't go--it's 3rd-rate, café!'") == [
        *["'", "Don", "'t", "go", "—", "it", "'s", "3rd", "-", "rate", ",", "café", "!", "'"]
    ]


def test_case_is_in_the_shape_and_not_in_the_hash():
    tokens = tokenise(["river River RIVER 12 ;"])
    assert len(set(tokens.hashes[:3])) == 1
    assert list(tokens.shapes) == list(Shape)


def test_hashes_are_those_that_saved_models_hold():
    assert tokenise(["the"]).hashes.tolist() == [2357367773013205206]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=5))
def test_a_text_has_the_same_tokens_in_any_batch(texts):
    together = tokenise(texts)
    for at, text in enumerate(texts):
        own, alone = slice(*together.bounds[at : at + 2]), tokenise([text])
        for field in "hashes", "endings", "shapes":
            assert np.array_equal(getattr(together, field)[own], getattr(alone, field))
