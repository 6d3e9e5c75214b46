"""PAN's style-change format (2020-25): problem-N.txt, truth-problem-N.json and solution-problem-N.json."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from samehand.errors import SamehandError
from samehand.files.folders import entries, is_folder
from samehand.files.inputs import TEXT_LIMIT, PathLike, decode, display_name, read_bytes
from samehand.files.outputs import check_folder, replacing_folder

_REMEDY = 'It must hold {"changes": [0, 1, ...]}, with a 0 or a 1 for each two neighbouring lines.'


@dataclass(frozen=True)
class Problem:
    """One document. `changes` has a 1 for each two neighbouring paragraphs with different authors."""

    id: str
    paragraphs: list[str] = field(repr=False)
    changes: list[int] | None = None


def read_problems(folder: PathLike) -> list[Problem]:
    """Each line is a paragraph, and nothing is left out, since the truth counts the lines."""
    paths = (
        [path for path in entries(Path(folder)) if path.match("problem-*.txt")] if is_folder(folder) else []
    )
    if not paths:
        raise SamehandError(
            f"{display_name(folder)}: this is not a folder of PAN's style-change problems.\n"
            "Name one document, or the folder that holds problem-1.txt and the rest."
        )
    return [_problem(path) for path in sorted(paths, key=lambda path: (len(path.name), path.name))]


def check_solutions(folder: PathLike, ids: Sequence[str], inputs: Iterable[PathLike] = ()) -> None:
    check_folder(folder, marker=_solution(ids[0]), inputs=inputs)


def write_solutions(
    folder: PathLike,
    changes: Mapping[str, Sequence[int]],
    authors: Mapping[str, Sequence[int]] | None = None,
    *,
    inputs: Iterable[PathLike] = (),
) -> None:
    """A folder with one file for each problem's ID. PAN 2020-22 also needs the paragraphs' `authors`."""
    with replacing_folder(folder, marker=_solution(next(iter(changes))), inputs=inputs) as draft:
        for problem, changed_at in changes.items():
            solution: dict[str, object] = {"changes": list(changed_at)}
            if authors is not None:
                solution |= {
                    "multi-author": int(any(changed_at)),
                    "paragraph-authors": list(authors[problem]),
                }
            (draft / _solution(problem)).write_text(json.dumps(solution) + "\n")


def _solution(problem: str) -> str:
    return f"solution-problem-{problem}.json"


def _problem(path: Path) -> Problem:
    # Only a line feed ends a paragraph: PAN's texts hold other line-breaking characters inside them.
    text = decode(read_bytes(path, TEXT_LIMIT), display_name(path))
    if not text.strip():
        raise SamehandError(f"{display_name(path)}: the text is empty.\nCorrect the file, or remove it.")
    paragraphs = [line.strip() for line in text.rstrip("\r\n").split("\n")]
    if all(paragraphs[::2]) and not any(paragraphs[1::2]):  # blank lines part the paragraphs
        paragraphs = paragraphs[::2]
    truth = path.with_name(f"truth-{path.stem}.json")
    changes = _changes(truth, len(paragraphs)) if truth.is_file() else None
    return Problem(path.stem.removeprefix("problem-"), paragraphs, changes)


def _changes(path: Path, paragraphs: int) -> list[int]:
    data = read_bytes(path, TEXT_LIMIT)
    try:
        changes = [(0, 1).index(change) for change in json.loads(data)["changes"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise SamehandError(f"{display_name(path)}: this is not a truth file.\n{_REMEDY}") from error
    if len(changes) != paragraphs - 1:
        raise SamehandError(
            f"{display_name(path)}: {len(changes):,} changes cannot fit {paragraphs:,} lines.\n{_REMEDY}"
        )
    return changes
