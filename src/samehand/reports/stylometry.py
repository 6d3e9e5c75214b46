"""The pictures of a clustering by Delta: the consensus tree, and the principal components."""

from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from samehand.reports.plotting.figures import GREY, PHONE, drawing
from samehand.reports.plotting.labels import group_colours, inches, label, leaf_names, rows
from samehand.reports.plotting.point_labels import name_points
from samehand.stylometry import DeltaClustering
from samehand.tasks.printing import counted

_LOADINGS = 12
_SIDE = 6.0  # inches, of the plot of the texts


def consensus_figure(result: DeltaClustering, narrow: bool = False) -> Figure:
    """Each group has a colour, and each branch the percentage of the trees that have it."""
    tree = result.consensus
    assert tree
    order = tree.members[-1]
    shades = group_colours(result.clusters, order)
    names = leaf_names(result.documents, result.clusters, order, narrow)
    middles, height, size = rows(names, 0.05)
    places = {text: (0, middle) for text, middle in zip(order, middles, strict=True)}
    with drawing(PHONE if narrow else 5 + inches(names), height + 0.8) as figure:
        axes, lines, colours = figure.subplots(), [], []
        for node, (children, share) in enumerate(zip(tree.children, tree.support, strict=True), tree.size):
            below, members = [places[child] for child in children], tree.members[node]
            x, top, bottom = max(x for x, _ in below) + 1, below[0][1], below[-1][1]
            places[node] = x, (top + bottom) / 2
            segments = [[(x, top), (x, bottom)], *([(x, y), (end, y)] for end, y in below)]
            is_group = len({result.clusters[member] for member in members}) == 1
            lines += segments
            colours += [shades[members[0]] if is_group else GREY] * len(segments)
            if len(members) < tree.size:
                text = f"{share * 100:.0f}"
                axes.annotate(
                    text, places[node], (-2, 1.5), textcoords="offset points", ha="right", size=size * 0.8
                )
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=1.3))
        axes.yaxis.tick_right()
        axes.set_yticks(middles, names, fontsize=size)
        for tick, leaf in zip(axes.get_yticklabels(), order, strict=True):
            tick.set_color(shades[leaf])
        axes.tick_params("y", length=0)
        axes.spines[:].set_visible(False)
        axes.set(xlim=(1.03 * x, 0), ylim=(height, 0), xticks=[])
        method = "" if narrow else f"\n{label(result.method, 70)}"
        axes.set_title(f"Consensus of {counted(len(result.each), 'tree')}{method}", size=9)
    return figure


def components_figure(result: DeltaClustering, narrow: bool = False) -> Figure:
    """The texts on the first two components and, beside them, the features that weigh most in each."""
    found, shades = result.components, group_colours(result.clusters, result.leaves)
    extremes = [found.extremes(component, _LOADINGS) for component in (0, 1)]
    words = [
        [label(found.features[at], 18 if narrow else 60) for at in feature_rows] for feature_rows in extremes
    ]
    beside = 4.5 + inches(words[0]) + inches(words[1])
    with drawing(*((PHONE, 13.5) if narrow else (_SIDE + beside, _SIDE + 0.3))) as figure:
        if narrow:  # as separate parts, or the features' names would take room from the texts too
            texts, *bars = (part.subplots() for part in figure.subfigures(3, squeeze=False).flat)
        else:
            texts, *bars = figure.subplots(1, 3, width_ratios=(_SIDE, 1.5, 1.5))
        for draw in texts.axhline, texts.axvline:
            draw(0, color=GREY, linewidth=0.5, linestyle=":")
        texts.scatter(*found.scores.T, c=shades, s=18)
        texts.margins(0.08)
        texts.set(xlabel=f"PC1 ({found.explained[0]:.1%})", ylabel=f"PC2 ({found.explained[1]:.1%})")
        size = (PHONE - 0.8, 3.9) if narrow else (_SIDE - 0.4, _SIDE - 0.5)
        name_points(texts, size, found.scores, result.documents, result.clusters, shades)
        for component, (axes, feature_rows) in enumerate(zip(bars, extremes, strict=True)):
            axes.barh(range(len(feature_rows)), found.loadings[feature_rows, component], color=GREY)
            axes.set_yticks(range(len(feature_rows)), words[component])
            axes.set(title=f"Loadings on PC{component + 1}", ylim=(len(feature_rows), -1))
    return figure
