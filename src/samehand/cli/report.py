import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import systems
from samehand.cli.terminal import name_bad_rows, note, notes, print_json, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns, check_folder, check_output, replacing_file
from samehand.files.inputs import is_standard_stream
from samehand.files.notes import left_out_notes
from samehand.files.validation import also_checking


class Picture(StrEnum):
    svg = "svg"
    png = "png"


@options.with_columns()
def report(
    pairs: Annotated[Path, Argument(help="A table of pairs, with or without labels, or PAN's files.")],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The HTML file to write.")],
    model: options.ModelOption = None,
    recipe: systems.RecipeOption = None,
    settings: systems.SettingsOption = None,
    train: systems.TrainOption = None,
    folds: Annotated[
        int | None,
        Option(
            metavar="N", help="Fit in so many folds; 0 for none.", show_default="5, if nothing is trained"
        ),
    ] = None,
    mix_authors: systems.MixAuthorsOption = False,
    by: systems.SlicesOption = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help='A sentence model, or "tfidf".', show_default="tfidf"),
    ] = None,
    data: Annotated[Path | None, Option(metavar="FILE", help="Also write every number, as JSON.")] = None,
    as_json: options.JsonOption = False,
    figures: Annotated[Path | None, Option(metavar="DIR", help="Also write each figure as a file.")] = None,
    figure_format: Annotated[Picture, Option(help="Of those files.")] = Picture.svg,
    *,
    columns: Columns,
) -> None:
    """Analyse a table of pairs in one HTML page: data, leaks, signal, results and errors."""
    from samehand.analysis.report import build_report
    from samehand.analysis.report.sample import read_with_any_labels
    from samehand.analysis.systems import system_files
    from samehand.reports.page import write_page
    from samehand.reports.pairs import FIGURES_MARKER, report_page, report_plots, save_plots

    outputs = [path.resolve() for path in (output, data, figures) if path]
    if (
        len(set(outputs)) < len(outputs)
        or (as_json and is_standard_stream(output))
        or (data and is_standard_stream(data))
    ):
        raise SamehandError("Two outputs go to one place, or --data to none.\nGive each a name of its own.")
    with also_checking(lambda: train and systems.training_data(train, columns, keep_going=True)):
        table = read_with_any_labels(pairs, columns)
    training = systems.training_data(train, columns, keep_going=True) if train else None
    inputs = [*table.sources, *system_files(model), *(training.sources if training else ())]
    inputs += options.kept_clear(pairs, train)
    for path in filter(None, (output, data)):
        check_output(path, inputs)
    if figures:
        check_folder(figures, marker=FIGURES_MARKER, inputs=inputs)
    name_bad_rows(table.bad_rows, "It is left out.")
    notes((*table.notes, *left_out_notes(table.name, table.left_out, "pair")))
    chosen = (
        systems.chosen_system(model, recipe, settings, False, None) if model or recipe or settings else None
    )
    with showing_progress() as progress:
        found = build_report(
            table,
            chosen,
            train=training,
            folds=folds,
            authors_apart=not mix_authors,
            by=tuple(by or ()),
            encoder=encoder,
            progress=progress,
        )
    plots = report_plots(found)
    page = report_page(found, plots)
    if figures:
        save_plots(plots, figures, figure_format, inputs)
    if data:
        with replacing_file(data, inputs=inputs) as stream:
            stream.write(json.dumps(found.to_dict(), allow_nan=False).encode())
    write_page(output, page, inputs=inputs)
    if as_json:
        print_json(found.to_dict())
    note(f"{output}: {len(found.ids):,} pairs, {sum(map(len, plots.values()))} figures.")
