from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import tasks as task
from samehand.cli.terminal import showing_progress
from samehand.files import Columns, read_collection, write_table
from samehand.files.validation import also_checking


@options.with_columns("text", "author", "document")
def screen(
    new: Annotated[Path, Argument(help="The new texts, each with its claimed author: a folder or a table.")],
    known: Annotated[
        Path,
        Option(metavar="TEXTS", help="The same people's earlier texts, with authors: a folder or a table."),
    ],
    output: task.TableOutput = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write a page.")] = None,
    machine: Annotated[
        Path | None, Option(metavar="TEXTS", help="A machine's answers to the same task, as a rival author.")
    ] = None,
    ignore: options.IgnoreOption = None,
    model: options.ModelOption = None,
    metadata: options.MetadataOption = None,
    as_json: options.JsonOption = False,
    *,
    columns: Columns,
) -> None:
    """Which NEW texts do not read like their claimed author's earlier ones?"""
    from samehand.tasks.screening import screen as screening
    from samehand.verifier.storage import model_files

    with also_checking(lambda: task.read_known(known, columns, metadata)):
        read = [task.read_known(new, columns, None)]
    read += [task.read_known(known, columns, metadata), *([read_collection(machine)] if machine else [])]
    inputs = [
        new,
        known,
        *(ignore or []),
        *(file for collection in read for file in collection.sources),
        *model_files(model),
    ]
    printed = task.check_outputs(inputs, as_json=as_json, tables=[output], others=[html])
    with showing_progress() as progress:
        result = screening.screen(
            read[0],
            read[1],
            machine=read[2] if machine else None,
            model=model,
            ignore=ignore or (),
            progress=progress,
        )
    result = task.with_left_out(result, read, in_words=not (as_json or printed))

    if output:
        write_table(output, result.table())
    if html:
        from samehand.reports.page import write_page
        from samehand.reports.screening import screening_page

        write_page(html, screening_page(result))
    task.show(result, as_json=as_json, printed=printed)
