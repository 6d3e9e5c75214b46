import numpy as np
import polars as pl
import pytest

import samehand
from samehand import SamehandError
from samehand.recipes.delta import DeltaClassifier
from samehand.recipes.impostors import ImpostorsClassifier
from samehand.tasks.attribution import candidates


@pytest.fixture(scope="module")
def questioned(write_as):
    return [write_as(writer, 300, 9) for writer in range(3)]


@pytest.fixture(scope="module")
def closed(questioned, class_essays):
    return samehand.attribute(questioned, class_essays, closed=True)


def test_a_closed_answer_names_each_writer_and_its_probabilities_sum_to_one(closed):
    assert closed.authors == ["Ann", "Ben", "Cy"]
    for answer in closed:
        assert sum(chance for _, chance in answer.ranking) == pytest.approx(1)
        assert 0.5 < answer.probability < 0.995


def test_a_name_comes_with_the_word_that_imitation_was_not_tested(closed, class_essays):
    assert "imitation was not tested" in " ".join(str(closed).split())
    assert "imitation was not tested" in str(closed.to_dict())
    assert "imitation" not in str(samehand.attribute("Too few words.", class_essays))


def test_it_says_how_often_it_is_right_and_which_habits_decided(closed):
    assert (closed.check.right, closed.check.tested) == (12, 12)
    assert "12 of 12" in str(closed)
    assert closed[0].habits
    for habit in closed[0].habits:
        assert abs(habit.questioned - habit.leader) <= abs(habit.questioned - habit.runner_up) + 0.2


def test_an_answer_depends_on_neither_the_batch_nor_the_order(closed, questioned, class_essays):
    turned = {name: texts[::-1] for name, texts in reversed(class_essays.items())}
    alone = samehand.attribute(questioned[1], turned, closed=True)[0]
    assert alone.probability == pytest.approx(closed[1].probability, abs=0.005)


def test_the_check_leaves_out_every_part_of_a_work(write_as):
    # Each work has a voice of its own, so only its other chapters could vouch for a chapter.
    def known(first):
        return pl.DataFrame(
            {"author": "AB"[work % 2], "work": str(work), "text": write_as(work, 300, chapter)}
            for work in range(first, first + 8)
            for chapter in range(3)
        )

    def accuracy(texts):
        return samehand.attribute("A text.", texts, closed=True).check.accuracy

    assert accuracy(known(0).drop("work")) > 0.9
    assert np.mean([accuracy(known(first)) for first in (0, 8, 16)]) < 0.8


def test_one_known_text_each_is_enough(questioned, class_essays):
    result = samehand.attribute(questioned, {name: own[0] for name, own in class_essays.items()}, closed=True)
    assert result.authors == ["Ann", "Ben", "Cy"]
    assert result.check.accuracy is None


def test_more_text_wins_no_favour(write_as):
    known = {
        "Much": [write_as(0, 120, seed) for seed in range(110)],
        "Little": [write_as(0, 120, 200 + n) for n in range(6)],
    }
    said = samehand.attribute([write_as(0, 120, 300 + n) for n in range(60)], known, closed=True)
    assert 0.35 < np.mean([dict(answer.ranking)["Much"] for answer in said]) < 0.65


def test_too_much_known_text_is_thinned_from_those_who_have_most(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_PIECES", 10)
    known = candidates.Candidates.of(
        list("abcdefghijklmnopqrst"), ["A"] * 17 + ["B"] * 3, list(map(str, range(20)))
    )
    assert np.bincount(known.authors).tolist() == [7, 3]
    assert known.unread == 0.5


def test_a_copy_of_a_known_text_names_nobody(prose):
    answer = samehand.attribute(prose.known, {"Ann": [prose.known, prose.questioned], "Ben": prose.stranger})[
        0
    ]
    assert answer.author is None
    assert "word for word" in answer.cautions[0]


def test_names_that_decide_a_closed_answer_are_owned_up_to(write_as):
    def about(writer, seed, names):
        rng, words = np.random.default_rng(seed), write_as(writer, 300, seed).split()
        return " ".join(word + f" {rng.choice(names)}" * (at % 3 == 0) for at, word in enumerate(words))

    north, south = ([f"{stem}{end}" for end in "abcdefghijklmnopqrstuvwxyz"] for stem in ("Quorv", "Zelth"))
    known = {
        "Ann": [about(0, n, north) for n in range(4)],
        "Ben": [about(0, 10 + n, south) for n in range(4)],
    }
    texts = [about(0, 20 + n, north) for n in range(8)]
    result = samehand.attribute(texts, known, closed=True)
    flagged = [answer for answer in result if answer.topic_words]
    assert set(result.authors) == {"Ann"}
    assert flagged[0].topic_words[0].startswith("Quorv")
    assert "Names and rare words decided" in str(flagged[0])
    assert set(samehand.attribute(texts, known).authors) == {None}


def test_two_candidates_get_their_preferred_words(class_essays):
    known = {
        "Ann": [text.replace(". ", ". Whilst ") for text in class_essays["Ann"]],
        "Ben": class_essays["Ben"],
    }
    zeta = samehand.attribute("A text.", known, closed=True).zeta
    assert "whilst" in [marker.word for marker in zeta.preferred]
    assert all(marker.zeta < 1 for marker in zeta.avoided)


@pytest.mark.parametrize("classifier", [DeltaClassifier(), ImpostorsClassifier(rounds=10)])
def test_another_classifier_can_rank_the_candidates(classifier, questioned, class_essays):
    result = samehand.attribute(questioned, class_essays, closed=True, classifier=classifier)
    assert result.authors == ["Ann", "Ben", "Cy"]
    assert result.check.tested == 12


def test_ten_words_name_nobody(class_essays):
    answer = samehand.attribute("It was late, and none of us had eaten yet.", class_essays)[0]
    assert answer.author is None
    assert "only 10 words" in answer.cautions[0]


def test_too_little_evidence_is_not_called_none_of_these(class_essays):
    result = samehand.attribute("It was late, and none of us had eaten yet.", class_essays)
    assert (result[0].verdict, result[0].headline[:11]) == ("inconclusive", "cannot tell")
    assert list(result.table())[:5] == ["document", "author", "probability", "verdict", "likeliest"]
    assert "only 10 words" in result.table()["cautions"][0]


def test_many_candidates_are_the_population_and_give_all_three_answers(write_as):
    known = {f"Writer {n}": [write_as(n, 300, seed) for seed in range(3)] for n in range(1, 13)}
    texts = [write_as(3, 400, 9), write_as(3, 20, 8), *(write_as(n, 400, 9) for n in range(77, 83))]
    result = samehand.attribute(texts, known)
    assert [(answer.verdict, answer.author) for answer in result[:2]] == [
        ("named", "Writer 3"),
        ("inconclusive", None),
    ]
    assert {answer.verdict for answer in result[2:]} == {"none", "inconclusive"}
    assert "36 texts by 12 authors" in result.population
    compared = samehand.compare(texts[0], known["Writer 3"], reference=known)
    assert result[0].log10_lr == pytest.approx(compared.log10_lr, abs=0.01)


def test_a_closed_tie_names_nobody(class_essays):
    german = (
        "Am nächsten Morgen gingen wir über die Brücke, und niemand wusste, ob der Zug noch kommen würde. "
    )
    german += "Sie hatte den Brief nicht gelesen, weil ihr Bruder ihn schon am Abend zuvor verbrannt hatte."
    (answer,) = samehand.attribute(german, class_essays, closed=True)
    assert (answer.verdict, answer.author, answer.likeliest) == ("inconclusive", None, None)


def test_one_candidate_is_judged_as_compare_would(prose):
    for text in prose.questioned, prose.stranger:
        answer, compared = (
            samehand.attribute(text, {"Ann": prose.known})[0],
            samehand.compare(text, prose.known),
        )
        assert answer.ranking[0][1] == pytest.approx(compared.probability, abs=0.03)
        assert (answer.author == "Ann") == (compared.verdict == "same")


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({}, "no candidates"),
        ({"Ann": "One."}, "only one candidate"),
        ({"Ann": [], "Ben": "Two."}, "no text"),
        ({"Ann": "One.", "Ben": "One."}, "same text"),
    ],
)
def test_known_texts_that_cannot_serve_are_refused(known, message):
    with pytest.raises(SamehandError, match=message):
        samehand.attribute("A text.", known, closed=True)


def test_the_disputed_federalist_papers_go_to_madison(table):
    papers = table("benchmarks/federalist")
    known = papers.filter(pl.col("author").is_in(["HAMILTON", "MADISON"])).group_by("author").head(12)
    result = samehand.attribute(
        papers.filter(pl.col("author") == "HAMILTON OR MADISON").head(4), known, closed=True
    )
    assert set(result.authors) == {"MADISON"}


def test_a_stranger_in_a_candidates_thread_is_not_taken_for_the_candidate(table):
    posts = (
        table("modern/dev")
        .filter(pl.col("corpus") == "stackexchange/onstartups")
        .select("author", "work", "text")
    )
    regulars = posts.group_by("author").len().sort("len", "author").tail(8)["author"].to_list()
    known = posts.filter(pl.col("author").is_in(regulars)).unique("text", maintain_order=True)
    replies = posts.filter(
        ~pl.col("author").is_in(regulars), pl.col("work").is_in(known["work"].to_list())
    ).head(30)
    said = samehand.attribute(replies["text"].to_list(), known).authors
    assert len(said) >= 20
    assert len(said) - said.count(None) <= 1
