"""Answers as PAN's evaluators read them."""

import json
from collections.abc import Iterable
from pathlib import Path

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.files.inputs import PathLike, display_name
from samehand.files.outputs import replacing_file

NO_ANSWER = 0.5


def is_answers_file(path: PathLike) -> bool:
    return Path(path).name.lower().endswith(("answers.txt", "answers.jsonl"))


def write_answers(
    path: PathLike,
    ids: Iterable[str],
    probabilities: Iterable[float | None],
    *,
    inputs: Iterable[PathLike] = (),
) -> None:
    """Write answers.jsonl (PAN 2020-23) or answers.txt (2013-15). None and NaN become 0.5: no answer."""
    write_answer_rows(path, zip(map(str, ids), probabilities, strict=True), inputs=inputs)


def write_answer_rows(
    path: PathLike, rows: Iterable[tuple[str, float | None]], *, inputs: Iterable[PathLike] = ()
) -> None:
    as_json = Path(path).suffix.lower() == ".jsonl"
    with replacing_file(path, inputs=inputs) as stream:
        for problem, probability in rows:
            # Not rounded: that would tie scores, and turn 0.5004 into no answer.
            value = NO_ANSWER if probability is None or probability != probability else float(probability)
            if not as_json and problem.split() != [problem]:
                raise SamehandError(
                    f"{display_name(path)}: this format cannot hold the ID {quoted(problem)}, which is empty "
                    "or has a space.\nChange the ID, or write answers.jsonl. Nothing was written."
                )
            line = json.dumps({"id": problem, "value": value}) if as_json else f"{problem} {value}"
            stream.write(line.encode("utf-8", "backslashreplace") + b"\n")
