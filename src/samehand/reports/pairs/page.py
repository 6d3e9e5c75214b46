"""The report as one page, and its figures as files."""

import json
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from samehand.analysis.report import Report
from samehand.analysis.report.similarity import TFIDF
from samehand.files import replacing_folder
from samehand.files.inputs import PathLike
from samehand.recipes.neural.pretrained import MPNET
from samehand.recipes.nlp.splitting import WORD
from samehand.reports.page import render_page
from samehand.reports.pairs.data_plots import data_plots, signal_plots
from samehand.reports.pairs.plot import Plot, number, p_value
from samehand.reports.pairs.result_plots import result_plots
from samehand.reports.plotting.figures import inline_svg, save_figure
from samehand.reports.race import headline_measures

FIGURES_MARKER = "samehand-figures.json"

Plots = dict[str, dict[str, Plot]]  # by section, then by file name


def report_plots(report: Report) -> Plots:
    sections = {"data": data_plots, "signal": signal_plots, "results": result_plots}
    return {name: dict(plots(report)) for name, plots in sections.items()}


def report_page(report: Report, plots: Plots | None = None) -> str:
    """A page that loads nothing and runs nothing."""
    return render_page(
        "pairs.html",
        report=report,
        name=PurePath(report.name).name or report.name,
        plots=plots or report_plots(report),
        measures=headline_measures(report.results.evaluation) if report.results else {},
        is_tfidf=report.signal.encoder == TFIDF,
        mpnet=MPNET,
        inline_svg=inline_svg,
        stretches=_stretches,
        number=number,
        p_value=p_value,
    )


def save_plots(plots: Plots, folder: PathLike, kind: str, inputs: Iterable[PathLike] = ()) -> None:
    """Each as an SVG or a PNG file, with a list of their titles and sentences."""
    named = {name: plot for section in plots.values() for name, plot in section.items()}
    with replacing_folder(folder, marker=FIGURES_MARKER, inputs=inputs) as draft:
        for name, plot in named.items():
            save_figure(plot.figure, draft / f"{name}.{kind}")
        captions = {name: {"title": plot.title, "sentence": plot.sentence} for name, plot in named.items()}
        (draft / FIGURES_MARKER).write_text(json.dumps({"format": 1, "figures": captions}, indent=2), "utf-8")


def _stretches(text: str, words: list[str]) -> Iterator[tuple[str, str]]:
    """The text as pairs: a plain stretch, and the shared word after it."""
    start, shared = 0, set(words)
    for found in WORD.finditer(text):
        if found[0].lower() in shared:
            yield text[start : found.start()], found[0]
            start = found.end()
    yield text[start:], ""
