"""The page and picture of a segmentation."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from samehand.reports.page import render_page
from samehand.reports.plotting.figures import GREY, PHONE, drawing, responsive_svg
from samehand.reports.plotting.labels import NO_COLOUR, colour, inches, label, rows
from samehand.tasks.attribution.result import NOBODY
from samehand.tasks.printing import percent
from samehand.tasks.segmentation.result import Segmentation

_COLOURED, _NUMBERED, _HEADED = 7, 12, 40


def segmentation_page(result: Segmentation) -> str:
    picture = responsive_svg(
        partial(segmentation_figure, result), "The chance of a change of author along the text"
    )
    return render_page("segmentation.html", result=result, picture=picture, chance=percent)


def segmentation_figure(result: Segmentation, narrow: bool = False) -> Figure:
    """The chance of a change at each paragraph and, below it, the rolling attribution."""
    names = _leading(result)
    key = [label(name, 30) for name in names] + [NOBODY, "other candidates"] * bool(names)
    height = max(5, rows(key, 0.06)[1] + 0.5) if names else 3
    height += 1.2 * bool(names and result.headings)
    size = (PHONE, height + 0.2 * len(key)) if narrow else (8 + inches(key), height)
    with drawing(*size) as figure:
        panels = figure.subplots(1 + bool(names), sharex=True, squeeze=False)[:, 0]
        top = panels[0]
        for number, part in enumerate(result.segments):
            start = result.starts[part.start]
            top.axvspan(
                start, result.starts[part.stop], color=NO_COLOUR, alpha=0.2 + 0.4 * (number % 2), lw=0
            )
            if part.probability and len(result.changes) <= _NUMBERED:
                top.annotate(
                    label(result.headings[part.start], 12) if result.headings else f"¶ {part.start + 1}",
                    (start, part.probability),
                    (0, 2),
                    textcoords="offset points",
                    ha="center",
                )
        shades = ["black" if place in result.changes else GREY for place in range(len(result.chances))]
        top.vlines(result.starts[:-1], 0, result.chances, colors=shades, linewidth=1.5)
        top.set(
            title=label(f"Chance that the author changes at each {result.unit}", 28 if narrow else 60),
            ylim=(0, 1.1),
        )
        if names:
            _draw_rolling(panels[1], result, names, narrow)
        for axes in panels:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        panels[-1].set(xlim=(0, max(result.starts[-1], 1)), xlabel="Words from the start")
    return figure


def _leading(result: Segmentation) -> list[str]:
    names = result.rolling[0].probabilities if result.rolling else {}
    return sorted(
        sorted(names, key=lambda name: -sum(w.probabilities[name] for w in result.rolling))[:_COLOURED]
    )


def _draw_rolling(axes: Axes, result: Segmentation, names: list[str], narrow: bool) -> None:
    windows = [result.rolling[0], *result.rolling, result.rolling[-1]]
    places = [0, *((window.start + window.stop) / 2 for window in result.rolling), result.starts[-1]]
    if windows[0].heading:  # acts and scenes don't overlap, so each is a block
        windows = [window for window in result.rolling for _ in range(2)]
        places = [edge for window in result.rolling for edge in (window.start, window.stop)]
        shown = result.rolling[:: -(-len(result.rolling) // _HEADED)]
        names_axis = axes.secondary_xaxis("top")
        middles = [(window.start + window.stop) / 2 for window in shown]
        names_axis.set_xticks(middles, [label(window.heading, 24) for window in shown], rotation=90, size=7)
    layers = [
        (label(name, 30), colour(at), [w.probabilities[name] for w in windows])
        for at, name in enumerate(names)
    ]
    others = [sum(p for name, p in w.probabilities.items() if name not in names) for w in windows]
    nobody = [1 - sum(window.probabilities.values()) for window in windows]
    layers += [
        layer
        for layer in (("other candidates", GREY, others), (NOBODY, NO_COLOUR, nobody))
        if max(layer[2]) > 1e-6
    ]
    key, shades, heights = zip(*layers, strict=True)
    handles = axes.stackplot(places, *heights, colors=shades)
    kind = f"Attribution of each {result.unit}" if windows[0].heading else "Rolling attribution"
    axes.set(title=label(f"{kind}: each candidate's probability", 28 if narrow else 60), ylim=(0, 1))
    axes.figure.legend(
        handles[::-1], key[::-1], loc="outside lower center" if narrow else "outside right lower"
    )
