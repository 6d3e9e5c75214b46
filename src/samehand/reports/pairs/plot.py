"""A figure with the sentence that says what it shows, and the drawing and wording that plots share."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from samehand.analysis.report.sample import Variable
from samehand.array_types import Array
from samehand.reports.plotting.figures import DIFFERENT, GREY, SAME

WIDE = 9.6
CLASS_NAMES = "Different authors", "Same author"


@dataclass(frozen=True)
class Plot:
    title: str
    figure: Figure
    sentence: str

    @property
    def wide(self) -> bool:
        return self.figure.get_figwidth() >= WIDE


def classes(labels: Array | None, size: int) -> list[tuple[str, str, Array]]:
    """The name, colour and members of each class that has any; without labels, of all the pairs."""
    if labels is None:
        return [("All pairs", GREY, np.ones(size, bool))]
    both = zip(CLASS_NAMES, (DIFFERENT, SAME), (labels == 0, labels == 1), strict=True)
    return [one for one in both if one[2].any()]


def histograms(axes: Axes, values: Array, labels: Array | None, name: str, *, legend: bool = True) -> None:
    """One for each class, each summing to 100%. An end bar also holds any long tail."""
    low, high = np.quantile(values, [0.01, 0.99])
    low, high = (
        end if abs(end - near) < (high - low) / 2 or high == low else near
        for end, near in ((values.min(), low), (values.max(), high))
    )
    edges = np.linspace(low, max(high, low + 1e-3), int(np.clip(np.sqrt(len(values)), 6, 30)) + 1)
    for class_name, colour, members in classes(labels, len(values)):
        shares = np.histogram(values[members].clip(edges[0], edges[-1]), edges)[0] / members.sum()
        axes.stairs(
            shares,
            edges,
            fill=True,
            facecolor=f"{colour}40",
            edgecolor=colour,
            linewidth=1.2,
            label=class_name,
        )
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params("x", nbins=5 if legend else 2)
    axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
    axes.set_xlabel(name)
    if legend:
        axes.set_ylabel("Share of the class" if labels is not None else "Share")
        if labels is not None:
            axes.legend()


def scatter(axes: Axes, points: Array, labels: Array | None) -> None:
    for name, colour, members in classes(labels, len(points)):
        marker = "^" if colour == SAME else "o"  # so that it prints in grey too
        axes.plot(
            *points[members].T,
            marker,
            color=colour,
            markersize=3.8,
            alpha=0.55,
            markeredgewidth=0,
            label=name,
        )
    if labels is not None:
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, markerscale=2, borderaxespad=0)


def number(value: float) -> str:
    """To three figures, and never in powers of ten."""
    text = (
        f"{value:,.0f}"
        if abs(value) >= 100
        else np.format_float_positional(round(value, 5), 3, fractional=False, trim="-")
    )
    return text.replace("-", "−")


def p_value(p: float) -> str:
    return ("p < 0.001" if p < 0.001 else f"p = {p:.3f}").replace(" ", "\N{NO-BREAK SPACE}")


def contrast_sentence(variable: Variable) -> str:
    summary, contrast = variable.summary, variable.contrast
    if contrast is None:
        return (
            f"The median is {number(summary.median)}, and half of the pairs lie between "
            f"{number(summary.lower_quartile)} and {number(summary.upper_quartile)}."
        )
    effect = abs(contrast.rank_biserial)
    size = "large" if effect >= 0.5 else "moderate" if effect >= 0.3 else "small"
    return (
        f"The median is {number(contrast.same.median)} for one author and "
        f"{number(contrast.different.median)} for "
        f"two: {f'a {size} difference' if contrast.p < 0.05 else 'no clear difference'} (Mann-Whitney "
        f"{p_value(contrast.p)}, rank-biserial {number(round(contrast.rank_biserial, 2))})."
    )
