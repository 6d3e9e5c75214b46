import numpy as np
import pytest

from samehand import SamehandError
from samehand.files import Collection
from samehand.tasks.segmentation.paragraphs import narration, split_paragraphs
from samehand.tasks.texts import in_samples, pieces, sample, without_copies


@pytest.mark.parametrize("seed", range(10))
def test_pieces_hold_the_whole_text_and_a_sample_is_about_its_size(seed, write_as):
    length, size = np.random.default_rng(seed).integers(200, 3000), 150
    text = write_as(seed, length, 0)
    assert "".join(pieces(text, size)) == text
    assert 0.7 * size < len(" ".join(sample([text], size)).split()) < 1.4 * size


def test_samples_are_whole_and_remember_their_work():
    cut = in_samples(Collection("x", ["One two, three four. Five"], ["a"], ["Ann"]), 2)
    assert [text.strip() for text in cut.texts] == ["One two,", "three four."]
    assert (cut.documents, cut.authors, cut.extra) == (["a_1", "a_2"], ["Ann"] * 2, {"work": ["a"] * 2})
    with pytest.raises(SamehandError, match="a sample needs 9"):
        in_samples(cut, 9)


def test_later_texts_lose_what_earlier_ones_had_but_not_what_each_other_has():
    old, new = "one two three four five six seven eight nine", "a b c d e f g h i j"
    assert without_copies([old, f"Look: {old}"], [f"{old} Yes.", new, new]) == (
        [old, "Look:"],
        ["Yes.", new, new],
    )


@pytest.mark.parametrize(
    "text", ["One, two.\nThree, four.", "One, two.\r\n\r\nThree, four.\r\n", "One,\ntwo.\n\nThree,\nfour."]
)
def test_paragraphs_are_lines_unless_the_lines_are_wrapped(text):
    assert split_paragraphs(text) == ["One, two.", "Three, four."]


@pytest.mark.parametrize("paragraph", ['"Go," she said. "Now."', "'Don't go,' she said."])
def test_narration_is_what_is_not_spoken(paragraph):
    assert narration(paragraph) == "she said."
