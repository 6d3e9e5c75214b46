"""The passage is invented."""

import samehand
from samehand.features.batch import TokenizedBatch

MODERN = (
    "I have given up the house, and we speak no more of it; for he will never leave off, nor think upon my "
    "love, until the very year be over. Let us look unto our own fear, and keep thee from every heavy thing."
)
OLD = (
    "I haue giuen vp the house, and wee speake no more of it; for hee will neuer leaue off, nor thinke vpon "
    "my loue, vntil the verie yeare bee ouer. Let vs looke vnto our owne feare, and keepe thee from euery "
    "heauie thing."
)


def read(text):
    return TokenizedBatch.of([[text]], samehand.load_model().extractor.lexicon)


def test_old_spelling_is_read_as_todays():
    old, modern = read(OLD), read(MODERN)
    assert (old.old_spelling.all(), modern.old_spelling.any()) == (True, False)
    assert old.passages.symbols.tolist() == modern.passages.symbols.tolist()


def test_todays_words_that_look_old_are_left_alone():
    assert not read("A bee stung the doe, and then a wee bee stung the other doe.").old_spelling.any()


def test_it_is_named_and_is_not_taken_for_another_language(prose):
    result = samehand.compare(OLD, prose.known)
    assert result.language == "en"
    assert [caution.message for caution in result.cautions if caution.cause == "spelling"] == [
        "The questioned text is in old spelling, and was read as if it were in today's."
    ]
