from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import read_reference, systems
from samehand.cli.terminal import name_bad_rows, note, notes, print_json, showing_progress
from samehand.files import Columns, printable, read_pairs
from samehand.files.notes import left_out_notes
from samehand.files.validation import also_checking


@options.with_columns()
def evaluate(
    pairs: Annotated[Path, Argument(help="A table of labelled pairs, or PAN's files.")],
    model: options.ModelOption = None,
    recipes: Annotated[
        list[str] | None,
        Option(
            "--recipe", metavar="NAME", help='A recipe, or "verifier". Repeat it for a race in one table.'
        ),
    ] = None,
    settings: systems.SettingsOption = None,
    train: systems.TrainOption = None,
    reference: options.ReferenceOption = None,
    folds: systems.FoldsOption = None,
    holdout: Annotated[
        float | None, Option(metavar="SHARE", help="Score this share of the pairs, and fit to the rest.")
    ] = None,
    repeats: Annotated[int, Option(metavar="N", help="Shuffle the folds or the hold-out so many times.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="For the first shuffle.")] = 0,
    mix_authors: systems.MixAuthorsOption = False,
    by: systems.SlicesOption = None,
    style_only: options.StyleOnlyOption = False,
    ignore: options.IgnoreOption = None,
    keep_going: options.KeepGoingOption = False,
    as_json: options.JsonOption = False,
    *,
    columns: Columns,
) -> None:
    """Measure systems on labelled pairs: macro F1, AUC, EER, Cllr and PAN's scores, with intervals."""
    from samehand.analysis.plans import Plan
    from samehand.analysis.race import race
    from samehand.reports.race import race_text

    plan = Plan(folds, holdout, repeats, not mix_authors, seed)
    with also_checking(lambda: train and systems.training_data(train, columns, keep_going)):
        table = read_pairs(pairs, columns=columns, labelled=True, keep_going=keep_going)
    name_bad_rows(table.bad_rows, "It is left out of the measures.")
    notes(left_out_notes(table.name, table.left_out, "pair"))
    chosen = systems.chosen_systems(model, recipes or [], settings, style_only, ignore)
    data = systems.training_data(train, columns, keep_going) if train else None
    others = read_reference(reference) if reference else None
    with showing_progress() as progress:
        result = race(chosen, table, plan, train=data, reference=others, by=by or [], progress=progress)
    for warning in (warning for system in result.systems for warning in system.warnings):
        note(f"Warning: {warning}")
    if not as_json:
        print(printable(race_text(result)))
    elif len(chosen) == 1:
        print_json(asdict(result.systems[0]))
    else:
        print_json({part: list(map(asdict, getattr(result, part))) for part in ("systems", "comparisons")})
