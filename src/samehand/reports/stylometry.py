"""The pictures of a clustering by Delta: the consensus tree, and the principal components."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from samehand.reports.figures import GREY, drawing
from samehand.reports.labels import LINE, group_colours, inches, label, rows
from samehand.stylometry import DeltaClustering
from samehand.tasks.printing import counted
from samehand.verifier.calibration import Doubles

_NAMED, _LONGEST_NAME, _LOADINGS = 40, 32, 12
_SIDE = 6.0  # inches, of the plot of the texts


def consensus_figure(result: DeltaClustering) -> Figure:
    """Each group has a colour, and each branch the percentage of the trees that have it."""
    tree = result.consensus
    assert tree
    order = tree.members[-1]
    shades = group_colours(result.clusters, order)
    names = [label(f"{result.documents[text]} [{result.clusters[text]}]", 60) for text in order]
    middles, height, size = rows(names, 0.05)
    places = {text: (0, middle) for text, middle in zip(order, middles, strict=True)}
    with drawing(5 + inches(names), height + 0.8) as figure:
        axes, lines, colours = figure.subplots(), [], []
        for node, (children, share) in enumerate(zip(tree.children, tree.support, strict=True), tree.size):
            below, members = [places[child] for child in children], tree.members[node]
            x, top, bottom = max(x for x, _ in below) + 1, below[0][1], below[-1][1]
            places[node] = x, (top + bottom) / 2
            own = [[(x, top), (x, bottom)], *([(x, y), (end, y)] for end, y in below)]
            is_group = len({result.clusters[member] for member in members}) == 1
            lines += own
            colours += [shades[members[0]] if is_group else GREY] * len(own)
            if len(members) < tree.size:
                text = f"{share * 100:.0f}"
                axes.annotate(
                    text, places[node], (-2, 1.5), textcoords="offset points", ha="right", size=size * 0.75
                )
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=1.3))
        axes.yaxis.tick_right()
        axes.set_yticks(middles, names, fontsize=size)
        for tick, leaf in zip(axes.get_yticklabels(), order, strict=True):
            tick.set_color(shades[leaf])
        axes.tick_params("y", length=0)
        axes.spines[:].set_visible(False)
        axes.set(xlim=(1.03 * x, 0), ylim=(height, 0), xticks=[])
        axes.set_title(
            f"Consensus of {counted(len(result.each), 'tree')}\n{label(result.method, 70)}", size=9
        )
    return figure


def components_figure(result: DeltaClustering) -> Figure:
    """The texts on the first two components and, beside them, the features that weigh most in each."""
    found, shades = result.components, group_colours(result.clusters, result.leaves)
    named = len(shades) <= _NAMED and max(map(len, result.documents)) <= _LONGEST_NAME
    extremes = [found.extremes(component, _LOADINGS) for component in (0, 1)]
    words = [[label(found.features[at], 60) for at in own] for own in extremes]
    with drawing(_SIDE + 4.5 + inches(words[0]) + inches(words[1]), _SIDE + 0.3) as figure:
        texts, *bars = figure.subplots(1, 3, width_ratios=(_SIDE, 1.5, 1.5))
        for draw in texts.axhline, texts.axvline:
            draw(0, color=GREY, linewidth=0.5, linestyle=":")
        texts.scatter(*found.scores.T, c=shades, s=18)
        texts.margins(0.08)
        texts.set(xlabel=f"PC1 ({found.explained[0]:.1%})", ylabel=f"PC2 ({found.explained[1]:.1%})")
        if named:
            _name_points(texts, found.scores, [label(name) for name in result.documents], shades)
        else:
            texts.set_title("Each text is marked with its group's number")
            for place, number, shade in zip(found.scores, result.clusters, shades, strict=True):
                texts.annotate(str(number), place, (4, 2), textcoords="offset points", color=shade, size=8)
        for component, (axes, own) in enumerate(zip(bars, extremes, strict=True)):
            axes.barh(range(len(own)), found.loadings[own, component], color=GREY)
            axes.set_yticks(range(len(own)), words[component])
            axes.set(title=f"Loadings on PC{component + 1}", ylim=(len(own), -1))
    return figure


def _name_points(axes: Axes, places: Doubles, names: Sequence[str], shades: Sequence[str]) -> None:
    """Each name points to the middle, and moves up or down until it is clear of the earlier ones."""
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    taken: list[tuple[float, float, float]] = []
    for place, name, shade in zip(places, names, shades, strict=True):
        x, y = (place - low) / (high - low) * (_SIDE - 0.4)  # in inches
        is_right, width = 2 * x > _SIDE, inches([name])
        left = x - width * is_right
        near = [other for start, stop, other in taken if start < left + width and left < stop]
        moves = sorted(np.arange(-len(near), len(near) + 1) * LINE / 2, key=abs)
        move = next((own for own in moves if all(abs(y + own - at) > 0.8 * LINE for at in near)), None)
        move = float(max(near) + LINE - y if move is None else move)
        taken.append((left, left + width, y + move))
        line = {
            "arrowstyle": "-",
            "color": shade,
            "linewidth": 0.4,
            "relpos": (int(is_right), 0.5),
            "shrinkA": 0,
        }
        axes.annotate(
            name,
            place,
            (-6 if is_right else 6, 72 * move),
            textcoords="offset points",
            ha="right" if is_right else "left",
            va="center",
            color=shade,
            size=8,
            arrowprops=line if move else None,
        )
