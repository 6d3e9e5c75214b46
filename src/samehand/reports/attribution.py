"""The page and pictures of an attribution."""

from functools import partial

from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from samehand.reports.page import render_page
from samehand.reports.plotting.figures import GREY, PHONE, drawing, responsive_svg
from samehand.reports.plotting.labels import LINE, NO_COLOUR, colour, inches, label, rows
from samehand.tasks.attribution.result import NOBODY, Attribution
from samehand.tasks.printing import percent
from samehand.tasks.zeta import Zeta

_COLOURED, _DRAWN, _DETAILED = 7, 200, 50


def attribution_page(result: Attribution) -> str:
    zeta = result.zeta and responsive_svg(
        partial(zeta_figure, result.zeta), "The words that each candidate prefers"
    )
    picture = responsive_svg(
        partial(attribution_figure, result), "Each candidate's probability for each text", len(result)
    )
    return render_page(
        "attribution.html", result=result, picture=picture, zeta=zeta, chance=percent, detailed=_DETAILED
    )


def attribution_figure(result: Attribution, narrow: bool = False) -> Figure:
    """One bar a text, shared among the candidates by their probabilities."""
    answers = result.answers[:_DRAWN]
    chances = [dict(answer.ranking) for answer in answers]
    shown = sorted(sorted(result.candidates, key=lambda name: -sum(row[name] for row in chances))[:_COLOURED])
    parts = [
        (label(name, 28 if narrow else 40), colour(at), [row[name] for row in chances])
        for at, name in enumerate(shown)
    ]
    if len(shown) < len(result.candidates):
        rest = [sum(row.values()) - sum(row[name] for name in shown) for row in chances]
        parts.append(("other candidates", GREY, rest))
    if not result.closed:
        parts.append((NOBODY, NO_COLOUR, [answer.nobody for answer in answers]))
    names, verdicts = [label(a.document) for a in answers], [label(a.headline) for a in answers]
    tallest = [max(both, key=lambda s: s.count("\n")) for both in zip(names, verdicts, strict=True)]
    above = [f"{label(a.document, 32)}\n{label(a.headline, 32)}\n" for a in answers]  # and a line for the bar
    middles, height, size = rows(above if narrow else tallest, 0.08)
    if narrow:
        middles = [middle + name.count("\n") * LINE / 2 for middle, name in zip(middles, above, strict=True)]
    key = [name for name, *_ in parts]
    columns = max(min(int((PHONE if narrow else 5) / (inches(key) + 0.6)), len(key)), 1)
    key_height = -(-len(key) // columns) * (max(name.count("\n") for name in key) + 1.3) * LINE
    with drawing(
        PHONE if narrow else 4.5 + inches(names) + inches(verdicts), height + 1 + key_height
    ) as figure:
        axes, left = figure.subplots(), [0.0] * len(answers)
        for _, shade, widths in parts:
            axes.barh(middles, widths, size / 9 * LINE, left=left, color=shade)
            left = [a + b for a, b in zip(left, widths, strict=True)]
        if narrow:
            axes.set_yticks([])
            for middle, words in zip(middles, above, strict=True):
                axes.text(0.01, middle - 0.6 * LINE, words.rstrip(), va="bottom", in_layout=False)
        else:
            axes.set_yticks(middles, names, fontsize=size)
            axes.secondary_yaxis("right").set_yticks(middles, verdicts, fontsize=size)
        axes.set(xlim=(0, 1), ylim=(height, 0), xlabel="Probability")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        if len(answers) < len(result):
            axes.set_title(f"The first {len(answers)} of {len(result):,} texts")
        handles = [Patch(color=shade) for _, shade, _ in parts]
        figure.legend(handles, key, loc="outside upper center", ncols=columns)
    return figure


def zeta_figure(zeta: Zeta, narrow: bool = False) -> Figure:
    sides = zeta.preferred, zeta.avoided
    words = [[label(marker.word, 14 if narrow else 24) for marker in markers] for markers in sides]
    titles = [label(f"{name} prefers", 20 if narrow else 30) for name in zeta.authors]
    height = max(rows(column or [""])[1] for column in words) + LINE * max(
        title.count("\n") for title in titles
    )
    size = (PHONE, 2 * height + 2) if narrow else (6 + inches(words[0]) + inches(words[1]), height + 1.1)
    with drawing(*size) as figure:
        for at, axes in enumerate(figure.subplots(*((2, 1) if narrow else (1, 2)), sharex=True)):
            axes.barh(range(len(sides[at])), [abs(marker.zeta - 1) for marker in sides[at]], color=colour(at))
            axes.set_yticks(range(len(sides[at])), words[at])
            axes.set(
                title=titles[at], xlabel="Lead in the share of segments", ylim=(len(sides[at]) + 0.1, -1)
            )
            axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure
