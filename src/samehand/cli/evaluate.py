from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.terminal import name_bad_rows, print_json, showing_progress
from samehand.cli.train import trained
from samehand.files import Columns, read_pairs


@options.with_columns()
def evaluate(
    pairs: Annotated[Path, Argument(help="A table of labelled pairs, or PAN's files.")],
    model: options.ModelOption = None,
    train: Annotated[Path | None, Option(metavar="LABELLED", help="Fit to this other data first.")] = None,
    folds: Annotated[
        int | None, Option(metavar="N", help="Cross-validate: fit to the other folds before scoring each.")
    ] = None,
    style_only: options.StyleOnlyOption = False,
    ignore: options.IgnoreOption = None,
    keep_going: options.KeepGoingOption = False,
    as_json: options.JsonOption = False,
    *,
    columns: Columns,
) -> None:
    """Measure a model on labelled pairs: macro F1, precision, recall, AUC and Cllr, with intervals."""
    from samehand.analysis import evaluation

    table = read_pairs(pairs, columns=columns, labelled=True, keep_going=keep_going)
    name_bad_rows(table.bad_rows, "It is left out of the measures.")
    templates = options.templates(ignore)
    with showing_progress() as progress:
        chosen = trained(model, train, columns, keep_going, style_only, templates, progress)[0]
        result = evaluation.evaluate(
            chosen, table, folds=folds, topic=not style_only, ignore=templates, progress=progress
        )
    if as_json:
        print_json(asdict(result))
    else:
        print(result)
