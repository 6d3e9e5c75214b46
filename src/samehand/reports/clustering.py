"""The page and pictures of a clustering."""

from functools import partial

from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from samehand.reports.page import render_page
from samehand.reports.plotting.figures import GREY, PHONE, drawing, responsive_svg
from samehand.reports.plotting.labels import group_colours, inches, leaf_names, rows
from samehand.reports.plotting.point_labels import name_points
from samehand.reports.stylometry import components_figure, consensus_figure
from samehand.stylometry import DeltaClustering
from samehand.tasks.clustering.cluster import Clustering


def clustering_page(result: Clustering) -> str:
    delta = result if isinstance(result, DeltaClustering) else None
    count = len(result.documents)
    return render_page(
        "clustering.html",
        result=result,
        tree=responsive_svg(partial(tree_figure, result), "A tree of the texts", count),
        map=responsive_svg(partial(map_figure, result), "A map of the texts", count),
        trees=len(delta.each) if delta else 0,
        components=delta
        and responsive_svg(
            partial(components_figure, delta), "The principal components and their loadings", count
        ),
    )


def tree_figure(result: Clustering, narrow: bool = False) -> Figure:
    """Each group has a colour, and each branch its bootstrap support in percent."""
    if isinstance(result, DeltaClustering) and result.consensus:
        return consensus_figure(result, narrow)
    linkage = f"{result.settings.linkage} linkage" if isinstance(result, DeltaClustering) else "Ward's method"
    tree, shades = result.tree, _shades(result)
    order = tree.members[-1]
    names = leaf_names(result.documents, result.clusters, order, narrow)
    middles, height, size = rows(names, 0.05)
    places = {text: (0.0, middle) for text, middle in zip(order, middles, strict=True)}
    with drawing(PHONE if narrow else 5 + inches(names), height + 0.7) as figure:
        axes, lines, colours = figure.subplots(), [], []
        for node, (children, share) in enumerate(zip(tree.children, result.support, strict=True), tree.size):
            (x1, y1), (x2, y2), x = places[children[0]], places[children[1]], tree.joins[node - tree.size, 2]
            places[node], members = (x, (y1 + y2) / 2), tree.members[node]
            lines.append([(x1, y1), (x, y1), (x, y2), (x2, y2)])
            colours.append(shades[members[0]] if len({result.clusters[m] for m in members}) == 1 else GREY)
            if len(members) < tree.size:
                axes.annotate(
                    f"{share * 100:.0f}",
                    places[node],
                    (-2, 1.5),
                    textcoords="offset points",
                    ha="right",
                    size=size * 0.8,
                )
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=1.3))
        axes.yaxis.tick_right()
        axes.set_yticks(middles, names, fontsize=size)
        for tick, text in zip(axes.get_yticklabels(), order, strict=True):
            tick.set_color(shades[text])
        axes.tick_params("y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set(
            xlim=(1.05 * tree.joins[-1, 2] or 1, 0),
            ylim=(height, 0),
            xlabel="Distance" if narrow else f"Distance ({linkage})",
        )
    return figure


def map_figure(result: Clustering, narrow: bool = False) -> Figure:
    """Texts that are near in style are near on it, as far as two dimensions allow."""
    places, shades = result.map, _shades(result)
    width, height = (PHONE, 4.5) if narrow else (7.5, 5.5)
    with drawing(width, height) as figure:
        axes = figure.subplots()
        axes.scatter(places[:, 0], places[:, 1], c=shades, s=24)
        axes.margins(0.08)
        axes.set(xlabel="First coordinate", ylabel="Second coordinate", xticks=[], yticks=[])
        name_points(axes, (width - 0.35, height - 0.35), places, result.documents, result.clusters, shades)
    return figure


def _shades(result: Clustering) -> list[str]:
    order = result.leaves if isinstance(result, DeltaClustering) else result.tree.members[-1]
    return group_colours(result.clusters, order)
