"""Plots of a system's answers."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from samehand.analysis.evaluation import Evaluation
from samehand.analysis.report import Report
from samehand.analysis.report.build import Results
from samehand.analysis.slices import LENGTH
from samehand.files import printable
from samehand.metrics import Interval
from samehand.reports.pairs.plot import CLASS_NAMES, Plot, histograms
from samehand.reports.plotting.figures import DIFFERENT, GREY, SAME, drawing

_SHOWN_FEATURES = 12


def result_plots(report: Report) -> Iterator[tuple[str, Plot]]:
    results = report.results
    if results:
        yield "confusion", _confusion(results.evaluation)
    with drawing() as figure:
        histograms(figure.subplots(), report.probabilities, report.labels, "Probability of one author")
    sentence = (
        f"{report.decisions.mean():.1%} of the pairs are called the same, "
        f"and {np.mean(abs(report.log10_lr) < 1):.1%} "
        "have a likelihood ratio between 1/10 and 10, too weak for a verdict."
    )
    yield "probabilities", Plot("Probabilities", figure, sentence)
    if results:
        yield "roc", _roc(results)
        yield "reliability", _reliability(results)
        yield "tippett", _tippett(results)
        yield "accuracy-by-length", _by_length(results.evaluation)
        if results.evaluation.importances:
            yield "importance", _importance(results.evaluation)
        if results.losses:
            yield "loss", _losses(results)


def _confusion(evaluation: Evaluation) -> Plot:
    counts = np.array(evaluation.confusion)
    shares = counts / counts.sum(1, keepdims=True)
    with drawing() as figure:
        axes = figure.subplots()
        axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), share in np.ndenumerate(shares):
            text, colour = f"{counts[row, column]:,}\n{share:.0%}", "white" if share > 0.55 else "black"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, size=12)
        axes.set_xticks([0.5, 1.5], ["Called different", "Called same"])
        axes.set_yticks([0.5, 1.5], [name.replace(" ", "\n") for name in CLASS_NAMES])
        axes.invert_yaxis()
    sentence = (
        f"It finds {shares[1, 1]:.0%} of the same-author pairs, and wrongly "
        f"joins {shares[0, 1]:.0%} of the strangers."
    )
    return Plot("Confusion matrix", figure, sentence)


def _roc(results: Results) -> Plot:
    evaluation = results.evaluation
    with drawing() as figure:
        axes = _square(figure.subplots(), "Strangers called the same", "Same-author pairs found")
        axes.plot(*results.roc, color=SAME)
        axes.plot(
            evaluation.eer.value, 1 - evaluation.eer.value, "o", color="black", label="Equal error rate"
        )
        axes.legend(loc="lower right")
    sentence = (
        "A same-author pair outscores a pair of strangers "
        f"{evaluation.auc.value:.0%} of the time; the two kinds "
        f"of error are equal at {evaluation.eer.value:.1%}."
    )
    return Plot("ROC curve", figure, sentence)


def _reliability(results: Results) -> Plot:
    bins = results.reliability
    with drawing() as figure:
        axes = _square(figure.subplots(), "Stated probability", "Share with one author")
        _with_intervals(axes, [one.stated for one in bins], [one.observed for one in bins])
    off = sum(not one.observed.low <= one.stated <= one.observed.high for one in bins)
    sentence = (
        "Stated probabilities miss the observed shares by "
        f"{100 * results.calibration_error:.1f} points on average; "
        f"{off} of the {len(bins)} bins {'has' if off == 1 else 'have'} "
        "a 95% interval that misses the diagonal."
    )
    return Plot("Reliability", figure, sentence)


def _tippett(results: Results) -> Plot:
    (cuts, *shares), evaluation = results.tippett, results.evaluation
    with drawing() as figure:
        axes = figure.subplots()
        for name, colour, style, class_shares in zip(
            CLASS_NAMES, (DIFFERENT, SAME), ("--", "-"), shares, strict=True
        ):
            axes.plot(cuts, class_shares, style, color=colour, label=name)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(xlabel="log10 likelihood ratio", ylabel="Pairs at or above it")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend()
    different, same = evaluation.classes.values()
    sentence = (
        f"{different.wrong_verdicts:.1%} of strangers get a misleading ratio of 10 or more, and "
        f"{same.wrong_verdicts:.1%} of same-author pairs one of 1/10 or "
        f"less. Cllr is {evaluation.cllr.value:.3f}, "
        f"and would be {evaluation.min_cllr.value:.3f} with perfect calibration."
    )
    return Plot("Tippett plot", figure, sentence)


def _by_length(evaluation: Evaluation) -> Plot:
    slices = evaluation.slices[LENGTH]
    with drawing() as figure:
        axes, places = figure.subplots(), list(map(float, range(len(slices))))
        _with_intervals(axes, places, [one.accuracy for one in slices], "Accuracy")
        axes.plot(
            places,
            np.array([one.macro_f1 for one in slices], float),
            "s--",
            color=DIFFERENT,
            label="Macro F1",
        )
        axes.set_xticks(places, [one.name.removesuffix(" words") for one in slices])
        axes.set(xlabel="Words in the shorter passage", ylim=(None, 1.02))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)
    short, long = slices[0].accuracy, slices[-1].accuracy
    sentence = f"Accuracy is {short.value:.1%} at {slices[0].name}"
    if len(slices) > 1:
        clear = short.high < long.low or long.high < short.low
        sentence += (
            f" and {long.value:.1%} at {slices[-1].name}; the intervals {'are apart' if clear else 'overlap'}"
        )
    return Plot("Accuracy by length", figure, sentence + ".")


def _importance(evaluation: Evaluation) -> Plot:
    names = [printable(name)[:32] for name in evaluation.importances][:_SHOWN_FEATURES]
    values = list(evaluation.importances.values())[:_SHOWN_FEATURES]
    with drawing() as figure:
        axes = figure.subplots()
        axes.barh(
            range(len(names)), values, 0.6, color=[SAME if value > 0 else DIFFERENT for value in values]
        )
        axes.set_yticks(range(len(names)), names)
        axes.invert_yaxis()
        axes.set_xlabel("Importance")
    runner_up = f", ahead of “{names[1]}” at {values[1]:.2f}" if len(names) > 1 else ""
    sentence = (
        f"“{names[0]}” moves the answers most, at {values[0]:.2f}{runner_up}. The unit is log odds for one "
        "standard deviation or, for trees, the share of the gain."
    )
    return Plot("Feature importance", figure, sentence)


def _losses(results: Results) -> Plot:
    with drawing() as figure:
        axes = figure.subplots()
        for (name, losses), style in zip(results.losses.items(), (".-", ".--"), strict=False):
            axes.plot(range(1, len(losses) + 1), losses, style, label=name.capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="Epoch", ylabel="Balanced log loss")
        axes.legend()
    name, losses = list(results.losses.items())[-1]
    sentence = (
        f"The {name} loss is lowest, {min(losses):.3f}, at epoch {np.argmin(losses) + 1} of {len(losses)}; "
        "guessing costs 0.693."
    )
    if results.losses_of != results.evaluation.model:
        sentence += (
            f" The system above has no epochs, so this is the {results.losses_of} recipe on the same pairs."
        )
    return Plot(f"Loss curves of {results.losses_of}", figure, sentence)


def _square(axes: Axes, across: str, up: str) -> Axes:
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1)
    axes.set(xlabel=across, ylabel=up)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    return axes


def _with_intervals(
    axes: Axes, places: list[float], values: list[Interval], label: str | None = None
) -> None:
    axes.vlines(places, [one.low for one in values], [one.high for one in values], color=SAME, linewidth=1)
    axes.plot(places, [one.value for one in values], "o-", color=SAME, markersize=4, label=label)
