import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand import Verifier, compare, load_model
from samehand.features.batch import TokenizedBatch
from samehand.features.named_habits import NAMES, count_habits
from samehand.files import read_pairs
from samehand.text import normalise
from samehand.verifier.error_rates import error_rates
from samehand.verifier.records import TrialRecord
from samehand.verifier.storage import save_model

TOKEN = re.compile(r"\w+|\S")


def without(text, spans):
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def removal_moves(pairs, kind, seed=0):
    """Each pair's change in log10 without its marks of one kind, and without random spans of their sizes."""
    rng, moves = np.random.default_rng(seed), []
    for questioned, known in pairs:
        result, cuts = compare(questioned, known), ([], [])
        for text in result.explanation.texts:
            marked = [(mark.start, mark.end) for mark in text.marks if mark.kind == kind]
            tokens = [token.span() for token in TOKEN.finditer(text.text)]
            sizes = [len(TOKEN.findall(text.text[start:end])) for start, end in marked]
            firsts = [rng.integers(len(tokens) - size + 1) for size in sizes]
            random = [
                (tokens[at][0], tokens[at + size - 1][1]) for at, size in zip(firsts, sizes, strict=True)
            ]
            cuts[0].append(without(text.text, marked))
            cuts[1].append(without(text.text, random))
        moves.append([compare(*texts).log10_lr - result.log10_lr for texts in cuts])
    return np.array(moves).T


def marked_words(result, kind):
    return [words for words, _ in result.explanation.strongest(kind)]


@pytest.mark.parametrize(("kind", "sign"), [("same", -1), ("different", 1)])
def test_removing_marked_spans_moves_the_ratio_far_more_than_removing_random_ones(prose, kind, sign):
    parts = [text.split("\n\n") for text in vars(prose).values()]
    halves = ["\n\n".join(paragraphs[first::2]) for paragraphs in parts for first in (0, 1)]
    pairs = [(first, second) for at, first in enumerate(halves) for second in halves[:at]]
    marked, random = removal_moves(pairs, kind)
    assert (sign * marked > 0).mean() > 0.85
    assert (sign * marked).mean() > 3 * np.abs(random).mean()


@pytest.mark.parametrize(("kind", "sign"), [("same", -1), ("different", 1)])
@pytest.mark.parametrize("name", ["modern", "crosswork-300", "crosswork-1000"])
def test_marks_are_faithful_on_real_pairs(shared_data, request, name, kind, sign):
    table = read_pairs(shared_data / f"pairs/{name}-dev.parquet")
    rows = np.random.default_rng(0).choice(len(table), 60, replace=False)
    pairs = [(table.questioned[row], table.known[row]) for row in rows]
    marked, random = removal_moves(pairs, kind)
    print(f"{name} {kind}: {marked.mean():+.2f}, {(sign * marked > 0).mean():.0%}, {abs(random).mean():.2f}")
    assert (sign * marked).mean() > 3 * np.abs(random).mean()
    if (name, kind) == ("crosswork-1000", "same"):
        request.applymarker(pytest.mark.xfail(strict=True, reason="marks do not follow the distance's limit"))
    assert (sign * marked > 0).mean() > 0.85


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text("ab I,;.-—'\n\"é中\x1b<", min_size=1).filter(str.strip), min_size=2, max_size=4))
def test_any_texts_are_shown_as_compared_with_marks_in_order(texts):
    result = compare(texts[0], texts[1:])
    for shown, document in zip(result.explanation.texts, result.case.documents, strict=True):
        assert shown.text.replace("\n", " ") == normalise(document.text)
        edges = [0, *(edge for mark in shown.marks for edge in (mark.start, mark.end)), len(shown.text)]
        assert edges == sorted(edges)
    assert json.dumps(result.to_dict(explain=True), allow_nan=False)


def test_marks_stay_with_their_text_whatever_the_order_of_known_texts(prose):
    one, other = (compare(prose.questioned, [prose.known, prose.stranger][::step]) for step in (1, -1))
    first, second = ([(text.text, text.marks) for text in r.explanation.texts[1:]] for r in (one, other))
    assert first == second[::-1]
    assert first[0][0].startswith(prose.known[:20])
    assert first[0][0].count("\n") == prose.known.strip().count("\n\n")


def test_shared_names_and_copied_runs_are_marked_apart_from_style(prose):
    run = "the ninth of the lamps was carried out to the orchard and there forgotten"
    result = compare(
        f"{prose.questioned} We met Zorvath. So {run}", f"Then {run}. {prose.known} Ask Zorvath."
    )
    assert "Zorvath" in result.explanation.shared_words
    assert marked_words(result, "topic").count("Zorvath") == 2
    assert result.explanation.copied_runs == (run,)
    style = " ".join(marked_words(result, "same") + marked_words(result, "different"))
    assert style
    assert not re.search("Zorvath|orchard|lamps", style)


def test_texts_that_say_nothing_get_no_style_marks_and_no_error_rates(prose):
    why = compare(prose.known, prose.known).explanation
    assert {mark.kind for text in why.texts for mark in text.marks} == {"copied"}
    assert (why.habits, why.standing) == ((), None)
    assert why.no_marks
    assert why.no_standing


def test_habits_are_counted_as_a_reader_would():
    text = "And so it went; and I didn't mind - much. But we've a well-known cat — an old one; THE cat."
    counts = dict(
        zip(NAMES, count_habits(TokenizedBatch.of([[text]], load_model().extractor.lexicon))[0], strict=True)
    )
    expected = {"semicolons": 2, "“and”": 2, "sentences that open with “And”": 1, "contractions": 2}
    expected |= {"dashes": 2, "“a” and “an”": 2, "“the”": 1, "sentences that open with “The”": 0}
    assert {name: counts[name] for name in expected} == expected


def test_a_planted_habit_is_reported_with_its_true_rates(prose):
    questioned, known = (text.replace(", and", "; and") for text in (prose.questioned, prose.known))
    both = compare(questioned, known)
    (habit,) = (habit for habit in both.explanation.habits if habit.name == "semicolons")
    assert habit.kind == "shared"
    assert habit.questioned == pytest.approx(1000 * questioned.count(";") / both.questioned_words, abs=0.01)
    assert habit.usual_high < habit.known
    assert re.fullmatch(
        r"semicolons: \d+ and \d+ per 1,000 words; most writers use [\d.]+ to [\d.]+", str(habit)
    )
    apart = compare(questioned, prose.known.replace(";", ",")).explanation.habits
    assert ("semicolons", "differs") in {(habit.name, habit.kind) for habit in apart}


def invented_trials():
    """Letters and speeches, each with 200 pairs of each class at two lengths."""
    ratios = np.tile([1.5, -1.0, -1.5, 0.0, 1.0, 1.2, 0.5, -0.5], 200)
    return TrialRecord(
        log10_lr=ratios,
        lengths=np.repeat([100.0, 1000.0], 800),
        same=np.tile([True, False], 800),
        several_texts=np.zeros(1600, bool),
        populations=np.tile(np.repeat([0, 1], 4), 200),
        names=np.frombuffer(b"letters\nspeeches", np.uint8),
        authors=np.array([9]),
    )


def test_error_counts_come_from_pairs_of_the_same_length_and_number_of_known_texts():
    trials = invented_trials()
    high, low = error_rates(trials, 110, False, 1.0), error_rates(trials, 50_000, False, -1.2)
    assert (high.shortest, high.longest, low.shortest) == (100, 100, 1000)
    assert vars(high.as_strong) == {"same_author": 200, "strangers": 100}
    assert vars(low.as_strong) == {"same_author": 100, "strangers": 0}
    assert [band.name for band in high.bands if band.own] == ["10 to 100"]
    assert sum(bin.strangers for bin in high.bins) == sum(b.pairs.strangers for b in high.bands) == 400
    assert error_rates(trials, 10, False, 1.0) is error_rates(trials, 100, True, 1.0) is None


def test_error_rates_name_their_populations_and_lengths_and_the_worst_beside_the_mean():
    same, different, neither = (error_rates(invented_trials(), 100, False, r).summary for r in (1, -1, 0.3))
    assert same.startswith("In tests on letters, speeches, with 100 to 100 words a side and one known text")
    assert re.search(r"25.0% of strangers .* average, and 50.0% .*\(speeches: 100 of 200\)", same)
    assert re.search(r"25.0% of pairs by one author .*\(letters: 100 of 200\)", different)
    assert "38% of pairs got no verdict" in neither


def test_a_fitted_model_does_not_borrow_the_original_error_rates(prose, labelled_pairs, tmp_path):
    assert compare(prose.questioned, prose.known).explanation.standing
    save_model(Verifier().fit(*labelled_pairs).model_, tmp_path / "model")
    result = compare(prose.questioned, prose.known, model=tmp_path / "model")
    assert result.explanation.standing is None
    assert "evaluate" in result.explanation.no_standing
    assert "In tests" not in str(result)
    saved = json.loads((tmp_path / "model/samehand-model.json").read_text())["sha256"]
    assert result.case.model_hashes == saved


def test_a_model_with_no_reference_still_marks_texts(prose):
    model = load_model()
    bare = replace(model, calibration=replace(model.calibration, writers=None, trials=None))
    why = compare(prose.questioned, prose.known, model=bare).explanation
    assert (why.habits, why.standing) == ((), None)
    assert why.texts == compare(prose.questioned, prose.known).explanation.texts


def test_the_explanation_waits_until_it_is_asked_for(prose):
    result = compare(prose.questioned, prose.known)
    result.to_dict()
    assert "explanation" not in vars(result)
    pickled = pickle.dumps(result)
    assert len(pickled) < 20_000
    assert pickle.loads(pickled).explanation == result.explanation


def test_a_notebook_shows_marks_and_keeps_text_as_text(prose):
    page = compare(f"<script>alert(1)</script> {prose.questioned}", prose.known)._repr_html_()
    assert '<mark data-kind="same"' in page
    assert "<script" not in page
    assert "&lt;" in page


FRENCH = (
    "Je n'avais pas l'intention de rester à l'auberge, car il était déjà tard ; mais la rivière, qui "
    "montait depuis le matin, en décida autrement. La patronne, une grande femme silencieuse, me reçut "
    "sans surprise ; elle avait vu, je suppose, bien des voyageurs perdre ainsi leur journée à Montreval."
    " Il n'y avait point d'autre client, sinon un vieil arpenteur, lequel ne quittait jamais le coin du "
    "feu ; nous ne dîmes rien.",
    "Bon, j'ai enfin réparé la clôture ce week-end ! Franchement, quelle galère. Je pensais finir en deux"
    " heures. Pas du tout ! Le premier poteau était pourri. Le deuxième aussi. Alors je suis parti à "
    "Montreval acheter du bois. Le magasin était fermé, évidemment ! Du coup mon voisin m'a prêté des "
    "planches. Il est sympa, non ? On a bu un café et puis on a tout recommencé. Maintenant ça tient. "
    "Enfin, je crois !",
)


def test_another_language_is_explained_only_by_its_own_path():
    result = compare(*FRENCH)
    why = result.explanation
    assert (result.language, why.habits, why.shared_words) == ("fr", (), ("Montreval",))
    tested, model = {population.name for population in why.standing.populations}, load_model()
    assert tested <= set(model.languages.trials.population_names)
    assert tested.isdisjoint(model.calibration.trials.population_names)
    assert why.strongest("same")
    assert why.strongest("different")


def test_marks_are_faithful_in_another_language(shared_data):
    table = read_pairs(shared_data / "benchmarks/pairs-french.parquet")
    rows = np.random.default_rng(0).choice(len(table), 12, replace=False)
    for kind, sign in ("same", -1), ("different", 1):
        marked, random = removal_moves([(table.questioned[row], table.known[row]) for row in rows], kind)
        print(
            f"french {kind}: {marked.mean():+.2f}, {(sign * marked > 0).mean():.0%}, {abs(random).mean():.2f}"
        )
        assert (sign * marked).mean() > 1.5 * np.abs(random).mean()


@pytest.mark.parametrize(("trust", "shown"), [(0.7, True), (0.2, False)])
def test_error_rates_are_qualified_and_then_withheld_as_texts_grow_unusual(prose, trust, shown):
    model = load_model()
    # So wide a ramp leaves every gauge at one place on it.
    ramps = np.full_like(model.calibration.ramps, 1e6)
    wary = replace(model, calibration=replace(model.calibration, ramps=ramps, edges=(trust - 1) * ramps))
    why = compare(prose.questioned, prose.known, model=wary).explanation
    assert bool(why.standing) == shown
    assert "likelier here" in why.standing.summary if shown else "do not apply" in why.no_standing
