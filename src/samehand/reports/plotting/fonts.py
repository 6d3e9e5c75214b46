"""Fonts for the letters that Matplotlib's own lacks, from among those installed on this machine."""

import os
import unicodedata
import warnings
from collections.abc import Iterator
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_BUNDLED = "DejaVu Sans"


def add_fallback_fonts(figure: Figure) -> None:
    """Give every text of a figure the fonts that it needs, and warn of letters that none has."""
    texts = figure.findobj(Text)
    wanted = {c for text in texts for c in text.get_text() if unicodedata.category(c)[0] not in "CZ"}
    families, missing = _fallbacks(frozenset(wanted))
    for text in texts if families else ():
        text.set_fontfamily([_BUNDLED, *families])
    if missing:
        warnings.warn(
            f"No installed font has {' '.join(missing[:5])}, so the PNG shows boxes for such letters. "
            "Install a font for that script, such as Noto Sans, or ask for .svg.",
            stacklevel=2,
        )


@cache
def _fallbacks(letters: frozenset[str]) -> tuple[list[str], list[str]]:
    """The families to add, and the letters that are still missing."""
    missing, families = letters - _covered(FT2Font(font_manager.findfont(_BUNDLED)), letters), []
    fonts = [(font.fname, _covered(font, missing), _rank(font)) for font in _installed()] if missing else []
    while fonts := [(path, covered & missing, rank) for path, covered, rank in fonts if covered & missing]:
        path, covered, _ = min(fonts, key=lambda font: (font[2][0], -len(font[1]), font[2]))
        font_manager.fontManager.addfont(os.fsdecode(path))
        families.append(font_manager.ttfFontProperty(FT2Font(path)).name)
        missing -= covered
    return families, sorted(missing)


def _installed() -> Iterator[FT2Font]:
    # Matplotlib's own list is cached, and would not have a font that was installed after our warning.
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
        except OSError, RuntimeError:
            continue
        # "Last Resort" has every letter, as a box.
        if font.scalable and "lastresort" not in font.family_name.lower().replace(" ", ""):
            yield font


def _rank(font: FT2Font) -> tuple[bool, bool, bool]:
    """Lowest for a regular sans-serif. Unifont has nearly every letter, but coarsely drawn."""
    family = font.family_name.lower()
    return "unifont" in family, font.style_name != "Regular", "sans" not in family


def _covered(font: FT2Font, letters: frozenset[str]) -> frozenset[str]:
    return frozenset(letter for letter in letters if font.get_char_index(ord(letter)))
