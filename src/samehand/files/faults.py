"""Report every fault of an input at once."""

from collections.abc import Iterable, Sequence

from samehand.errors import SamehandError
from samehand.files.terminal import quoted


def refusal(faults: Iterable[str], remedies: Iterable[str] = ()) -> SamehandError:
    """One error with a line for each fault, then each remedy once."""
    return SamehandError("\n".join([*faults, *dict.fromkeys(remedies)]))


def check_unique(name: str, what: str, values: Sequence[str], rows: Sequence[int]) -> None:
    """Refuse repeated IDs or document names, since an output could not tell them apart."""
    if len(set(values)) == len(values):
        return
    first_rows: dict[str, int] = {}
    faults = [
        f"{name}, row {row}: duplicate {what} {quoted(value)}, first used in row {first_rows[value]}."
        for value, row in zip(values, rows, strict=True)
        if value and first_rows.setdefault(value, row) != row
    ]
    if faults:
        raise refusal(faults, [f"Give each row its own {what}, or remove the repeated rows."])
