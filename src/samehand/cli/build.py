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
    calibration: Annotated[
        list[Path] | None,
        Option(metavar="TEXTS", help="More texts with authors, in any language, for the calibration alone."),
    ] = None,
    thorough: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write the model with its transformer here, and without it to -o."),
    ] = None,
    start: Annotated[
        Path | None,
        Option("--from", metavar="MODEL", help="Keep the networks that this model learnt from DATA."),
    ] = None,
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
    from samehand.verifier.authors import Text, labelled_texts
    from samehand.verifier.storage import DESCRIPTION, load_model, save_model

    settings, inputs = training.Settings.parse(setting or []), [*data, *(calibration or [])]
    folders = [output, *([thorough] if thorough else [])]
    for folder in folders:
        check_folder(folder, marker=DESCRIPTION, inputs=inputs)

    def read(sources: list[Path]) -> list[Text]:
        texts = []
        for source in sources:
            collection = read_collection(
                source, columns=columns, authors=True, metadata=metadata, keep_going=keep_going
            )
            name_bad_rows(collection.bad_rows, "It is left out.")
            texts += labelled_texts(collection)
        return texts

    names = [folder.resolve().name for folder in folders]
    checkpoints = checkpoints or output.resolve().with_name(f"{names[0]}-checkpoints")
    texts, more = read(data), read(calibration or [])
    with showing_progress() as progress:
        models = training.build_models(
            texts,
            checkpoints,
            settings,
            names=names,
            calibration_texts=more,
            start=load_model(start) if start else None,
            device=device,
            progress=progress,
        )
    for model, folder in zip(models, folders, strict=True):
        save_model(model, folder, inputs)
        note(f"{folder}: {model.name}.")
    if checkpoints.exists():
        note(f"{checkpoints} may now be deleted.")
