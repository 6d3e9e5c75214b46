import textwrap

import pytest

from samehand.files import extract_prose

STORY = "The ferry left at dawn.\n\nNobody waved."
BOOK = f"""The Project Gutenberg eBook of The Ferry, an invented book

*** START OF THE PROJECT GUTENBERG EBOOK THE FERRY AND ITS KEEPERS ***

Produced by Ann Orme and some invented volunteers

{STORY}

End of the Project Gutenberg EBook of The Ferry

*** END OF THE PROJECT GUTENBERG EBOOK THE FERRY AND ITS KEEPERS ***

Here stand the terms of a licence.
"""


@pytest.mark.parametrize("width", [25, 40, 200])
def test_only_the_story_is_kept_however_it_is_wrapped(kinds, width):
    prose = extract_prose("\n".join(textwrap.fill(line, width) for line in BOOK.split("\n")))
    assert (prose.text, kinds(prose)) == (STORY, {"Gutenberg licence": 56})


def test_books_joined_end_to_end_are_all_kept():
    assert extract_prose(BOOK + BOOK).text.split() == 2 * STORY.split()


def test_one_marker_is_enough():
    assert extract_prose(BOOK[BOOK.index(STORY) :]).text == STORY
    assert extract_prose(BOOK[: BOOK.index("End of")]).text == STORY


@pytest.mark.parametrize(
    "start", ["start of the Project Gutenberg archive", "end of Project Gutenberg's first year"]
)
def test_an_essay_about_project_gutenberg_is_untouched(start):
    essay = f"Much had changed by the\n{start}, and more was to come.\n\nSo it proved."
    assert extract_prose(essay).text == essay
