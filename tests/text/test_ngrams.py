import pytest

from samehand.text.ngrams import lower_words, ngrams


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ann’s mother-in-law didn't pay 20.", "ann mother in law didn pay 20"),
        ("L’homme qu'elle aime", "l homme qu elle aime"),
        ("猫が好き。", "猫 が 好 き"),
    ],
)
def test_words_are_split_as_documented(text, words):
    assert lower_words(text) == words.split()


def test_ngrams_run_across_words():
    assert ngrams(["to", "be", "or"], "words", 2) == ["to be", "be or"]
    assert ngrams(["to", "be"], "characters", 3) == ["to_", "o_b", "_be"]
