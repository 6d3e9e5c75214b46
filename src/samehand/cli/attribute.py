from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import tasks as task
from samehand.cli.options.delta import FrequenciesOption, with_delta
from samehand.cli.terminal import notes, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns, read_collection, write_table
from samehand.files.validation import also_checking

if TYPE_CHECKING:
    from samehand.stylometry import DeltaSettings


@options.with_columns("text", "author", "document")
@with_delta()
def attribute(
    questioned: Annotated[Path, Argument(help="The texts in question: a file, a folder or a table.")],
    known: Annotated[
        Path, Option(metavar="TEXTS", help="The candidates' texts, with authors: a folder or a table.")
    ],
    closed: task.ClosedOption = False,
    output: task.TableOutput = None,
    html: task.HtmlOption = None,
    picture: task.PictureOption = None,
    model: options.ModelOption = None,
    recipe: Annotated[str | None, Option(metavar="NAME", help="Rank by bertaa, impostors or delta.")] = None,
    frequencies: FrequenciesOption = None,
    metadata: options.MetadataOption = None,
    as_json: options.JsonOption = False,
    *,
    delta: DeltaSettings | None,
    columns: Columns,
) -> None:
    """Which of the known authors wrote each QUESTIONED text, if any did?"""
    from samehand.progress import watching
    from samehand.tasks.attribution import attribute as attribution
    from samehand.verifier.storage import model_files

    classifier = _classifier(recipe, delta)
    with also_checking(lambda: task.read_known(known, columns, metadata)):
        texts = read_collection(questioned, columns=replace(columns, author=None))
    notes(texts.notes)
    read = texts, task.read_known(known, columns, metadata)
    asked, given = map(delta.sampled, read) if delta else read
    inputs = [questioned, known, *asked.sources, *given.sources, *model_files(model)]
    printed = task.check_outputs(
        inputs, as_json=as_json, tables=[output, frequencies], pictures=[picture], others=[html]
    )
    with showing_progress() as progress, watching(progress):
        result = attribution.attribute(
            asked, given, closed=closed, model=model, classifier=classifier, progress=progress
        )
    if recipe:
        result = replace(result, method=str(delta or recipe))
    result = task.with_left_out(result, read, in_words=not (as_json or printed))

    if output:
        write_table(output, result.table())
    if frequencies:
        from samehand.stylometry.clustering import frequency_table

        counter, names = classifier.frequencies_, [*given.documents, *asked.documents]
        table = counter.frequencies([*given.texts, *asked.texts])
        write_table(frequencies, frequency_table(counter.words_, names, table))
    if html or picture:
        from samehand.reports.attribution import attribution_figure, attribution_page
        from samehand.reports.page import write_page
        from samehand.reports.plotting.figures import save_figure

        if html:
            write_page(html, attribution_page(result))
        if picture:
            save_figure(attribution_figure(result), picture)
    task.show(result, as_json=as_json, printed=printed)


def _classifier(recipe: str | None, delta: DeltaSettings | None) -> Any:
    if delta:
        return delta.classifier()
    if recipe == "impostors":
        from samehand.recipes.impostors import ImpostorsClassifier

        return ImpostorsClassifier()
    if recipe == "bertaa":
        from samehand.recipes.bertaa import BertAAClassifier

        return BertAAClassifier()
    if recipe:
        raise SamehandError(f"attribute has no recipe {recipe!r}.\nChoose bertaa, impostors or delta.")
    return None
