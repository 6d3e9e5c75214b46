"""The options and outputs that attribute, cluster and segment share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from samehand.cli.terminal import notes, print_json
from samehand.errors import SamehandError
from samehand.files import Collection, Columns, check_output, check_table_output, read_collection
from samehand.files.inputs import display_name, is_standard_stream
from samehand.files.notes import left_out_notes

TableOutput = Annotated[
    Path | None, Option("-o", "--output", metavar="OUT", help='A table to write, or "-".')
]
HtmlOption = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Also write a page, with pictures.")
]
PictureOption = Annotated[
    Path | None, Option("--picture", metavar="FILE", help="Also write the picture: .svg or .png.")
]
ClosedOption = Annotated[
    bool, Option("--closed", help='One of the candidates wrote it: rule out "none of these".')
]


def check_outputs(
    inputs: Sequence[Path],
    *,
    as_json: bool,
    tables: Sequence[Path | None] = (),
    pictures: Sequence[Path | None] = (),
    others: Sequence[Path | None] = (),
) -> bool:
    """Refuse before the work what could not be written after it. Says whether any is standard output."""
    paths = [path for path in (*tables, *pictures, *others) if path]
    printed = [path for path in paths if is_standard_stream(path)]
    if len({path.resolve() for path in paths}) < len(paths) or (printed and as_json):
        raise SamehandError("Two outputs go to one place.\nName a file for each. Nothing was written.")
    for path in paths:
        (check_table_output if path in tables else check_output)(path, inputs)
        if path in pictures and path.suffix.lower() not in (".svg", ".png"):
            raise SamehandError(
                f"{display_name(path)}: this is not a picture's name.\nEnd it with .svg or .png. "
                "Nothing was written."
            )
    return bool(printed)


def read_known(source: Path, columns: Columns, metadata: Path | None) -> Collection:
    known = read_collection(source, columns=columns, authors=True, metadata=metadata)
    notes((*known.authors_notes(), *known.notes))
    return known


def with_left_out[Result: Any](result: Result, inputs: Sequence[Collection], *, in_words: bool) -> Result:
    """Add what was left out to a result's cautions. Unless it is shown `in_words`, say it too."""
    said = [note for texts in inputs for note in left_out_notes(texts.name, texts.left_out)]
    notes([] if in_words else said)
    return replace(result, cautions=(*result.cautions, *said))


def show(result: Any, *, as_json: bool, printed: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    elif not printed:
        print(result)
