from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.terminal import note, notes, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns


@options.with_columns("text", "author", "document")
def index(
    texts: Annotated[
        Path | None, Argument(help="A folder, a file, a table or a folder of Parquet shards.")
    ] = None,
    *,
    output: options.FolderOutput,
    add: Annotated[bool, Option("--add", help="Add to the index that is there.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Discard the index that is there, with the texts that it stores.")
    ] = False,
    remove: Annotated[
        list[str] | None, Option("--remove", metavar="DOCUMENT", help="Remove this text. May be repeated.")
    ] = None,
    remove_author: Annotated[
        list[str] | None, Option("--remove-author", metavar="AUTHOR", help="Remove all of an author's texts.")
    ] = None,
    model: options.ModelOption = None,
    metadata: options.MetadataOption = None,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Name bad rows and files, and leave them out.")
    ] = False,
    scheduler: options.SchedulerOption = None,
    columns: Columns,
) -> None:
    """Profile a collection once, for `search`. A build that was stopped resumes."""
    from samehand.files.streams import ReadOptions
    from samehand.tasks.printing import counted
    from samehand.tasks.search import index as indexes

    if (texts is None) != bool(remove or remove_author):
        raise SamehandError("Name either texts to index, or texts to remove.\nUse one command for each.")
    if replace and (add or texts is None):
        raise SamehandError("--replace builds a new index, so it cannot add or remove.\nLeave one out.")
    passed_over = (lambda fault: note(f"{fault} It is left out.")) if keep_going else None
    reading = ReadOptions(columns, metadata, passed_over, on_note=note)
    with showing_progress() as progress:
        if texts is None:
            made = indexes.Index(output, model=model)
            change = (
                f"{made.remove(remove or (), authors=remove_author or (), progress=progress):,} removed; "
            )
        elif add:
            made = indexes.Index(output, model=model)
            change = f"{made.add(texts, scheduler=scheduler, reading=reading, progress=progress):,} added; "
        else:
            made = indexes.index(
                texts,
                output,
                model=model,
                replace=replace,
                scheduler=scheduler,
                reading=reading,
                progress=progress,
            )
            change = ""
    notes(made.notes)
    note(f"{output}: {change}{counted(len(made), 'text')} in the index.")
