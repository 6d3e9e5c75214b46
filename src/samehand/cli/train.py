from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from samehand.cli import options
from samehand.cli.terminal import name_bad_rows, note, showing_progress
from samehand.files import Columns, check_folder, read_training_data
from samehand.progress import Progress

if TYPE_CHECKING:
    from samehand.verifier.model import Model


@options.with_columns()
def train(
    data: Annotated[Path, Argument(help="Labelled pairs, or texts with authors: a table or a folder.")],
    output: options.FolderOutput,
    model: options.ModelOption = None,
    style_only: options.StyleOnlyOption = False,
    metadata: options.MetadataOption = None,
    ignore: options.IgnoreOption = None,
    keep_going: options.KeepGoingOption = False,
    *,
    columns: Columns,
) -> None:
    """Fit the channels' weights, the prior and the threshold to your own data, and save the model."""
    from samehand.verifier.storage import DESCRIPTION, save_model

    inputs = [data, *(ignore or [])]
    check_folder(output, marker=DESCRIPTION, inputs=inputs)
    with showing_progress() as progress:
        templates = options.templates(ignore)
        fitted, sources = trained(model, data, columns, keep_going, style_only, templates, progress, metadata)
    save_model(fitted, output, [*inputs, *sources])
    note(
        f"{output}: {fitted.name}. Prior {fitted.prior:.3f}; LABEL is 1 above a probability of {fitted.threshold}."
    )


def trained(
    model: Path | None,
    data: Path | None,
    columns: Columns,
    keep_going: bool,
    style_only: bool,
    templates: Sequence[str],
    progress: Progress,
    metadata: Path | None = None,
) -> "tuple[Model, tuple[Path, ...]]":
    """The chosen model, fitted to the data if any is named, and the files that the data came from."""
    from samehand.verifier.learning import learn
    from samehand.verifier.storage import load_model

    start = load_model(model)
    if data is None:
        return start, ()
    labelled = read_training_data(data, columns=columns, keep_going=keep_going, metadata=metadata)
    name_bad_rows(labelled.bad_rows, "It is left out of training.")
    return learn(start, labelled, topic=not style_only, ignore=templates, progress=progress), labelled.sources
