"""Request and response schemas."""

import contextlib
from typing import Annotated, Any, get_type_hints

from fastapi import Form
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from samehand.comparison.result import DERIVED, Comparison
from samehand.explanations.explanation import Explanation
from samehand.web.faults import Fault, FieldError
from samehand.web.uploads.reading import Choices

Prior = Annotated[float, Field(gt=0, lt=1, description="The chance of one author before the texts are read.")]
_Texts = Annotated[list[str], Field(max_length=1000)]
ChoicesForm = Annotated[
    str, Form(description="JSON: for each field of files, its `groups`, `columns`, `authors` and `left_out`.")
]
_CHOICES = TypeAdapter(dict[str, Choices])

ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    400: {"model": Fault, "description": "The body is not what its Content-Type says."},
    401: {"model": Fault, "description": "The token is missing or wrong."},
    403: {"model": Fault, "description": "The request came from another site, or by another host name."},
    413: {"description": "The request is over the size limit."},
    422: {"model": Fault, "description": "An input cannot be used."},
}


def parse_choices(text: str) -> dict[str, Choices]:
    try:
        return _CHOICES.validate_json(text)
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise FieldError(f"choices: {cause}.\nCorrect it, and send it again.", "choices") from None


def parse_prior(text: str) -> float | None:
    """Accepts 0.3, 0,3 and 30%."""
    if not (text := text.strip().replace(",", ".")):
        return None
    with contextlib.suppress(ValueError):
        if 0 < (prior := float(text[:-1]) / 100 if text.endswith("%") else float(text)) < 1:
            return prior
    raise FieldError("The prior must be more than 0 and less than 1.\nWrite it as 0.3 or 30%.", "prior")


class CompareRequest(BaseModel):
    """Each string is a text itself, and never the name of a file."""

    model_config = ConfigDict(extra="forbid", strict=True)

    questioned: str = Field(min_length=1)
    known: Annotated[_Texts, Field(min_length=1)] | str = Field(description="Texts by one author.")
    reference: Annotated[dict[str, _Texts | str], Field(max_length=1000)] | _Texts | None = Field(
        default=None, description="Comparable texts by other people: by author, or as a list without authors."
    )
    prior: Prior | None = None
    ignore: _Texts = Field(default=[], description="A set question or a template to leave out.")
    explain: bool = Field(default=False, description="Add the marks, the habits and the error rates.")


_FIELDS: dict[str, Any] = {
    name: (kind, ...) for name, kind in (get_type_hints(Comparison) | DERIVED).items() if name != "case"
}
CompareResponse = create_model(
    "Answer",
    __doc__="What `samehand compare --json` prints.",
    explanation=(Explanation | None, None),
    **_FIELDS,
)
