"""The usable pairs of a table, and numbers measured on each."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from samehand.array_types import Array
from samehand.errors import SamehandError
from samehand.files import Columns, Pairs, read_pairs
from samehand.files.collection.reading import is_document_folder
from samehand.files.folders import is_folder
from samehand.files.pairs import pairs_of
from samehand.files.pan.verification import pairs_file, truth_file
from samehand.files.tables import read_table, table_sources
from samehand.metrics.effect_sizes import EffectSize, Summary
from samehand.recipes.base import TextPair
from samehand.recipes.nlp.splitting import content_words

_SHOWN_CHARACTERS = 8000


def read_with_any_labels(source: Path, columns: Columns) -> Pairs:
    """The pairs, with labels if there are any. Bad rows are kept, since a report counts them."""
    if is_document_folder(source):
        labelled = is_folder(source) and truth_file(pairs_file(source) or source) is not None
        return read_pairs(source, columns=columns, labelled=labelled, keep_going=True)
    table, sources = read_table(source, columns), table_sources(source)
    column = table.find("label", columns)
    labelled = any(table.strings(column)) if column is not None else bool(sources and truth_file(source))
    return pairs_of(table, columns, labelled, True, sources, next(iter(sources), None))


@dataclass(frozen=True)
class Variable:
    """A number for each pair. It has a contrast if there are labels of both kinds."""

    name: str
    summary: Summary
    contrast: EffectSize | None
    values: Array = field(repr=False)


@dataclass(frozen=True)
class PairExample:
    """A pair to be read."""

    id: str
    label: int | None
    texts: tuple[str, str]
    shortened: bool
    shared_words: list[str]  # in lower case, without stop words
    numbers: dict[str, float]


@dataclass(frozen=True)
class ReportData:
    ids: list[str]
    pairs: list[TextPair]
    labels: Array | None

    @classmethod
    def of(cls, table: Pairs) -> Self:
        if not (rows := table.good_rows):
            raise SamehandError(f"No row can be used. {next(iter(table.bad_rows.values()))}\nMend the table.")
        pairs = [(table.questioned[row], "\n\n".join(table.known[row])) for row in rows]
        return cls(
            [table.ids[row] for row in rows], pairs, np.array(table.labels)[rows] if table.labels else None
        )

    @property
    def both_classes(self) -> Array | None:
        """The labels, if each class has enough pairs to be compared."""
        return (
            self.labels
            if self.labels is not None and np.bincount(self.labels, minlength=2).min() > 1
            else None
        )

    def variable(self, name: str, values: Array) -> Variable:
        labels, values = self.both_classes, np.asarray(values, float)
        return Variable(
            name, Summary.of(values), None if labels is None else EffectSize.of(labels, values), values
        )

    def example(self, row: int, numbers: dict[str, float]) -> PairExample:
        first, second = (text[:_SHOWN_CHARACTERS] for text in self.pairs[row])
        return PairExample(
            self.ids[row],
            None if self.labels is None else int(self.labels[row]),
            (first, second),
            (first, second) != self.pairs[row],
            sorted(content_words(first) & content_words(second)),
            {name: float(value) for name, value in numbers.items()},
        )
