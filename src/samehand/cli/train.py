from pathlib import Path
from typing import Annotated

from typer import Argument

from samehand.cli import options
from samehand.cli.options import systems
from samehand.cli.terminal import note, showing_progress
from samehand.files import Columns, check_folder
from samehand.progress import watching


@options.with_columns()
def train(
    data: Annotated[Path, Argument(help="Labelled pairs, or texts with authors: a table or a folder.")],
    output: options.FolderOutput,
    model: options.ModelOption = None,
    recipe: systems.RecipeOption = None,
    settings: systems.SettingsOption = None,
    style_only: options.StyleOnlyOption = False,
    metadata: options.MetadataOption = None,
    ignore: options.IgnoreOption = None,
    keep_going: options.KeepGoingOption = False,
    *,
    columns: Columns,
) -> None:
    """Fit the verifier's weights, prior and threshold, or a recipe, to your own data, and save the model."""
    inputs = [data, *(ignore or [])]
    chosen = systems.chosen_system(model, recipe, settings, style_only, ignore)
    check_folder(output, marker=chosen.marker, inputs=inputs)
    labelled = systems.training_data(data, columns, keep_going, metadata)
    with showing_progress() as progress, watching(progress):
        chosen.fit(labelled)
    chosen.save(output, [*inputs, *labelled.sources])
    prior, threshold = chosen.prior_, chosen.threshold_
    note(
        f"{output}: {chosen.display_name}. Prior {prior:.3f}; LABEL is 1 above a probability of {threshold}."
    )
