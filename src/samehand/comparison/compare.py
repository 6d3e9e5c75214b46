"""Compare one questioned text with the texts of one known author."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from samehand.comparison.result import Comparison, Omission, Verdict
from samehand.errors import SamehandError
from samehand.explanations import findings
from samehand.explanations.explanation import Case
from samehand.explanations.findings import Caution
from samehand.explanations.known_texts import odd_texts
from samehand.explanations.reference_cautions import population_cautions
from samehand.features.batch import TokenizedBatch
from samehand.files import Document, TextSource, as_document, as_documents
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import check_prior, probability
from samehand.verifier.pairs import tokenize_pairs
from samehand.verifier.population.fitted import MOSTLY, FittedPopulation
from samehand.verifier.population.model import AdaptedModel, Weighed, weigh, with_reference
from samehand.verifier.population.storage import load_model
from samehand.verifier.storage import ModelSource


def compare(
    questioned: TextSource,
    known: TextSource | Iterable[TextSource],
    *,
    prior: float | None = None,
    model: ModelSource = None,
    reference: Any = None,
    ignore: TextSource | Iterable[TextSource] = (),
) -> Comparison:
    """Did the author of `known` (one text, or several) write `questioned`?

    A string is a text; a `pathlib.Path` is a file to read. `prior` is the chance of one author before the
    texts are read: the model's own by default, which is 0.5 for the shipped one. Passages of the `ignore`
    texts, such as a set question, are left out. `reference` is a `Population` of other writers to weigh the
    case against, or whatever that takes.
    """
    first, others = as_document(questioned, "The questioned text"), as_documents(known, "known text")
    if not others:
        raise SamehandError("There is no known text.\nPass at least one.")
    ignored = as_documents(ignore, "text to ignore")
    templates = [document.text for document in ignored]
    chosen = load_model(model)
    prior_given, prior = prior is not None, chosen.prior if prior is None else check_prior(prior)
    adapted = with_reference(chosen, reference, templates)
    population = adapted.population if isinstance(adapted, AdaptedModel) else None

    batch, found = tokenize_pairs(
        [([first.text], [other.text for other in others])], chosen.extractor, templates
    )
    copies = [others[at] for at in found.get(0, ())]
    others = [other for at, other in enumerate(others) if at not in found.get(0, ())]
    weighed = weigh(adapted, batch, topic=chosen.weighs_topic)
    pair, ratios, evidence = weighed.pairs, weighed.ratios, weighed.evidence
    log10_lr = float(ratios.log10_lr[0])
    odd = odd_texts([other.text for other in others], chosen, templates)
    return Comparison(
        verdict=verdict(log10_lr),
        probability=float(probability(log10_lr, prior)),
        log10_lr=log10_lr,
        evidence=findings.evidence(batch, pair, ratios, chosen.calibration_for(pair)),
        prior=prior,
        questioned_words=int(pair.words[0, 0]),
        known_words=int(pair.words[0, 1]),
        cautions=(
            *(
                Caution("duplicate", f"{copy.name} holds a copy of the questioned text, and was left out.")
                for copy in copies
            ),
            *findings.cautions(batch, pair, ratios),
            *(population_cautions(population, evidence, pair) if population and evidence else ()),
            *findings.odd_text_cautions([others[at].name for at in odd]),
        ),
        left_out=tuple(_omissions([first, *others], batch)),
        model=chosen.name + f", {findings.LANGUAGE_INDEPENDENT} path" * bool(pair.is_foreign[0]),
        case=Case(
            documents=(first, *others),
            ignored=tuple(ignored),
            copies=tuple(copies),
            model=None if model is None else chosen,
            population=population,
        ),
        language="+".join(dict.fromkeys(pair.languages[0].tolist())),
        reference=population.summary if population else None,
        reference_weight=float(evidence.weight[0]) if evidence else 0.0,
        prior_given=prior_given,
        interval=_interval(weighed, population) if population else None,
    )


def verdict(log10_lr: float) -> Verdict:
    return "same" if log10_lr >= DECISIVE else "different" if log10_lr <= -DECISIVE else "inconclusive"


def _interval(weighed: Weighed, population: FittedPopulation) -> tuple[float, float] | None:
    evidence = weighed.evidence
    if not evidence or evidence.weight[0] < MOSTLY:
        return None
    moved = population.calibration.interval(evidence.scores)[0] - evidence.log10_lr[0]
    low, high = (weighed.ratios.log10_lr[0] + evidence.weight[0] * moved).tolist()
    return low, high


def _omissions(documents: Sequence[Document], batch: TokenizedBatch) -> Iterator[Omission]:
    for document in documents:
        yield from (Omission(document.name, part.kind, part.words) for part in document.left_out)
    names = documents[0].name, documents[1].name if len(documents) == 2 else "The known texts"
    for kind, marks in ("ignored text", batch.ignored), ("repeated text", batch.repeated):
        for name, words in zip(names, batch.words(marks).tolist(), strict=True):
            if words:
                yield Omission(name, kind, words)
