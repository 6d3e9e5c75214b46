"""One comparison of uploaded documents, as a request or a job runs it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from samehand.comparison.compare import compare
from samehand.features.copied import find_in_templates
from samehand.files import Document
from samehand.files.parts import in_parts
from samehand.reports.case import case_report
from samehand.text import tokenise
from samehand.verifier.population.model import Population
from samehand.verifier.storage import ModelSource
from samehand.web.faults import errors_in_field
from samehand.web.outcome import Outcome

_UNMATCHED = "The set question is in none of the texts, so nothing was left out for it."


@dataclass(frozen=True)
class UploadedCase:
    questioned: Document
    known: list[Document]
    ignored: list[Document]
    prior: float | None

    def outcome(self, model: ModelSource, reference: object) -> Outcome:
        population = fit_population(reference, model, self.ignored)
        result = compare(
            self.questioned,
            self.known,
            prior=self.prior,
            model=model,
            reference=population,
            ignore=self.ignored,
        )
        texts = [document.text for document in (self.questioned, *self.known)]
        notes = unmatched_notes(texts, [document.text for document in self.ignored])
        return Outcome(result.conclusion, result.to_dict(explain=True), case_report(result), {}, notes)


def fit_population(texts: object, model: ModelSource, ignored: Sequence[Document]) -> Population | None:
    with errors_in_field("reference"):
        return None if texts is None else Population(texts, model=model, ignore=ignored)


def unmatched_notes(texts: Iterable[str], templates: Sequence[str]) -> tuple[str, ...]:
    """A note if no text has any passage of the set question."""
    found = (find_in_templates(tokenise(part), templates).any() for part in in_parts(texts, len))
    return (_UNMATCHED,) if templates and not any(found) else ()
