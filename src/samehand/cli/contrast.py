from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import tasks as task
from samehand.cli.terminal import notes
from samehand.files import Columns, read_collection, write_table
from samehand.files.validation import also_checking


@options.with_columns("text", "document")
def contrast(
    texts: Annotated[Path, Argument(help="A file, a folder or a table.")],
    other_texts: Annotated[Path, Argument(help="The texts to set against them.")],
    output: task.TableOutput = None,
    html: task.HtmlOption = None,
    picture: task.PictureOption = None,
    segment_size: Annotated[
        int | None, Option(metavar="WORDS", help="The length of a segment.", show_default="up to 2000")
    ] = None,
    features: Annotated[str, Option(metavar="NAME", help="words or characters.")] = "words",
    ngram_size: Annotated[int, Option(metavar="N", help="Count runs of so many words or characters.")] = 1,
    top: Annotated[int, Option(metavar="N", help="How many words of each side to print and draw.")] = 20,
    as_json: options.JsonOption = False,
    *,
    columns: Columns,
) -> None:
    """Which words do TEXTS prefer and avoid, against OTHER_TEXTS? Craig's Zeta."""
    from samehand.tasks import contrast as contrasts

    with also_checking(lambda: read_collection(other_texts, columns=columns)):
        first = read_collection(texts, columns=columns)
    second = read_collection(other_texts, columns=columns)
    notes((*first.notes, *second.notes))
    inputs = [texts, other_texts, *first.sources, *second.sources]
    printed = task.check_outputs(inputs, as_json=as_json, tables=[output], pictures=[picture], others=[html])
    unit: Any = features
    result = contrasts.contrast(
        first, second, segment_words=segment_size, features=unit, ngram_size=ngram_size, top=top
    )
    result = task.with_left_out(result, [first, second], in_words=not (as_json or printed))

    if output:
        write_table(output, result.table())
    if html or picture:
        from samehand.reports.contrast import contrast_figure, contrast_page
        from samehand.reports.page import write_page
        from samehand.reports.plotting.figures import save_figure

        if html:
            write_page(html, contrast_page(result))
        if picture:
            save_figure(contrast_figure(result), picture)
    task.show(result, as_json=as_json, printed=printed)
