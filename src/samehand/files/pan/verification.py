"""PAN's layouts as tables: problem folders (2013-15), and pairs.jsonl with truth.jsonl (2020-23)."""

from pathlib import Path

from samehand.errors import SamehandError
from samehand.files.folders import entries, is_folder
from samehand.files.inputs import TEXT_LIMIT, decode, display_name, read_bytes
from samehand.files.tables import read_table
from samehand.files.tables.columns import DEFAULT_COLUMNS, missing_column
from samehand.files.tables.table import Cell, Table
from samehand.files.validation import check_unique, combined_error


def pairs_file(folder: Path) -> Path | None:
    return next((path for path in entries(folder) if path.name.lower() == "pairs.jsonl"), None)


def is_pan_folder(folder: Path) -> bool:
    return bool(pairs_file(folder)) or any(_texts(problem, "unknown") for problem in _problems(folder))


def read_problems(folder: Path) -> tuple[Table, list[Path]]:
    """One row for each problem folder, and the files that were read."""
    name = display_name(folder)
    if not is_pan_folder(folder):
        raise SamehandError(
            f"{name}: this folder has no pairs.jsonl, and no problem folders with an unknown.txt.\n"
            "Name a table of pairs, or the folder that holds PAN's problems."
        )
    problems = _problems(folder)
    unknown = [_texts(problem, "unknown") for problem in problems]
    known = [_texts(problem, "known") for problem in problems]
    cells: list[list[Cell]] = [[problem.resolve().name for problem in problems]]
    cells += [[tuple(map(_read, paths)) for paths in side] for side in (unknown, known)]
    table = Table(name, ["id", "unknown", "known"], cells, range(1, len(problems) + 1))
    return table, [path for paths in unknown + known for path in paths]


def truth_file(source: Path) -> Path | None:
    """Where PAN keeps the labels of this folder or file, if they are there."""
    if is_folder(source):
        places = [source / "truth.txt"]
    else:
        places = [source.with_name(f"{source.stem}-truth.jsonl"), source.with_name("truth.jsonl")]
    return next((place for place in places if place.is_file()), None)


def add_truth(table: Table, ids: list[str], path: Path) -> None:
    """Add the labels to a table of problems, matched by ID."""
    name = display_name(path)
    if path.suffix == ".txt":
        lines = [(row, line.split()) for row, line in enumerate(_read(path).splitlines(), 1) if line.strip()]
        rows = [row for row, _ in lines]
        problems, labels = [words[0] for _, words in lines], [" ".join(words[1:]) for _, words in lines]
    else:
        truth = read_table(path, DEFAULT_COLUMNS)
        id_column, label_column = truth.find("id", DEFAULT_COLUMNS), truth.find("label", DEFAULT_COLUMNS)
        if id_column is None or label_column is None:
            raise missing_column(name, "id or no same", truth.headers, "Each line needs both.")
        rows, problems, labels = list(truth.rows), truth.strings(id_column), truth.strings(label_column)
    check_unique(name, "ID", problems, rows)
    by_id = dict(zip(problems, labels, strict=True))
    if by_id.keys().isdisjoint(ids):
        raise combined_error(
            [f"{name}: none of its IDs is in {table.name}."], ["Use the truth file of that set."]
        )
    table.headers.append("same")
    table.cells.append([by_id.get(problem, "") for problem in ids])


def _problems(folder: Path) -> list[Path]:
    return [folder] if _texts(folder, "known") else [path for path in entries(folder) if is_folder(path)]


def _texts(problem: Path, start: str) -> list[Path]:
    return [
        path
        for path in entries(problem)
        if path.suffix.lower() == ".txt" and path.stem.lower().rstrip("0123456789_-") == start
    ]


def _read(path: Path) -> str:
    return decode(read_bytes(path, TEXT_LIMIT), display_name(path))
