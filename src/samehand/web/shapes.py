"""What the API takes and returns, for its OpenAPI description."""

from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from samehand.verifier.explanation import Explanation
from samehand.verifier.result import DERIVED, Comparison
from samehand.web.faults import Fault

Prior = Annotated[float, Field(gt=0, lt=1, description="The chance of one author before the texts are read.")]
_Texts = Annotated[list[str], Field(max_length=1000)]

REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Fault, "description": "The body is not what its Content-Type says."},
    401: {"model": Fault, "description": "The token is missing or wrong."},
    403: {"model": Fault, "description": "The request came from another site, or by another host name."},
    413: {"description": "The request is over the size limit."},
    422: {"model": Fault, "description": "An input cannot be used."},
}


class Question(BaseModel):
    """Each string is a text itself, and never the name of a file."""

    model_config = ConfigDict(extra="forbid", strict=True)

    questioned: str = Field(min_length=1)
    known: Annotated[_Texts, Field(min_length=1)] | str = Field(description="Texts by one author.")
    prior: Prior | None = None
    ignore: _Texts = Field(default=[], description="A set question or a template to leave out.")
    explain: bool = Field(default=False, description="Add the marks, the habits and the error rates.")


_FIELDS: dict[str, Any] = {
    name: (kind, ...) for name, kind in (get_type_hints(Comparison) | DERIVED).items() if name != "case"
}
Answer = create_model(
    "Answer",
    __doc__="What `samehand compare --json` prints.",
    explanation=(Explanation | None, None),
    **_FIELDS,
)
