"""Inputs of any size, cut from the research data."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from samehand.files import Pairs, read_collection, read_pairs, write_table


@cache
def _contest(data: Path) -> Pairs:
    return read_pairs(data / "pairs/contest-dev.csv", labelled=True)


def contest_pairs(data: Path, count: int) -> tuple[list[str], list[str], list[int]]:
    """Passages are paired afresh on each round, so that no two rows are alike; later labels are 0."""
    contest = _contest(data)
    first = [contest.questioned[at % len(contest)] for at in range(count)]
    second = [contest.known[(at + at // len(contest)) % len(contest)][0] for at in range(count)]
    return first, second, (contest.labels + [0] * count)[:count]


def write_pairs(path: Path, data: Path, count: int) -> Path:
    first, second, labels = contest_pairs(data, count)
    cells = [f"{a} [SNIPPET] {b}" for a, b in zip(first, second, strict=True)]
    write_table(path, {"ID": range(count), "TEXT": cells, "LABEL": labels})
    return path


def passages(data: Path, words: int, each: int | None = None, part: str = "*") -> Iterator[tuple[str, str]]:
    """Authors and passages of the books and the modern texts, in turn; at most so many of `each` text."""
    for file in sorted([*data.glob(f"books/{part}.parquet"), *data.glob(f"modern/{part}.parquet")]):
        collection = read_collection(file, authors=True)
        for author, text in zip(collection.authors, collection.texts, strict=True):
            tokens = text.split()
            for start in islice(range(0, len(tokens) - words * 2 // 3, words), each):
                yield author, " ".join(tokens[start : start + words])
