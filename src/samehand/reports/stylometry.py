"""The pictures of a clustering by Delta: the consensus tree, and the principal components."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from samehand.reports.figures import GREY, drawing
from samehand.reports.labels import group_colours, inches, label, rows
from samehand.stylometry import DeltaClustering
from samehand.tasks.printing import counted
from samehand.verifier.calibration import Doubles

_NAMED, _LONGEST_NAME, _LOADINGS = 30, 32, 30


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
    """The texts on the first two components and, beside them, the features that weigh most."""
    found, shades = result.components, group_colours(result.clusters, result.leaves)
    named = len(shades) <= _NAMED and max(map(len, result.documents)) <= _LONGEST_NAME
    names = [label(name) for name in result.documents] if named else list(map(str, result.clusters))
    heaviest = found.heaviest(_LOADINGS)
    with drawing(12, 5.8) as figure:
        texts, features = figure.subplots(1, 2)
        _scatter(texts, found.scores, names, shades)
        texts.set_title("Texts" if named else "Texts, each marked with its group's number")
        words = [label(found.features[at], 24) for at in heaviest]
        _scatter(features, found.loadings[heaviest], words, ["black"] * len(words))
        features.set_title(
            f"Loadings of the {len(words)} features that weigh most, of {len(found.features):,}"
        )
        for axes in texts, features:
            axes.set(xlabel=f"PC1 ({found.explained[0]:.1%})", ylabel=f"PC2 ({found.explained[1]:.1%})")
    return figure


def _scatter(axes: Axes, places: Doubles, names: Sequence[str], shades: Sequence[str]) -> None:
    for draw in axes.axhline, axes.axvline:
        draw(0, color=GREY, linewidth=0.5, linestyle=":")
    axes.scatter(places[:, 0], places[:, 1], c=shades, s=18)
    axes.margins(0.08)
    middle = np.mean(axes.get_xlim())
    for place, name, shade in zip(places, names, shades, strict=True):
        side, align = (-4, "right") if place[0] > middle else (4, "left")
        axes.annotate(name, place, (side, 2), textcoords="offset points", ha=align, color=shade, size=8)
