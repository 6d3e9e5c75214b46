import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from samehand.reports.plotting import fonts
from samehand.reports.plotting.figures import drawing, figure_bytes
from samehand.reports.plotting.labels import label


@pytest.fixture
def installed(monkeypatch):
    """The machine's fonts, as a list of paths that starts empty."""
    paths = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    fonts._fallbacks.cache_clear()
    yield paths
    fonts._fallbacks.cache_clear()


def write_font(path, heights):
    """Each letter is a triangle of its own height."""
    glyphs = {}
    for name, height in {".notdef": 10, **{f"g{ord(c)}": h for c, h in heights.items()}}.items():
        pen = TTGlyphPen(None)
        pen.moveTo((0, 0))
        pen.lineTo((400, height))
        pen.lineTo((800, 0))
        pen.closePath()
        glyphs[name] = pen.glyph()
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(letter): f"g{ord(letter)}" for letter in heights})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 0)))
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def picture(name, kind="png"):
    with drawing(2, 1) as figure:
        figure.subplots().set_yticks([0], [name])
    return figure_bytes(figure, kind)


def test_a_png_draws_each_script_with_an_installed_font(installed, tmp_path):
    (tmp_path / "broken.ttf").write_text("Not a font.")
    installed.append(str(tmp_path / "broken.ttf"))
    installed.append(write_font(tmp_path / "Han.ttf", {"猫": 300, "犬": 800}))
    installed.append(write_font(tmp_path / "Hangul.ttf", {"김": 300, "박": 800}))
    with warnings.catch_warnings(action="error"):
        assert len({picture(name) for name in ("Ann 猫 김", "Ann 犬 김", "Ann 猫 박")}) == 3


def test_without_a_font_one_warning_says_what_to_do_and_an_svg_needs_none(installed):
    with pytest.warns(UserWarning, match="No installed font has 犬 猫") as caught:
        picture("猫犬")
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        assert "猫犬" in picture("猫犬", "svg").decode()


def test_a_name_keeps_the_joiners_that_persian_is_spelt_with():
    assert label("علی\u200cرضا") == "علی\u200cرضا"
