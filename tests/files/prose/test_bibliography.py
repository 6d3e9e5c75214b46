import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.files import extract_prose

ESSAY = "The ferry left at dawn, and nobody on the bank thought to wave to the keeper or to his dog. " * 3
APPENDIX = "In 1999 we counted the passengers again, and there were fewer than we had hoped to see. " * 2
ENTRIES = [
    "Orme, A. (1998). The ferry and its keepers: A history of river crossings. Harbour Press.",
    "Hale, René, and Tom Birch. “Tides of the Estuary.” Invented Rivers, vol. 4, 2004, pp. 11–29.",
    "Northern Ferry Trust. (n.d.). Timetables. https://example.org/timetables",
    "[4] T. Birch, Nails. Harbour Press, 2011.",
    "Orme AK, Hale R. Ropes in winter. J Invent Riv. 2010;4:11-29.",
]


@settings(derandomize=True, deadline=None)
@given(
    heading=st.sampled_from(["References", "WORKS CITED", "7. Bibliography", "Sources:"]),
    entries=st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=6),
    after=st.sampled_from([[], [APPENDIX], ["Appendix", APPENDIX], ["Thanks to the keeper."]]),
    gap=st.sampled_from(["\n", "\n\n"]),
    width=st.sampled_from([50, 60, 72, 80, 1000]),
)
def test_the_references_go_and_all_prose_stays_however_it_is_wrapped(heading, entries, after, gap, width):
    def laid_out(paragraphs):
        return gap.join(textwrap.fill(p, width, break_long_words=False) for p in paragraphs)

    prose = extract_prose(laid_out([ESSAY, heading, *entries, *after]))
    assert prose.text.split() == " ".join([ESSAY, *after]).split()
    assert [part.kind for part in prose.left_out] == ["bibliography"]


@pytest.mark.parametrize(
    "section",
    [
        APPENDIX,
        "However, Orme argued in 1998 for a second ferry.",
        "Yesterday, Tom. That was all he said, and it was 1998.",
        "1. We asked the keeper, who had served since 1998.",
    ],
)
def test_a_section_of_prose_under_such_a_heading_stays(section):
    text = f"{ESSAY}\n\nSources\n\n{section}".strip()
    assert extract_prose(text).text == text
