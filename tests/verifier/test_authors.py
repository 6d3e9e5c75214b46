import pytest

from samehand import SamehandError
from samehand.verifier.authors import Text, draw_pairs


def test_one_authors_pairs_cross_works_and_strangers_share_a_genre():
    texts = [
        Text(f"{genre}{author}", f"{genre}{author}{work}", genre, f"{genre}{author}{work} " * 200)
        for genre in "xy"
        for author in "ab"
        for work in "123"
    ]
    drawn = draw_pairs(texts, 50, (20, 400))
    assert sum(drawn.labels) == len(drawn.pairs) / 2 == 50
    for pair, label in zip(drawn.pairs, drawn.labels, strict=True):
        first, second = (set(" ".join(side).split()) for side in pair)
        assert not first & second
        assert len({work[0] for work in first | second}) == 1
        assert len({work[:2] for work in first | second}) == 2 - label


def test_authors_of_one_work_each_are_refused():
    with pytest.raises(SamehandError, match="two or more works"):
        draw_pairs([Text(author, author, "", "Some text.") for author in "abc"], 5, (20, 50))
