"""The page and picture of a contrast."""

from dataclasses import replace

from matplotlib.figure import Figure

from samehand.reports.attribution import zeta_figure
from samehand.reports.page import render_page
from samehand.reports.plotting.figures import inline_svg
from samehand.tasks.contrast import Contrast

_DRAWN = 100


def contrast_page(result: Contrast) -> str:
    picture = inline_svg(contrast_figure(result), "The words that each side prefers")
    return render_page("contrast.html", result=result, picture=picture)


def contrast_figure(result: Contrast) -> Figure:
    return zeta_figure(
        replace(result.zeta, preferred=result.preferred[:_DRAWN], avoided=result.avoided[:_DRAWN])
    )
