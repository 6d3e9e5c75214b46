from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import tasks as task
from samehand.cli.options.delta import with_delta
from samehand.cli.terminal import note, showing_progress
from samehand.errors import SamehandError
from samehand.files import Collection, Columns, as_document, write_table
from samehand.files.folders import is_folder
from samehand.files.plays import as_play
from samehand.files.validation import also_checking

if TYPE_CHECKING:
    from samehand.stylometry import DeltaSettings
    from samehand.tasks.segmentation.change_points import ChangeDetector
    from samehand.verifier.model import Model


@options.with_columns("text", "author", "document")
@with_delta(samples=False)
def segment(
    text: Annotated[Path, Argument(help="One document, or a folder of PAN's style-change problems.")],
    known: Annotated[
        Path | None, Option(metavar="TEXTS", help="Candidates' texts, for a rolling attribution.")
    ] = None,
    closed: task.ClosedOption = False,
    by: Annotated[str | None, Option(metavar="UNIT", help="Divide a play by act or by scene.")] = None,
    window: Annotated[int | None, Option(metavar="WORDS", help="The length of the rolling window.")] = None,
    step: Annotated[int | None, Option(metavar="WORDS", help="How far the window moves each time.")] = None,
    recipe: Annotated[str | None, Option(metavar="NAME", help="Rank the candidates by delta.")] = None,
    rolling: Annotated[Path | None, Option(metavar="OUT", help="Write a table of the windows.")] = None,
    train: Annotated[
        Path | None, Option(metavar="DIR", help="Learn first from PAN's problems and their truth files.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "-o", "--output", metavar="OUT", help="A table of paragraphs; for PAN, a folder of solutions."
        ),
    ] = None,
    html: task.HtmlOption = None,
    picture: task.PictureOption = None,
    model: options.ModelOption = None,
    metadata: options.MetadataOption = None,
    as_json: options.JsonOption = False,
    *,
    delta: DeltaSettings | None,
    columns: Columns,
) -> None:
    """Where does the author change inside TEXT?"""
    from samehand.tasks.segmentation import segment as segmentation
    from samehand.verifier.storage import load_model, model_files

    if recipe and not delta:
        raise SamehandError(f"segment has no recipe {recipe!r}.\nChoose delta, or leave --recipe out.")
    if not known and (rolling or delta or (window, step) != (None, None)):
        raise SamehandError(
            "A rolling attribution needs candidates.\nAdd --known, or leave its settings out."
        )
    if is_folder(text):
        if not output or known or closed or by or html or picture or as_json:
            raise SamehandError(
                "A folder is read as PAN's style-change problems, which take -o and perhaps --train.\n"
                "Add -o DIR and leave other outputs out, or name one document."
            )
        _solve(text, output, train, load_model(model))
        return
    unit: Any = by
    with also_checking(lambda: known and task.read_known(known, columns, metadata)):
        document = as_play(text, unit) if unit else as_document(text, "The text")
    given = task.read_known(known, columns, metadata) if known else None
    inputs = [text, *([known, *given.sources] if known and given else ()), *model_files(model)]
    printed = task.check_outputs(
        inputs, as_json=as_json, tables=[output, rolling], pictures=[picture], others=[html]
    )
    chosen = load_model(model)
    detector = _detector(train, chosen)
    with showing_progress() as progress:
        result = segmentation.segment(
            document,
            given,
            closed=closed,
            by=unit,
            window=window,
            step=step,
            classifier=delta.classifier() if delta else None,
            detector=detector,
            model=chosen,
            progress=progress,
        )
    read = Collection(document.name, [document.text], [document.name], left_out=[document.left_out])
    result = task.with_left_out(result, [read, given] if given else [read], in_words=not (as_json or printed))

    if output:
        write_table(output, result.table())
    if rolling:
        write_table(rolling, result.rolling_table())
    if html or picture:
        from samehand.reports.page import write_page
        from samehand.reports.plotting.figures import save_figure
        from samehand.reports.segmentation import segmentation_figure, segmentation_page

        if html:
            write_page(html, segmentation_page(result))
        if picture:
            save_figure(segmentation_figure(result), picture)
    task.show(result, as_json=as_json, printed=printed)


def _solve(folder: Path, output: Path, train: Path | None, model: Model) -> None:
    from samehand.files.pan.style_change import check_solutions, read_problems, write_solutions
    from samehand.tasks.segmentation.change_points import solve
    from samehand.tasks.segmentation.sections import paragraph_authors

    problems, inputs = read_problems(folder), [folder, *([train] if train else [])]
    check_solutions(output, [problem.id for problem in problems], inputs)
    detector = _detector(train, model)
    with showing_progress() as progress:
        solutions = solve(problems, model, detector, progress)
        authors = {}
        for problem in problems:
            authors[problem.id] = paragraph_authors(problem.paragraphs, solutions[problem.id], model)
            progress("Numbering authors", len(authors), len(problems))
    write_solutions(output, solutions, authors, inputs=inputs)
    note(f"{output}: {len(solutions):,} solutions, with {sum(map(sum, solutions.values())):,} changes.")


def _detector(train: Path | None, model: Model) -> ChangeDetector | None:
    from samehand.files.pan.style_change import read_problems
    from samehand.tasks.segmentation.change_points import ChangeDetector

    with showing_progress() as progress:
        return ChangeDetector.fit(read_problems(train), model=model, progress=progress) if train else None
