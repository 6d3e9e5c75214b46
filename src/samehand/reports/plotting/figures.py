"""Matplotlib figures in one style, as inline SVG or as files. No window is ever opened."""

import hashlib
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cycler import cycler
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure

from samehand.errors import SamehandError
from samehand.files import replacing_file
from samehand.files.inputs import PathLike, display_name
from samehand.reports.plotting.fonts import add_fallback_fonts

# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b6b6b", "#b8a800")
DIFFERENT, SAME, GREY = PALETTE[0], PALETTE[1], PALETTE[6]
FORMATS = ("svg", "png")
PHONE = 3.05  # inches: what a screen of 320 pixels has room for
_MOST_NARROW_ROWS = 100
_LEAST_SCALE = 0.8  # at which the type is still 9.6 pixels high

_STYLE: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.edgecolor": GREY,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, in any script that the reader's browser has
    "svg.hashsalt": "samehand",
    "text.parse_math": False,  # a name with two dollar signs is not a formula
}


@contextmanager
def drawing(width: float = 4.6, height: float = 3.1) -> Iterator[Figure]:
    """A figure of so many inches. Draw on it inside the block, where the house style applies."""
    with rc_context(_STYLE):
        yield Figure((width, height), layout="constrained")


def figure_bytes(figure: Figure, kind: str) -> bytes:
    stream = io.BytesIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type") if kind == "svg" else ("Software",))
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if kind != "svg":
            add_fallback_fonts(figure)
        figure.savefig(stream, format=kind, dpi=200, metadata=unsigned)
    return stream.getvalue()


def inline_svg(figure: Figure, label: str) -> Markup:
    """An <svg> element for a page. `label` is what a screen reader says."""
    svg = figure_bytes(figure, "svg").decode()
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") + 4 :], count=1, flags=re.S)
    # A page's figures share one space of IDs.
    prefix = "f" + hashlib.sha256((label + svg).encode("utf-8", "replace")).hexdigest()[:6]
    svg = re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", tag[0]), svg)
    start = Markup('<svg role="img" aria-label="{}" style="min-width: {:.1f}in"')
    return start.format(label, _LEAST_SCALE * figure.get_figwidth()) + Markup(svg)


def responsive_svg(draw: Callable[[bool], Figure], label: str, rows: int = 0) -> Markup:
    """`draw(narrow)` both ways, for the page to choose by its width. Of many `rows`, only the wide one."""
    wide = inline_svg(draw(False), label)
    if rows > _MOST_NARROW_ROWS:
        return wide
    return wide + Markup('<div class="narrow">{}</div>').format(inline_svg(draw(True), label))


def save_figure(figure: Figure, path: PathLike, *, inputs: Iterable[PathLike] = ()) -> None:
    """As SVG or PNG, by the path's extension."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise SamehandError(
            f"{display_name(path)}: the name does not say which kind of picture to write.\n"
            "End it with .svg or .png. Nothing was written."
        )
    with replacing_file(path, inputs=inputs) as stream:
        stream.write(figure_bytes(figure, kind))
