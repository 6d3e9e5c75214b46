import numpy as np
import pytest

import samehand
from samehand import SamehandError
from samehand.files.pan.style_change import Problem
from samehand.tasks.segmentation.change_points import ChangeDetector
from samehand.tasks.segmentation.paragraphs import split_paragraphs


@pytest.fixture
def passage():
    pytest.importorskip("torch", reason="needs the train extra")
    from samehand.training.trials import passage

    return passage


def test_a_change_is_found_where_the_second_text_starts(prose):
    first = split_paragraphs(prose.known)
    result = samehand.segment("\n\n".join(first + split_paragraphs(prose.stranger)))
    assert result.changes == [len(first)]
    assert result.chances[len(first)] > 0.5 > 2 * sorted(result.chances)[-2]
    assert result.table()["segment"][len(first) - 1 : len(first) + 1] == [1, 2]


def test_a_story_spliced_into_an_essay_has_two_changes(table, passage):
    books, rng = table("books/dev"), np.random.default_rng(0)
    essay, story = (
        passage(books.filter(genre=genre)["text"][0], 1500, rng) for genre in ("nonfiction", "sf")
    )
    half = len(essay) // 2
    result = samehand.segment(essay[:half] + story + essay[half:])
    assert result.changes == pytest.approx([half, half + len(story)], abs=2)
    assert result.table()["segment"][-1] == 3


def test_both_ends_of_an_insert_are_found_and_the_outer_sections_share_a_hand(voices):
    host, guest = (
        [own for text in voices[name] for own in split_paragraphs(text)] for name in ("analyst", "diarist")
    )
    half, guest = len(host) // 2, guest[: 2 * len(guest) // 3]
    result = samehand.segment(host[:half] + guest + host[half:])
    assert (result.verdict, result.changes) == ("changes", [half, half + len(guest)])
    assert [part.same_as for part in result.segments] == [None, None, 1]
    assert "hand of section 1" in " ".join(str(result).split())


def test_no_change_is_said_only_where_one_could_have_been_seen(voices):
    paragraphs = [own for text in voices["analyst"][:2] for own in split_paragraphs(text)]
    for unseen in paragraphs[:3], [" ".join(paragraphs)], [" ".join(paragraphs), "The end."]:
        result = samehand.segment(unseen)
        assert (result.verdict, result.headline[:11]) == ("inconclusive", "Cannot tell")
    assert samehand.segment(paragraphs).headline.startswith("No change")


def test_known_texts_inform_the_headline(write_as, class_essays):
    result = samehand.segment(f"{write_as(0, 600, 20)} {write_as(1, 600, 20)}", class_essays, closed=True)
    assert result.changes == []
    assert result.headline.startswith("The known texts point to Ann, then Ben.")


def test_one_author_is_left_whole(prose):
    assert samehand.segment(prose.known).changes == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Ten words and no more are in this whole text.", "one paragraph"), ("Yes.\n!\nNo.", "too short")],
)
def test_a_tiny_text_is_left_whole_with_the_reason(text, cause):
    result = samehand.segment(text)
    assert result.changes == []
    assert cause in result.cautions[0]


def test_rolling_attribution_follows_the_writers(write_as, class_essays):
    result = samehand.segment(
        [write_as(at // 6, 100, 20 + at) for at in range(12)], class_essays, closed=True
    )
    assert [name for *_, name in result.runs] == ["Ann", "Ben"]
    assert result.runs[0][1] == pytest.approx(600, abs=120)


def test_a_detector_learns_changes_between_short_paragraphs(write_as):
    def problem(number):
        changes = np.random.default_rng(number).integers(2, size=3).tolist()
        writers = 10 * number + np.cumsum([0, *changes])
        return Problem(str(number), [write_as(w, 120, at) for at, w in enumerate(writers)], changes)

    problems = list(map(problem, range(24)))
    detector = ChangeDetector.fit(problems[:18])
    found = [samehand.segment(own.paragraphs, detector=detector).changes for own in problems[18:]]
    right = [
        (at + 1 in said) == truth
        for own, said in zip(problems[18:], found, strict=True)
        for at, truth in enumerate(own.changes)
    ]
    assert np.mean(right) > 0.75


def test_training_needs_truth_of_both_kinds():
    with pytest.raises(SamehandError, match="with and without"):
        ChangeDetector.fit([Problem("1", ["One.", "Two."], [1])])


def test_stories_that_turn_from_narration_to_dialogue_are_mostly_left_whole(table, passage):
    stories, rng = (
        table("books/dev").filter(genre="sf")["text"].gather_every(30).to_list(),
        np.random.default_rng(0),
    )
    split = []
    for story in stories:
        paragraphs = passage(story, 1000, rng)
        split.append(bool(samehand.segment(sorted(paragraphs, key=lambda p: p[0] in '"“')).changes))
    assert np.mean(split) <= 0.3
