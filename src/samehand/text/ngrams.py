"""A text's words and n-grams as strings, for tables that a person reads."""

from collections.abc import Sequence
from typing import Literal, get_args

from samehand.errors import SamehandError
from samehand.text.tokens import Shape, tokenise

Unit = Literal["words", "characters"]

LONGEST = 10
_ENDINGS = frozenset(["'s", "'t", "'d", "'m", "'ll", "'ve", "'re"])


def lower_words(text: str) -> list[str]:
    """Words and numbers, less English endings such as `'s`. Other apostrophes part words: `l`, `homme`."""
    tokens = tokenise([text.lower()])
    kept = tokens.shapes != Shape.MARK
    places = zip(tokens.starts[kept].tolist(), tokens.ends[kept].tolist(), strict=True)
    spelt = (tokens.text[start:end] for start, end in places)
    return [word.removeprefix("'") for word in spelt if word not in _ENDINGS]


def ngrams(words: Sequence[str], unit: Unit = "words", size: int = 1) -> Sequence[str]:
    """Runs of words, or of the characters of the words with `_` between them."""
    check_ngrams(unit, size)
    if unit == "characters":
        joined = "_".join(words)
        return [joined[at : at + size] for at in range(len(joined) - size + 1)]
    return words if size == 1 else [" ".join(words[at : at + size]) for at in range(len(words) - size + 1)]


def ngram_name(unit: Unit, size: int) -> str:
    """In the plural, as in "character 3-grams"."""
    return unit if size == 1 else f"{unit[:-1]} {size}-grams"


def check_ngrams(unit: str, size: int) -> None:
    if unit not in get_args(Unit):
        raise SamehandError(f"There are no features called {unit!r}.\nChoose words or characters.")
    if not isinstance(size, int) or not 1 <= size <= LONGEST:
        raise SamehandError(f"The n-gram size is {size!r}.\nGive a whole number from 1 to {LONGEST}.")
