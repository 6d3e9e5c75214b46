from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import read_reference, systems
from samehand.cli.terminal import name_bad_rows, note, notes, showing_progress
from samehand.errors import SamehandError
from samehand.files import (
    Columns,
    check_output,
    check_table_output,
    is_answers_file,
)
from samehand.files.inputs import display_name, is_standard_stream
from samehand.files.notes import LeftOutTotal
from samehand.files.pan.answers import write_answer_rows
from samehand.files.tables import write_parts
from samehand.files.validation import also_checking


@options.with_columns()
def predict(
    pairs: Annotated[
        Path, Argument(help='A table of pairs, Parquet shards, PAN\'s files, or "-" for standard input.')
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT", help="A table, or PAN's answers.txt or answers.jsonl.")
    ],
    train: systems.TrainOption = None,
    reference: options.ReferenceOption = None,
    model: options.ModelOption = None,
    recipe: systems.RecipeOption = None,
    settings: systems.SettingsOption = None,
    scores: Annotated[bool, Option("--scores", help="Add PROBABILITY, LOG10_LR and VERDICT.")] = False,
    clues: Annotated[bool, Option("--clues", help="Add what llm-judge said that it noticed.")] = False,
    style_only: options.StyleOnlyOption = False,
    ignore: options.IgnoreOption = None,
    keep_going: options.KeepGoingOption = False,
    scheduler: options.SchedulerOption = None,
    *,
    columns: Columns,
) -> None:
    """Label every pair in a table: 1 for one author, 0 for two."""
    from samehand.analysis.prediction import Predictions, predictions
    from samehand.analysis.systems import fitted_copy, system_files
    from samehand.files.streams import stream_pairs
    from samehand.verifier.population.model import AdaptedModel, use_notes

    with also_checking(lambda: train and systems.training_data(train, columns, keep_going)):
        stream = stream_pairs(pairs, columns=columns, keep_going=keep_going)
    others = read_reference(reference) if reference else None
    inputs = [
        *stream.sources,
        *(ignore or []),
        *system_files(model),
        *options.kept_clear(pairs, train, reference),
    ]
    inputs += others.sources if others else ()
    (check_output if is_answers_file(output) else check_table_output)(output, inputs)
    if is_standard_stream(pairs):
        _check_not_piped(output, columns)
    chosen = systems.chosen_system(model, recipe, settings, style_only, ignore)
    if clues and not hasattr(chosen, "clues"):
        raise SamehandError(
            f"{chosen.display_name} gives no clues.\nLeave out --clues, or use --recipe llm-judge."
        )
    with also_checking(lambda: deque(stream.parts, maxlen=0)):
        data = systems.training_data(train, columns, keep_going) if train else None
    counts, left_out, bad_rows = Counter[str](), LeftOutTotal(), dict[int, str]()
    reference_use = Counter[str]()

    def noted(parts: Iterable[Predictions]) -> Iterator[Predictions]:
        for part in parts:
            notes(part.pairs.notes)
            reference_use.update(part.reference_use)
            left_out.add(part.left_out)
            bad_rows.update((counts["pairs"] + at, fault) for at, fault in part.pairs.bad_rows.items())
            counts.update(pairs=len(part.pairs), same=int(part.labels.sum()))
            yield part

    with showing_progress() as progress:
        if data is not None:
            with also_checking(lambda: deque(stream.parts, maxlen=0)):
                chosen, inputs = fitted_copy(chosen, data, progress=progress), [*inputs, *data.sources]
        chosen = fitted_copy(chosen, None, others, progress)
        parts = noted(predictions(chosen, stream.parts, scheduler, progress))
        if is_answers_file(output):
            write_answer_rows(output, (row for part in parts for row in part.for_pan()), inputs=inputs)
        else:
            write_parts(output, (part.table(scores=scores, clues=clues) for part in parts), inputs=inputs)
    name_bad_rows(bad_rows, "It gets a ratio of 1.")
    notes(left_out.notes(display_name(pairs), "pair"))
    if isinstance(scoring_model := getattr(chosen, "current_model", None), AdaptedModel):
        summary = scoring_model.population.summary
        notes([*summary.notes, f"Other writers: {summary}.", *use_notes(reference_use)])
    labelled = f"{counts['pairs']:,} pairs, of which {counts['same']:,} are labelled 1"
    note(f"{output}: {labelled}. Model: {chosen.display_name}.")


def _check_not_piped(output: Path, columns: Columns) -> None:
    """A pipe does not tell where it comes from, as in `cat t.csv | samehand predict - -o t.csv`."""
    from samehand.files.streams import stream_pairs

    if is_standard_stream(output):
        return
    try:
        stream_pairs(output, columns=columns, keep_going=True)
    except SamehandError:
        return
    raise SamehandError(
        f"{display_name(output)}: this is a table of pairs, and may be the one on standard input.\n"
        "Choose another name for the output. Nothing was written."
    )
