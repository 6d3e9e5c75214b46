from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.terminal import name_bad_rows, note, showing_progress
from samehand.files import Columns, check_folder, read_collection


@options.with_columns("text", "author", "document")
def build(
    data: Annotated[list[Path], Argument(help="Texts with authors: tables or folders.")],
    output: options.FolderOutput,
    checkpoints: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where to keep unfinished work.", show_default="beside the output"),
    ] = None,
    setting: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting, such as passes=2.")
    ] = None,
    device: Annotated[
        str | None, Option(help="cpu, cuda or mps.", show_default="a GPU if there is one")
    ] = None,
    metadata: options.MetadataOption = None,
    keep_going: options.KeepGoingOption = False,
    *,
    columns: Columns,
) -> None:
    """Build a whole new model, encoder and all. Run it again to resume. Needs the train extra."""
    from samehand import training
    from samehand.verifier.authors import labelled_texts
    from samehand.verifier.storage import DESCRIPTION, save_model

    settings = training.Settings.parse(setting or [])
    check_folder(output, marker=DESCRIPTION, inputs=data)
    texts = []
    for source in data:
        collection = read_collection(
            source, columns=columns, authors=True, metadata=metadata, keep_going=keep_going
        )
        name_bad_rows(collection.bad_rows, "It is left out.")
        texts += labelled_texts(collection)
    name = output.resolve().name
    checkpoints = checkpoints or output.resolve().with_name(f"{name}-checkpoints")
    with showing_progress() as progress:
        model = training.build(texts, checkpoints, settings, name=name, device=device, progress=progress)
    save_model(model, output, data)
    note(f"{output}: {model.name}. {checkpoints} may now be deleted.")
