"""Compare one questioned text with the texts of one known author."""

from collections.abc import Iterable, Iterator, Sequence

from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import FeatureExtractor
from samehand.files import Document, TextSource, as_document, as_documents
from samehand.verifier import findings
from samehand.verifier.explanation import Case
from samehand.verifier.model import DECISIVE, check_prior, probability
from samehand.verifier.pairs import PairFeatures, read_pair_texts
from samehand.verifier.result import Caution, Comparison, Omission, Verdict
from samehand.verifier.storage import ModelSource, load_model

DUPLICATE = 0.8  # a known text that holds this share of the questioned one is a copy of it


def compare(
    questioned: TextSource,
    known: TextSource | Iterable[TextSource],
    *,
    prior: float | None = None,
    model: ModelSource = None,
    ignore: TextSource | Iterable[TextSource] = (),
) -> Comparison:
    """Did the author of `known` (one text, or several) write `questioned`?

    A string is a text; a `pathlib.Path` is a file to read. `prior` is the chance of one author before the
    texts are read: the model's own by default, which is 0.5 for the shipped one. Passages of the `ignore`
    texts, such as a set question, are left out.
    """
    first, others = as_document(questioned, "The questioned text"), as_documents(known, "known text")
    if not others:
        raise SamehandError("There is no known text.\nPass at least one.")
    ignored = as_documents(ignore, "text to ignore")
    templates = [document.text for document in ignored]
    chosen = load_model(model)
    prior = chosen.prior if prior is None else check_prior(prior)

    reading, found = read_without_copies(
        first.text, [other.text for other in others], chosen.extractor, templates
    )
    copies, others = (
        [others[at] for at in found],
        [other for at, other in enumerate(others) if at not in found],
    )
    cautions = [
        Caution("duplicate", f"{copy.name} holds a copy of the questioned text, and was left out.")
        for copy in copies
    ]

    pair = PairFeatures.of(reading, chosen.extractor, topic=chosen.weighs_topic)
    weighing = chosen.weigh(pair)
    log10_lr = float(weighing.log10_lr[0])
    result = Comparison(
        verdict=verdict(log10_lr),
        probability=float(probability(log10_lr, prior)),
        log10_lr=log10_lr,
        evidence=findings.evidence(reading, pair, weighing, chosen.calibration),
        prior=prior,
        questioned_words=int(pair.words[0, 0]),
        known_words=int(pair.words[0, 1]),
        cautions=(*cautions, *findings.cautions(pair, weighing)),
        left_out=tuple(_omissions([first, *others], reading)),
        model=chosen.name,
        case=Case(
            documents=(first, *others),
            ignored=tuple(ignored),
            copies=tuple(copies),
            model=None if model is None else chosen,
        ),
    )
    if pair.foreign is None:
        return result
    from samehand.verifier.language_findings import in_other_language

    return in_other_language(result, reading, pair, weighing, chosen)


def verdict(log10_lr: float) -> Verdict:
    return "same" if log10_lr >= DECISIVE else "different" if log10_lr <= -DECISIVE else "inconclusive"


def read_without_copies(
    questioned: str, known: Sequence[str], extractor: FeatureExtractor, ignore: Sequence[str] = ()
) -> tuple[TokenizedBatch, list[int]]:
    """The pair's reading, and which known texts it leaves out as copies. They are never all left out."""

    def read(texts: Sequence[str]) -> TokenizedBatch:
        return read_pair_texts([([questioned], texts)], extractor, ignore)

    reading = read(known)
    if len(known) > 1 and _is_duplicate(reading):
        copies = [at for at, text in enumerate(known) if _is_duplicate(read([text]))]
        if 0 < len(copies) < len(known):
            return read([text for at, text in enumerate(known) if at not in copies]), copies
    return reading, []


def _is_duplicate(reading: TokenizedBatch) -> bool:
    return bool(reading.words(reading.copied)[0] > DUPLICATE * reading.words(~reading.ignored)[0])


def _omissions(documents: Sequence[Document], reading: TokenizedBatch) -> Iterator[Omission]:
    for document in documents:
        yield from (Omission(document.name, part.kind, part.words) for part in document.left_out)
    names = documents[0].name, documents[1].name if len(documents) == 2 else "The known texts"
    for kind, marks in ("ignored text", reading.ignored), ("repeated text", reading.repeated):
        for name, words in zip(names, reading.words(marks).tolist(), strict=True):
            if words:
                yield Omission(name, kind, words)
