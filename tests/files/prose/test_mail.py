import textwrap

import pytest

from samehand.files import extract_prose


@pytest.mark.parametrize(
    "mail",
    [
        "Yes.\n\nSee you.\n\nOn 3 May 2021, Tom <tom@example.org>\nwrote:\n\n> Are you\n>> coming?\n",
        "Tom Birch wrote:\n> Coming?\nYes.\n> Good.\nSee you.",
        "Yes.\nSee you.\n\n-----Original Message-----\nFrom: Tom\n\nAre you coming?",
        "Yes.\n-----Original Message-----\nFrom: Tom\n\n> Are you coming?\n\nSee you.",
        "Yes. See you.\n________\nFrom: Tom\nSent: 3 May 2021\nTo: Ann\n\nAre you coming?",
        "From: Ann\nTo: Tom\nSubject: Ferry\n\n> Coming?\n\nYes. See you.\n-- \nAnn Orme\nKeeper",
    ],
)
def test_only_the_senders_words_are_kept(kinds, mail):
    prose = extract_prose(mail)
    assert prose.text.split() == ["Yes.", "See", "you."]
    assert "quoted reply" in kinds(prose)


@pytest.mark.parametrize(
    "text",
    [
        "We found that the toll was\n> 5 pence on most days.",
        "It was late.\n>From the hill we saw the ferry.",
        "Er kam.\n>>Guten Abend<<, sagte er.",
        "> Coming? Yes, and this reply has lost its line ends.",
        "The note began oddly.\n\nFrom: a friend\nTo: the keeper\n\nHe read on.",
        "He paused\n--\nand went on.",
    ],
)
def test_prose_that_looks_a_little_like_mail_is_untouched(text):
    assert extract_prose(text).text == text


def test_the_authors_own_introduction_to_a_quotation_stays():
    assert extract_prose("As the old keeper once wrote:\n> Rain.\nHe was right.").text.split("\n")[0] == (
        "As the old keeper once wrote:"
    )


def test_a_long_quoted_line_goes_whole_when_an_editor_has_wrapped_it():
    reply = "I shall be there before dawn, and I will bring the nails that you asked for last week. " * 2
    quotation = (
        "> are you coming to the ferry on Monday, or must we find another keeper for it " + "soon " * 9
    )
    wrapped = "\n\n".join(textwrap.fill(paragraph, 50) for paragraph in (quotation, reply))
    assert extract_prose(wrapped).text.split() == reply.split()
