import pytest

from samehand import SamehandError
from samehand.tasks.segmentation.windows import rolling_windows


def test_windows_have_exactly_their_words_and_the_last_ends_with_the_text():
    found = rolling_windows("A b, c d. E f g h!", 3, 2, True)
    assert [(own.start, own.stop, own.text.strip()) for own in found] == [
        (0, 3, "A b, c"),
        (2, 5, "c d. E"),
        (4, 7, "E f g"),
        (5, 8, "f g h!"),
    ]


def test_a_short_text_is_one_window_by_default():
    assert [own.text.strip() for own in rolling_windows("A b c.", None, None, False)] == ["A b c."]


@pytest.mark.parametrize(
    ("window", "step", "message"),
    [(7000, None, "has 6,000 words"), (10, 11, "pass over"), (10, 1, "5,991 windows")],
)
def test_a_window_that_cannot_be_used_is_refused(window, step, message):
    with pytest.raises(SamehandError, match=message):
        rolling_windows("word " * 6000, window, step, True)
