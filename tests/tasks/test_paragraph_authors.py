from samehand import load_model
from samehand.tasks.segmentation.sections import paragraph_authors


def test_an_author_who_returns_gets_the_same_number(prose):
    paragraphs = [prose.known, prose.stranger, prose.questioned]
    assert paragraph_authors(paragraphs, [1, 1], load_model()) == [1, 2, 1]
    assert paragraph_authors(paragraphs, [0, 0], load_model()) == [1, 1, 1]


def test_there_are_five_authors_at_most_and_each_change_is_kept():
    authors = paragraph_authors(["Yes.", "", "No.", "…", "Why?", "Rain.", "", "Sun."], [1] * 7, load_model())
    assert set(authors) == {1, 2, 3, 4, 5}
    assert all(authors[at] != authors[at + 1] for at in range(7))
