from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options.tasks import TableOutput
from samehand.cli.terminal import note, print_json, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns, check_table_output, write_table
from samehand.files.inputs import is_standard_stream


@options.with_columns("text", "document")
def search(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `samehand index` wrote.")],
    queries: Annotated[Path, Argument(help="A file, a folder or a table.")],
    top: Annotated[int, Option("--top", metavar="N", help="How many hits for each query.")] = 10,
    by_author: Annotated[
        bool, Option("--by-author", help="Pool each author's texts, and find authors.")
    ] = False,
    output: TableOutput = None,
    as_json: options.JsonOption = False,
    model: Annotated[
        Path | None, Option("--model", metavar="DIR", help="Check that this model made the index.")
    ] = None,
    *,
    columns: Columns,
) -> None:
    """Which texts of an index are likeliest to share an author with each query?"""
    from samehand.files.streams import ReadOptions
    from samehand.tasks.search.index import Index

    printed, inputs = output is not None and is_standard_stream(output), [queries]
    if printed and as_json:
        raise SamehandError('--json and -o "-" would both print.\nLeave one out.')
    if output:
        check_table_output(output, inputs)
    with showing_progress() as progress:
        reading = ReadOptions(columns, passed_over=folder, on_note=note)
        hits = Index(folder, model=model).search(
            queries, top=top, by_author=by_author, reading=reading, progress=progress
        )
    if output:
        write_table(output, hits.table(), inputs=inputs)
    if as_json:
        print_json(hits.to_list())
    if as_json or output:
        for line in hits.notes():
            note(line)
    else:
        print(hits)
