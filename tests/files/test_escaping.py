import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.files import printable


def test_controls_are_spelt_out_and_ordinary_text_is_untouched():
    assert printable("\x1b[2J\u202eZoë\tsaid\r\n") == "\\x1b[2J\\u202eZoë\tsaid\\r\n"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["Cc", "Cs", "L"])))
def test_no_control_character_is_left_but_tab_and_line_feed(text):
    assert all(unicodedata.category(c) not in ("Cc", "Cs") or c in "\t\n" for c in printable(text))
