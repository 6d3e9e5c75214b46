from samehand.files import extract_prose

BODIES = [
    "The ferry left at dawn and the",
    "keeper watched it go.\nNobody waved.",
    "Rain fell.\nIt was cold.",
]


def test_heads_and_numbers_go_from_pages_that_end_with_form_feeds(kinds):
    pages = [f"Orme, The Ferry\n\n{body}\n\n- {number} -\n" for number, body in enumerate(BODIES, 1)]
    prose = extract_prose("\f".join(pages))
    assert prose.text.split() == " ".join(BODIES).split()
    assert kinds(prose) == {"running heads and page numbers": 12}


def test_a_first_page_without_the_head_keeps_its_first_line():
    pages = [BODIES[0], *(f"Orme {number}\n{body}" for number, body in enumerate(BODIES[1:], 2))]
    assert extract_prose("\f".join(pages)).text.split() == " ".join(BODIES).split()


def test_repeated_pages_and_refrains_are_not_heads():
    for text in ("\f".join([BODIES[1]] * 3), "\f".join("Row on.\n" * lines for lines in (4, 5, 6))):
        assert extract_prose(text).text.split() == text.split()
