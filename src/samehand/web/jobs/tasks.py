"""What each job does: read its uploads, call the library, and gather what that returns.

These run in the job's own process and folder. Each imports its task there, so that the server loads neither
Matplotlib nor scikit-learn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from samehand.files import Collection, Pairs, write_table
from samehand.files.notes import left_out_notes
from samehand.progress import Progress, watching
from samehand.tasks.printing import counted
from samehand.web.comparison import UploadedCase, unmatched_notes
from samehand.web.faults import errors_in_field, for_web
from samehand.web.outcome import Outcome
from samehand.web.uploads.reading import (
    AuthorMode,
    Choices,
    read_one_document,
    read_table_of_pairs,
    read_texts,
)


@dataclass(frozen=True)
class JobInputs:
    model: Path | None
    choices: Mapping[str, Choices]  # by field

    def texts(self, field: str, name: str, authors: AuthorMode = AuthorMode.NONE) -> Collection:
        with errors_in_field(field):
            return read_texts(Path(field).resolve(), self._chosen(field), authors).collection(name)

    def pairs(self, field: str, *, labelled: bool = False) -> Pairs:
        with errors_in_field(field):
            return read_table_of_pairs(Path(field).resolve(), self._chosen(field), labelled=labelled)

    def _chosen(self, field: str) -> Choices:
        return self.choices.get(field, Choices())


def compare(request: JobInputs, progress: Progress, *, case: UploadedCase) -> Outcome:
    progress("Comparing", 0, 0)
    if not Path("reference").exists():
        return case.outcome(request.model, None)
    return case.outcome(request.model, request.texts("reference", "The reference texts", AuthorMode.OPTIONAL))


def attribute(request: JobInputs, progress: Progress, *, closed: bool) -> Outcome:
    from samehand.reports.attribution import attribution_page
    from samehand.tasks.attribution import attribute as attribution

    questioned = request.texts("questioned", "Questioned texts")
    known = request.texts("known", "Known texts", AuthorMode.KNOWN)
    with errors_in_field("known"):
        result = attribution.attribute(
            questioned, known, closed=closed, model=request.model, progress=progress
        )
    result = _with_notes(result, *_notes(questioned, known))
    summary = result[0].headline if len(result) == 1 else f"Answers for {len(result):,} texts."
    return Outcome(summary, result.to_dict(), attribution_page(result), _table("authors.csv", result.table()))


def screen(request: JobInputs, progress: Progress) -> Outcome:
    from samehand.reports.screening import screening_page
    from samehand.tasks.screening import screen as screening

    new = request.texts("new", "New texts", AuthorMode.CLASS)
    known = request.texts("known", "Earlier texts", AuthorMode.CLASS)
    machine = request.texts("machine", "The machine's answers") if Path("machine").exists() else None
    ignore = request.texts("ignore", "The set question").texts if Path("ignore").exists() else []
    with errors_in_field("new"):
        result = screening.screen(
            new, known, machine=machine, model=request.model, ignore=ignore, progress=progress
        )
    result = _with_notes(result, *_notes(new, known, *filter(None, [machine])))
    result = _with_notes(result, *unmatched_notes([*new.texts, *known.texts], ignore))
    files = _table("screening.csv", result.table())
    return Outcome(result.headline, result.to_dict(), screening_page(result), files)


def cluster(request: JobInputs, progress: Progress, *, mfw: str) -> Outcome:
    from samehand.reports.clustering import clustering_page
    from samehand.stylometry import DeltaSettings, delta_cluster
    from samehand.stylometry.settings import parse_mfw
    from samehand.tasks.clustering import cluster as clustering

    with errors_in_field("mfw"):
        settings = DeltaSettings(parse_mfw(mfw)) if mfw.strip() else None
    texts = request.texts("texts", "Texts")
    with errors_in_field("texts"):
        group = partial(delta_cluster, settings=settings) if settings else clustering.cluster
        result = _with_notes(group(texts, model=request.model, progress=progress), *_notes(texts))
    files = _table("clusters.csv", result.table())
    return Outcome(result.headline, result.to_dict(), clustering_page(result), files)


def segment(request: JobInputs, progress: Progress) -> Outcome:
    from samehand.reports.segmentation import segmentation_page
    from samehand.tasks.segmentation import segment as segmentation

    with errors_in_field("text"):
        document = read_one_document(Path("text").resolve())
        result = segmentation.segment(document, model=request.model, progress=progress)
    result = _with_notes(result, *left_out_notes(document.name, [document.left_out]))
    return Outcome(result.headline, result.to_dict(), segmentation_page(result), {})


def predict(request: JobInputs, progress: Progress) -> Outcome:
    from samehand.analysis.report import build_report
    from samehand.analysis.report.similarity import TFIDF
    from samehand.analysis.systems import choose_systems, fitted_copy
    from samehand.reports.pairs import report_page

    progress("Reading the tables", 0, 0)
    train, test = request.pairs("train", labelled=True), request.pairs("test")
    (system,) = choose_systems(request.model)
    with errors_in_field("train"), watching(progress):
        trained = fitted_copy(system, train, progress=progress)
        labels = trained.decide(trained.log10_lr(test)).tolist()
        # TF-IDF, as a sentence model would keep the texts' vectors in its cache.
        report = build_report(train, system if request.model else None, encoder=TFIDF, progress=progress)
    progress("Drawing the report", 0, 0)
    summary = f"{len(test):,} pairs, of which {sum(labels):,} are labelled 1."
    size = f"submission.csv has {counted(len(test), 'row')}, of which {sum(labels):,} are labelled 1."
    notes = f"{size} The report below is on {train.name}.", *train.notes, *test.notes
    submission = _table("submission.csv", {"ID": test.ids, "LABEL": labels})
    return Outcome(summary, report.to_dict(), report_page(report), submission, tuple(map(for_web, notes)))


def _notes(*inputs: Collection) -> list[str]:
    return [note for texts in inputs for note in (*texts.notes, *left_out_notes(texts.name, texts.left_out))]


def _with_notes[Result: Any](result: Result, *notes: str) -> Result:
    """Add notes as cautions, so that they stay with a page that is saved or printed."""
    return replace(result, cautions=tuple(dict.fromkeys(map(for_web, (*result.cautions, *notes)))))


def _table(name: str, columns: Mapping[str, Sequence[Any]]) -> dict[str, str]:
    write_table(name, columns)
    return {name: Path(name).read_bytes().decode()}
