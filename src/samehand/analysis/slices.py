"""Results for parts of the data: by length, or by any column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samehand.array_types import Array
from samehand.errors import SamehandError
from samehand.files import Pairs
from samehand.files.escaping import quoted
from samehand.files.tables.columns import header_key, missing_column
from samehand.metrics import Interval, auc, macro_f1, proportion

LENGTH = "length"  # the shorter side's words
_BANDS, _MOST_VALUES = 5, 30

Groups = dict[str, Array]  # each slice's name, and whether each good row is in it


@dataclass(frozen=True)
class Slice:
    name: str
    pairs: int
    same: int
    accuracy: Interval
    macro_f1: float | None  # these two need both classes
    auc: float | None


def groups(pairs: Pairs, by: Sequence[str]) -> dict[str, Groups]:
    """A column of many numbers is cut into fifths; of many names, the rarer ones are put together."""
    rows, found = pairs.good_rows, {}
    columns = {header_key(header): values for header, values in pairs.extra.items()}
    for name in by:
        if header_key(name) in columns:
            found[name] = _by_value(np.array([columns[header_key(name)][row] for row in rows], object))
        elif header_key(name) == LENGTH:
            sides = pairs.sides
            words = [min(sum(len(text.split()) for text in side) for side in sides[row]) for row in rows]
            found[LENGTH] = _by_band(np.array(words), " words")
        elif not name.strip():
            raise SamehandError("--by is empty.\nName a column, or length.")
        else:
            raise missing_column(
                pairs.name, quoted(name), list(pairs.extra), "Slice by one of those, or by length."
            )
    return found


def measure_slices(parts: Groups, rows: Array, labels: Array, scores: Array, decisions: Array) -> list[Slice]:
    """`rows` says which pair each answer is for."""
    found = []
    for name, members in parts.items():
        if (inside := members[rows]).any():
            truth, predicted = labels[inside], decisions[inside]
            # A pair that was scored in several shuffles counts once towards the interval.
            firsts = np.unique(rows[inside], return_index=True)[1]
            both = 0 < truth.sum() < len(truth)
            measures = (macro_f1(truth, predicted), auc(truth, scores[inside])) if both else (None, None)
            accuracy = proportion((truth == predicted)[firsts])
            found.append(Slice(name, len(firsts), int(truth[firsts].sum()), accuracy, *measures))
    return found


def _by_value(values: Array) -> Groups:
    names, counts = np.unique(values, return_counts=True)
    if len(names) <= _MOST_VALUES:
        return {name or "(empty)": values == name for name in names}
    try:
        if np.isfinite(numbers := values.astype(float)).all():
            return _by_band(numbers)
    except ValueError:
        pass
    common = names[np.argsort(-counts, kind="stable")[: _MOST_VALUES - 1]]
    return {name or "(empty)": values == name for name in common} | {"(others)": ~np.isin(values, common)}


def _by_band(values: Array, unit: str = "") -> Groups:
    bands = np.searchsorted(np.quantile(values, np.arange(1, _BANDS) / _BANDS), values)
    members = (bands == band for band in np.unique(bands))
    return {f"{values[in_band].min():g}–{values[in_band].max():g}{unit}": in_band for in_band in members}
