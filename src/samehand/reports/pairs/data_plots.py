"""Plots of the pairs themselves: their classes, lengths and likeness."""

from collections.abc import Iterator

import numpy as np

from samehand.analysis.report import Report
from samehand.analysis.report.sample import Variable
from samehand.analysis.report.similarity import TFIDF, TsneMap
from samehand.array_types import Array
from samehand.reports.pairs.plot import (
    WIDE,
    Plot,
    classes,
    contrast_sentence,
    histograms,
    number,
    p_value,
    scatter,
)
from samehand.reports.plotting.figures import GREY, drawing

_MOST_POINTS = 2000


def data_plots(report: Report) -> Iterator[tuple[str, Plot]]:
    labels, (first, second, mean, difference) = report.labels, report.lengths
    if labels is not None:
        yield "class-balance", _balance(labels)
    with drawing() as figure:
        histograms(figure.subplots(), np.append(first.values, second.values), None, "Characters")
    lengths = report.passage_length
    sentence = (
        f"Passages run from {lengths.least:,.0f} to {lengths.most:,.0f} characters, "
        f"with a median of {lengths.median:,.0f}."
    )
    yield "lengths", Plot("Passage lengths", figure, sentence)
    yield "lengths-by-class", _distribution("Mean length of a pair's passages", mean, labels, "Characters")
    yield (
        "length-difference",
        _distribution("Difference in length within a pair", difference, labels, "Characters"),
    )

    with drawing() as figure:
        axes, shown = figure.subplots(), slice(None, None, -(-len(report.ids) // _MOST_POINTS))
        points = np.column_stack([first.values, second.values])
        scatter(axes, points[shown], None if labels is None else labels[shown])
        axes.set(xlabel="First passage, characters", ylabel="Second passage, characters")
    sentence = (
        f"The first passage averages {first.summary.mean:,.0f} characters "
        f"and the second {second.summary.mean:,.0f}"
    )
    if np.ptp(points, axis=0).all():
        sentence += f"; their correlation is {number(round(np.corrcoef(points.T)[0, 1], 2))}"
    yield "first-against-second", Plot("First against second passage", figure, sentence + ".")
    yield "length-boxes", _boxes([first, second, difference], labels)


def signal_plots(report: Report) -> Iterator[tuple[str, Plot]]:
    signal, labels = report.signal, report.labels
    source = "TF-IDF" if signal.encoder == TFIDF else "sentence vectors"
    spaces = ("semantic", signal.semantic, f"Subject ({source})"), ("style", signal.style, "Style")
    for key, space, title in spaces:
        yield f"{key}-cosine", _distribution(f"{title}: cosine", space.cosine, labels, "Cosine")
        yield f"{key}-distance", _distribution(f"{title}: L2 distance", space.distance, labels, "L2 distance")
    for key, space, title in spaces:
        if space.map:
            yield f"{key}-tsne", _map(f"{title}: t-SNE", space.map, labels)

    with drawing(WIDE, 3.8) as figure:
        for axes, (name, values) in zip(figure.subplots(2, 5).flat, signal.measures.items(), strict=True):
            histograms(axes, values, None, name.capitalize(), legend=False)
    middle = {name: number(float(np.median(values))) for name, values in signal.measures.items()}
    sentence = (
        f"The median passage has {middle['verbosity']} words, "
        f"{middle['mean sentence length']} to a sentence, "
        f"and {middle['commas to full stops']} commas for each full stop."
    )
    yield "style-measures", Plot("The ten style measures, over all passages", figure, sentence)
    yield "style-differences", _differences(signal.differences, labels)


def _balance(labels: Array) -> Plot:
    names, colours, members = zip(*classes(labels, len(labels)), strict=True)
    with drawing() as figure:
        axes = figure.subplots()
        axes.bar_label(
            axes.bar(names, [in_class.sum() for in_class in members], 0.6, color=colours), fmt="{:,.0f}"
        )
        axes.set_ylabel("Pairs")
    larger = max(labels.mean(), 1 - labels.mean())
    sentence = (
        f"{labels.mean():.1%} of the pairs have one author. Always giving the commoner answer is "
        f"{larger:.1%} accurate, with a macro F1 of {larger / (1 + larger):.3f}."
    )
    return Plot("Class balance", figure, sentence)


def _distribution(title: str, variable: Variable, labels: Array | None, unit: str) -> Plot:
    with drawing() as figure:
        histograms(figure.subplots(), variable.values, labels, unit)
    return Plot(title, figure, contrast_sentence(variable))


def _boxes(variables: list[Variable], labels: Array | None) -> Plot:
    groups = classes(labels, len(variables[0].values))
    with drawing() as figure:
        axes = figure.subplots()
        for at, (name, colour, members) in enumerate(groups):
            axes.boxplot(
                [variable.values[members] for variable in variables],
                positions=np.arange(len(variables)) + 0.34 * (at - (len(groups) - 1) / 2),
                widths=0.28,
                patch_artist=True,
                showfliers=False,
                boxprops={"facecolor": f"{colour}40", "edgecolor": colour},
                medianprops={"color": colour, "linewidth": 2},
                label=name,
            )
        axes.set_xticks(range(len(variables)), [variable.name for variable in variables])
        axes.set_ylabel("Characters")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
    halves = [f"{one.summary.lower_quartile:,.0f} to {one.summary.upper_quartile:,.0f}" for one in variables]
    sentence = (
        f"The middle half of first passages have {halves[0]} characters, and of second ones {halves[1]}. "
        "Outliers are not drawn."
    )
    return Plot("Lengths as box plots", figure, sentence)


def _map(title: str, found: TsneMap, labels: Array | None) -> Plot:
    with drawing(height=3.6) as figure:
        axes = figure.subplots()
        scatter(axes, found.points, None if labels is None else labels[found.rows])
        axes.set(xticks=[], yticks=[])
    sentence = (
        f"Each point is one of {len(found.rows):,} pairs, near others whose passages relate in the same way."
    )
    if (score := found.neighbour_auc) is not None:
        how = "lie apart" if score >= 0.8 else "partly separate" if score >= 0.6 else "are mixed"
        sentence += f" The classes {how}: a point's neighbours tell its label with an AUC of {score:.2f}."
    return Plot(title, figure, sentence)


def _differences(variables: list[Variable], labels: Array | None) -> Plot:
    with drawing(WIDE, 4.2) as figure:
        for axes, one in zip(figure.subplots(2, 5).flat, variables, strict=True):
            histograms(axes, one.values, labels, one.name.capitalize(), legend=False)
            if one.contrast:
                axes.set_title(
                    f"r = {one.contrast.point_biserial:z.2f}".replace("-", "−"), color=GREY, loc="right"
                )
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    tested = [(one.name, one.contrast) for one in variables if one.contrast]
    if tested:
        name, best = max(tested, key=lambda one: abs(one[1].point_biserial))
        clear = sum(contrast.point_biserial_p < 0.05 / len(tested) for _, contrast in tested)
        sentence = (
            f"The difference in {name} follows the label most closely (point-biserial r = "
            f"{number(round(best.point_biserial, 2))}, {p_value(best.point_biserial_p)}). "
            "Allowing for ten tests, "
            f"{clear} of the ten correlations {'is' if clear == 1 else 'are'} significant at 5%."
        )
    else:
        sentence = (
            f"In the median pair, the two passages differ by {number(variables[-1].summary.median)} words."
        )
    return Plot("How far a pair's passages differ in each measure", figure, sentence)
