"""Whether a set question that was given to be left out is in the texts at all."""

from collections.abc import Iterable, Sequence

from samehand.features.copied import find_in_templates
from samehand.files.parts import in_parts
from samehand.text import tokenise

_UNMATCHED = "The set question is in none of the texts, so nothing was left out for it."


def unmatched_notes(texts: Iterable[str], templates: Sequence[str]) -> tuple[str, ...]:
    found = (find_in_templates(tokenise(part), templates).any() for part in in_parts(texts, len))
    return (_UNMATCHED,) if templates and not any(found) else ()
