from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from samehand.cli import options, systems
from samehand.cli.terminal import name_bad_rows, note, showing_progress
from samehand.errors import SamehandError
from samehand.files import (
    Columns,
    check_output,
    check_table_output,
    is_answers_file,
    read_pairs,
    write_answers,
    write_table,
)


@options.with_columns()
def predict(
    pairs: Annotated[Path, Argument(help='A table of pairs, PAN\'s files, or "-" for standard input.')],
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT", help="A table, or PAN's answers.txt or answers.jsonl.")
    ],
    train: systems.TrainOption = None,
    model: options.ModelOption = None,
    recipe: systems.RecipeOption = None,
    settings: systems.SettingsOption = None,
    scores: Annotated[bool, Option("--scores", help="Add PROBABILITY and LOG10_LR.")] = False,
    clues: Annotated[bool, Option("--clues", help="Add what llm-judge said that it noticed.")] = False,
    style_only: options.StyleOnlyOption = False,
    ignore: options.IgnoreOption = None,
    keep_going: options.KeepGoingOption = False,
    *,
    columns: Columns,
) -> None:
    """Label every pair in a table: 1 for one author, 0 for two."""
    from samehand.analysis.systems import system_files
    from samehand.verifier.model import probability

    table = read_pairs(pairs, columns=columns, keep_going=keep_going)
    inputs = [*table.sources, *(ignore or []), *system_files(model), *([train] if train else [])]
    (check_output if is_answers_file(output) else check_table_output)(output, inputs)
    name_bad_rows(table.bad_rows, "It gets a ratio of 1.")
    chosen = systems.chosen_system(model, recipe, settings, style_only, ignore)
    if clues and not hasattr(chosen.fitted, "clues"):
        raise SamehandError(f"{chosen.name} gives no clues.\nLeave out --clues, or use --recipe llm-judge.")
    data = systems.training_data(train, columns, keep_going) if train else None
    with showing_progress() as progress:
        if data is not None:
            chosen, inputs = chosen.trained(data, progress), [*inputs, *data.sources]
        log10_lr = chosen.log10_lr(table.sides, progress)
    probabilities, labels = chosen.fitted.probability(log10_lr), chosen.fitted.decide(log10_lr)
    if is_answers_file(output):
        # PAN's problems are balanced, and a ratio of 1 becomes its 0.5 for no answer.
        write_answers(output, table.ids, probability(log10_lr, 0.5), inputs=inputs)
    else:
        answers: dict[str, Any] = {"ID": table.ids, "LABEL": labels.tolist()}
        if scores:
            answers |= {
                "PROBABILITY": probabilities.round(6).tolist(),
                "LOG10_LR": (log10_lr.round(6) + 0).tolist(),
            }
        if clues and hasattr(chosen.fitted, "clues"):
            answers["CLUES"] = ["; ".join(own) for own in chosen.fitted.clues(table)]
        write_table(output, answers, inputs=inputs)
    note(f"{output}: {len(table):,} pairs, of which {labels.sum():,} are labelled 1. Model: {chosen.name}.")
