"""Cut a long input into parts, so that only a few are in memory at a time."""

from collections.abc import Callable, Iterable, Iterator

PART = 2_000_000  # characters: about a third of a second's work for one core
ITEM = 100  # what a row costs besides its characters


def in_parts[Item](
    items: Iterable[Item], size: Callable[[Item], int], most: int | None = None
) -> Iterator[list[Item]]:
    """Lists of about `most` characters, by default `PART`. `size` gives an item's."""
    part: list[Item] = []
    characters, most = 0, most or PART
    for item in items:
        part.append(item)
        characters += size(item) + ITEM
        if characters >= most:
            yield part
            part, characters = [], 0
    if part:
        yield part
