"""The options that choose a system and its evaluation, and what they choose."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from samehand.cli.options import templates
from samehand.cli.terminal import name_bad_rows, notes
from samehand.errors import SamehandError
from samehand.files import Collection, Columns, Pairs, read_training_data
from samehand.files.notes import left_out_notes

if TYPE_CHECKING:
    from samehand.analysis.systems import System

RecipeOption = Annotated[
    str | None, Option("--recipe", metavar="NAME", help="Use this system instead: see `samehand recipes`.")
]
SettingsOption = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a recipe's setting. May be repeated."),
]
TrainOption = Annotated[
    Path | None,
    Option("--train", metavar="LABELLED", help="Fit to these labelled pairs, or texts with authors, first."),
]
FoldsOption = Annotated[
    int | None,
    Option("--folds", metavar="N", help="Cross-validate: fit to the other folds before scoring each."),
]
MixAuthorsOption = Annotated[
    bool,
    Option("--mix-authors", help="Ignore AUTHOR1 and AUTHOR2, which otherwise keep folds' authors apart."),
]
SlicesOption = Annotated[
    list[str] | None, Option("--by", metavar="COLUMN", help="Slice the results by a column, or by length.")
]


def chosen_systems(
    model: Path | None,
    recipes: Sequence[str],
    settings: Sequence[str] | None,
    style_only: bool,
    ignore: Sequence[Path] | None,
) -> list[System]:
    from samehand.analysis.systems import choose_systems
    from samehand.recipes.catalogue import read_assignments

    assigned = read_assignments(settings or [])
    return choose_systems(model, recipes, assigned, topic=not style_only, ignore=templates(ignore))


def chosen_system(
    model: Path | None,
    recipe: str | None,
    settings: Sequence[str] | None,
    style_only: bool,
    ignore: Sequence[Path] | None,
) -> System:
    system, *others = chosen_systems(model, [] if recipe is None else [recipe], settings, style_only, ignore)
    if others:
        raise SamehandError(
            "--model and --recipe name two systems.\nLeave one out: a folder knows its recipe."
        )
    return system


def training_data(
    source: Path, columns: Columns, keep_going: bool, metadata: Path | None = None
) -> Pairs | Collection:
    data = read_training_data(source, columns=columns, keep_going=keep_going, metadata=metadata)
    name_bad_rows(data.bad_rows, "It is left out of training.")
    if isinstance(data, Collection):
        notes((*data.authors_notes(), *data.notes))
    notes(left_out_notes(data.name, data.left_out, "pair" if isinstance(data, Pairs) else "text"))
    return data
