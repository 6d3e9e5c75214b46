"""The French, German and Chinese here are strings of common words, drawn at random."""

import re
import textwrap
import unicodedata

import numpy as np
import pytest

import samehand
from samehand.features.extractor import ENGLISH_SCORES
from samehand.files import read_collection
from samehand.metrics import auc, cllr
from samehand.text import tokenise
from samehand.verifier.pairs import score_columns

FRENCH = """le la les un une des de du et à dans pour avec sans sur mais donc que qui elle il nous vous était
avait faisait maison jardin rivière fenêtre matin soirée toujours jamais encore déjà peut-être l'homme qu'il
c'était d'une très petite grande vieille lettre enfant mère père voulait disait regardait longtemps ensuite
beaucoup chambre porte chemin village cette leur son ses quand comme après avant pendant chose rien"""
GERMAN = """der die das und nicht ein eine mit sich auf für aber doch schon noch wieder immer hatte wurde sie
ich wir Haus Garten Fenster Abend Mutter Vater sagte ging wollte konnte über nach zwischen vielleicht sehr"""


def write(words, writer, length, seed):
    words = [*words.split(), *",,,,...;!?:"]
    tastes = np.random.default_rng(writer).lognormal(0, 1, len(words))
    return " ".join(np.random.default_rng([writer, seed]).choice(words, length, p=tastes / tastes.sum()))


def spellings(tokens):
    return [tokens.spelling(place) for place in range(len(tokens.hashes))]


def test_accents_greek_and_cyrillic_stay_in_their_words_whatever_the_case_or_form():
    text = "Élève οδός Ёлка"
    assert spellings(tokenise([unicodedata.normalize("NFD", text)])) == text.split()
    assert tokenise([text.upper()]).hashes.tolist() == tokenise([text]).hashes.tolist()


def test_scripts_without_spaces_are_split_by_character():
    assert spellings(tokenise(["北京は。ที่นี่ ok"])) == ["北", "京", "は", "。", "ที่", "นี่", "ok"]


def test_an_elided_word_keeps_its_apostrophe_and_frees_the_next():
    tokens = tokenise(["", "L’homme qu'il"]).elided()
    assert spellings(tokens) == ["L'", "homme", "qu'", "il"]
    assert tokens.is_word.all()
    assert tokens.bounds.tolist() == [0, 0, 4]


def test_french_takes_the_other_path_and_says_so():
    same, other = (samehand.compare(write(FRENCH, 0, 900, 0), write(FRENCH, w, 900, 1)) for w in (0, 1))
    assert same.language == "fr"
    assert "language-independent" in same.model
    assert "in French" in str(same)
    assert other.log10_lr < 0 < same.log10_lr
    assert sum(found.log10_lr for found in same.evidence) == pytest.approx(same.log10_lr)


def test_two_languages_are_inconclusive(prose):
    french = write(FRENCH, 0, 500, 0)
    for known in write(GERMAN, 0, 500, 0), prose.known, [write(FRENCH, 0, 500, 1), prose.known]:
        result = samehand.compare(french, known)
        assert (result.verdict, result.log10_lr) == ("inconclusive", 0)
        assert "different languages" in result.cautions[0].message


@pytest.mark.parametrize("seed", range(4))
def test_a_ratio_depends_on_neither_order_nor_batch_nor_wrapping(seed, prose):
    first, second = write(FRENCH, seed, 300, 0), write(FRENCH, seed % 2, 500, 1)
    wrapped = textwrap.fill(first.replace(" ,", ",").replace("'", "’"), 40, break_on_hyphens=False)
    verifier = samehand.Verifier()
    alone, english = (
        verifier.log10_lr([pair])[0] for pair in [(first, second), (prose.known, prose.stranger)]
    )
    together = verifier.log10_lr([(second, first), (prose.known, prose.stranger), (wrapped, second)])
    assert together == pytest.approx([alone, english, alone], abs=0.01)


@pytest.mark.parametrize("kind", ["letters", "numbers"])
def test_what_is_not_calibrated_prose_gets_a_ratio_near_one(kind):
    def text(seed):
        rng, words = np.random.default_rng(seed), write(FRENCH, 0, 800, seed).split()
        return {
            "letters": " ".join("".join(rng.choice(list("etaoinshrdlu"), rng.integers(2, 9))) for _ in words),
            "numbers": "\n".join(f"{word} | {rng.integers(999)} | {rng.random():.2f}" for word in words),
        }[kind]

    assert abs(samehand.compare(text(0), text(1)).log10_lr) < 0.1


def test_verse_is_weighed_and_a_stranger_is_not_called_the_same():
    def text(writer, seed):
        words = write(FRENCH, writer, 800, seed).split()
        return ",\n".join(" ".join(words[at : at + 7]).capitalize() for at in range(0, 800, 7))

    same, other = (samehand.compare(text(0, 0), text(writer, 1)) for writer in (0, 1))
    assert same.log10_lr > max(other.log10_lr, 0)
    assert other.verdict != "same"


def test_chinese_gets_an_answer_and_a_stranger_is_not_called_the_same():
    def text(writer, seed):
        return write(" ".join("的一是了我不人在他有这个上们来到时大地为子中你说"), writer, 900, seed).replace(
            " ", ""
        )

    same, *others = (samehand.compare(text(0, 0), text(writer, 1)) for writer in range(4))
    assert same.language == "zh"
    assert same.log10_lr > np.log10(2)
    assert max(other.log10_lr for other in others) < min(same.log10_lr, 1)


def test_fitting_adapts_the_other_path_alone_and_is_saved_with_the_model(tmp_path, prose):
    def verse(writer, seed):
        words = write(FRENCH, writer, 240, seed).split()
        return ", ".join(" ".join(words[at : at + 6]).capitalize() for at in range(0, 240, 6))

    pairs, labels = [(verse(n, 0), verse(n + 99 * (n % 2), 1)) for n in range(60)], np.arange(1, 61) % 2
    fitted = samehand.Verifier().fit(pairs[:40], labels[:40])
    assert fitted.score(pairs[40:], labels[40:]) > 0.8
    before, after = (cllr(labels[40:], own.log10_lr(pairs[40:])) for own in (samehand.Verifier(), fitted))
    assert after < before - 0.1
    english = [(prose.known, prose.questioned)]
    assert fitted.log10_lr(english) == samehand.Verifier().log10_lr(english)
    fitted.save(tmp_path / "verse")
    assert samehand.Verifier(tmp_path / "verse").log10_lr(pairs[:5]) == pytest.approx(
        fitted.log10_lr(pairs[:5])
    )


def test_the_shipped_calibration_weighs_only_the_scores_that_other_languages_have():
    model = samehand.load_model()
    for regression in model.languages.regression, *vars(model.languages.limits).values():
        assert regression.weights.shape == model.calibration.regression.weights.shape
        assert not regression.weights[:, score_columns(*ENGLISH_SCORES, "subject", "letters")].any()
    assert (
        model.languages.regression.weights[:, score_columns("frequent_words", "general_words")].any(0).all()
    )


def test_elided_words_do_not_hide_that_a_side_is_in_capitals():
    first, second = write(FRENCH, 0, 900, 0), write(FRENCH, 0, 900, 1)
    assert samehand.compare(first.upper(), second).log10_lr == pytest.approx(
        samehand.compare(first, second).log10_lr, abs=0.01
    )


def test_dropped_accents_change_nothing():
    first, second = write(FRENCH, 0, 900, 0), write(FRENCH, 0, 900, 1)
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", first))
    assert plain != first
    assert samehand.compare(plain, second).log10_lr == pytest.approx(
        samehand.compare(first, second).log10_lr, abs=0.01
    )


def test_a_language_without_training_authors_has_a_general_list_and_says_so():
    finnish = (
        "ja on ei se että hän oli mutta kun niin kuin myös ovat jos vain nyt sitten koska talo päivä vielä"
    )
    result = samehand.compare(write(finnish, 0, 40, 0), write(finnish, 1, 40, 1))
    assert result.population.endswith("for texts in Finnish")
    lists = samehand.load_model().extractor.word_lists
    assert lists.is_general[lists.codes.tobytes().decode().split("\n").index("fi")]
    assert any(caution.cause == "path" and "in Finnish" in caution.message for caution in result.cautions)


@pytest.mark.parametrize(("language", "genre"), [("de", "drama"), ("en", "verse"), ("ja", "prose")])
def test_plays_verse_and_japanese_get_right_verdicts(shared_data, language, genre):
    world = read_collection(shared_data / "world/dev.parquet", authors=True)
    rows = zip(world.authors, world.texts, world.extra["language"], world.extra["genre"], strict=True)
    works = sorted((author, text) for author, text, *kind in rows if kind == [language, genre])
    pairs = [(first, second) for step in (1, 5) for first, second in zip(works, works[step:], strict=False)]
    same = np.array([first[0] == second[0] for first, second in pairs])
    ratios = samehand.Verifier().log10_lr([(first[1], second[1]) for first, second in pairs])
    towards = np.where(same, ratios, -ratios)
    assert auc(same.astype(int), ratios) > 0.85
    assert np.mean(towards >= 1) > 0.15
    assert np.mean(towards <= -1) < 0.04


def test_a_long_pair_is_marked_and_its_habits_are_named(shared_data):
    world = read_collection(shared_data / "world/dev.parquet", authors=True)
    rows = zip(world.authors, world.texts, world.extra["language"], strict=True)
    works = [text for _, text in sorted((author, text) for author, text, code in rows if code == "fr")]
    why = samehand.compare(works[0], works[-3:]).explanation
    assert why.strongest("same") and why.strongest("different")
    habit = why.habits[0]
    uses = len(
        re.findall(rf"(?<![\w]){habit.name[1:-1]}(?!(?<=\w)['’]?\w)", works[0].lower().replace("’", "'"))
    )
    assert habit.questioned == pytest.approx(
        1000 * uses / len(re.findall(r"\w+", works[0])), rel=0.1, abs=0.5
    )
