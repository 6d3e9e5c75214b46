"""What a sender says about how to read the files of one field."""

from dataclasses import dataclass, field

from samehand.files import Columns


@dataclass(frozen=True)
class Choices:
    """`groups` has a number for each file. Each group is read by itself, as the command reads one path.

    A text's key is the one that its preview gives.
    """

    groups: list[int] = field(default_factory=list)
    columns: dict[int, Columns] = field(default_factory=dict)  # by group
    authors: dict[str, str] = field(default_factory=dict)  # by key
    left_out: list[str] = field(default_factory=list)  # keys

    def columns_of(self, group: int) -> Columns:
        return self.columns.get(group, Columns())
