"""Each invented word spells its genre, author, work and place, so a drawn text shows where it came from."""

from collections import Counter

import numpy as np
import pytest

from samehand.verifier.authors import CHARACTERS, Text
from samehand.verifier.trials import Conditions, Corpus, pair_cases

AUTHORS = "xa", "xb", "xc", "ya", "yb"


def work(author, number, words=1500):
    text = " ".join(f"{author}{number}{place:04}" for place in range(words))
    return Text(author, f"{author}{number}", author[0], text)


def sources(text, letters):
    return {word[:letters] for word in text.split()}


@pytest.fixture(scope="module")
def corpus():
    return Corpus([work(author, number) for author in AUTHORS for number in range(4)])


def cases_of(corpus, conditions, count=10, seed=0):
    return corpus.cases(conditions, count, np.random.default_rng(seed))


@pytest.mark.parametrize(
    "conditions", [Conditions(300, 1, 300), Conditions(300, 5, 500), Conditions(3000, 2, 1000)]
)
def test_a_case_has_the_shape_asked_for_and_no_work_on_both_sides(corpus, conditions):
    cases = cases_of(corpus, conditions)
    assert Counter(case.author for case in cases) == dict.fromkeys(AUTHORS, 2)
    for case in cases:
        known = " ".join(case.known)
        assert sources(f"{case.questioned} {known}", 2) == {case.author}
        assert not sources(case.questioned, 3) & sources(known, 3)
        assert len(set(known.split())) == len(known.split())
        assert [len(text) / CHARACTERS for text in (case.questioned, *case.known)] == pytest.approx(
            [conditions.words, *[conditions.known_words] * conditions.known_texts], rel=0.1
        )


def test_whole_works_are_taken_whole_with_their_parts_joined():
    parts = [work("xa", 0, 200), work("xa", 1, 200), work("xa", 0, 300)]
    (case,) = cases_of(Corpus(parts), Conditions(None), 1)
    assert {case.questioned, *case.known} == {f"{parts[0].text}\n{parts[2].text}", parts[1].text}


def test_authors_with_one_work_or_too_few_words_give_no_case():
    corpus = Corpus([work("xa", 0), work("xb", 0, 40), work("xb", 1, 40), work("xc", 0), work("xc", 1)])
    assert {case.author for case in cases_of(corpus, Conditions(300, 1, 300))} == {"xc"}
    assert cases_of(corpus, Conditions(30_000, 1, 300)) == []


def test_the_seed_alone_decides_the_cases(corpus):
    first, again, other = (cases_of(corpus, Conditions(300, 2, 300), seed=seed) for seed in (0, 0, 1))
    assert first == again != other


def test_the_same_known_texts_meet_their_author_and_a_stranger_of_their_genre(corpus):
    cases = cases_of(corpus, Conditions(300, 2, 300))
    trials = list(pair_cases(cases, np.random.default_rng(0)))
    for case, own, other in zip(cases, trials[::2], trials[1::2], strict=True):
        assert (own.pair, own.same, other.same) == (([case.questioned], case.known), True, False)
        assert (other.pair[1], other.author) == (case.known, case.author)
        (stranger,) = sources(other.pair[0][0], 2)
        assert stranger != case.author and stranger[0] == case.genre


def test_near_strangers_are_those_listed_and_an_author_with_none_is_left_out(corpus):
    near = dict.fromkeys(AUTHORS, ()) | {"xa": ["xc", "ya"]}
    trials = list(pair_cases(cases_of(corpus, Conditions(300, 1, 300)), np.random.default_rng(0), near))
    assert [(trial.author, *sources(trial.pair[0][0], 2)) for trial in trials] == [
        ("xa", "xa"),
        ("xa", "xc"),
    ] * 2
