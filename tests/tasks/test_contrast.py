import pytest

import samehand


def test_zeta_is_the_share_with_a_word_plus_the_other_share_without_it():
    first = "the upon upon  the upon sea  the sea sea  the upon on  spare"
    result = samehand.contrast(first, "the on on  the on sea", segment_words=3)
    assert result.table() == {
        "word": ["upon", "sea", "the", "on"],
        "zeta": [1.75, 1, 1, 0.25],
        "first": [0.75, 0.5, 1, 0.25],
        "second": [0, 0.5, 1, 1],
    }
    assert ([m.word for m in result.preferred], [m.word for m in result.avoided]) == (["upon"], ["on"])
    assert (result.segments, result.passed_over) == ((4, 2), (1, 0))
    assert "by chance" in result.cautions[0]


def test_a_segment_starts_with_its_text_and_the_ends_are_pooled():
    result = samehand.contrast(["a a x", "b b x"], ["c", "c"], segment_words=2)
    assert {m.word: m.first for m in result.preferred} == pytest.approx(dict.fromkeys("abx", 1 / 3))
    assert result.segments == (3, 1)


def test_ngrams_can_be_contrasted():
    result = samehand.contrast("so it is " * 200, "it so is " * 200, ngram_size=2)
    assert "so it" in [marker.word for marker in result.preferred]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "only 2 words"),
        ({"segment_words": 0}, "segment size is 0"),
        ({"top": -1}, "above 0"),
        ({"segment_words": 1, "ngram_size": 2}, "holds no word 2-grams"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(samehand.SamehandError, match=message):
        samehand.contrast("Too short.", "Long enough. " * 100, **settings)
