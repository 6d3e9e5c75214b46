"""What each job does: read its uploads, call the library, and gather what that returns.

These run in the job's own process and folder. Each imports what it needs there, so the server stays light.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from samehand.errors import SamehandError
from samehand.files import read_collection, read_document, read_pairs, write_table
from samehand.progress import Progress
from samehand.web.faults import blaming
from samehand.web.outcome import Outcome

Read = TypeVar("Read")


def attribute(model: Path | None, closed: bool, progress: Progress) -> Outcome:
    from samehand.reports.attribution import attribution_page
    from samehand.tasks import attribution

    questioned = _read("questioned", read_collection, folder=True)
    known = _read("known", partial(read_collection, authors=True), folder=True)
    with blaming("known"):
        result = attribution.attribute(questioned, known, closed=closed, model=model, progress=progress)
    summary = result[0].headline if len(result) == 1 else f"Answers for {len(result):,} texts."
    return Outcome(summary, result.to_dict(), attribution_page(result), _table("authors.csv", result.table()))


def cluster(model: Path | None, progress: Progress) -> Outcome:
    from samehand.reports.clustering import clustering_page
    from samehand.tasks import clustering

    with blaming("texts"):
        result = clustering.cluster(
            _read("texts", read_collection, folder=True), model=model, progress=progress
        )
    files = _table("clusters.csv", result.table())
    return Outcome(result.headline, result.to_dict(), clustering_page(result), files)


def segment(model: Path | None, progress: Progress) -> Outcome:
    from samehand.reports.segmentation import segmentation_page
    from samehand.tasks import segmentation

    with blaming("text"):
        result = segmentation.segment(_read("text", read_document), model=model, progress=progress)
    return Outcome(result.headline, result.to_dict(), segmentation_page(result), {})


def predict(model: Path | None, progress: Progress) -> Outcome:
    from samehand.analysis.report import build_report
    from samehand.analysis.report.signal import TFIDF
    from samehand.analysis.systems import choose_systems
    from samehand.reports.pairs import report_page

    progress("Reading the tables", 0, 0)
    train, test = _read("train", partial(read_pairs, labelled=True)), _read("test", read_pairs)
    (system,) = choose_systems(model)
    with blaming("train"):
        trained = system.trained(train, progress)
        labels = trained.fitted.decide(trained.log10_lr(test.sides, progress)).tolist()
        # TF-IDF, as a sentence model would keep the texts' vectors in its cache.
        report = build_report(train, system if model else None, encoder=TFIDF, progress=progress)
    progress("Drawing the report", 0, 0)
    summary = f"{len(test):,} pairs, of which {sum(labels):,} are labelled 1."
    submission = _table("submission.csv", {"ID": test.ids, "LABEL": labels})
    return Outcome(summary, report.to_dict(), report_page(report), submission)


def _read(field: str, reader: Callable[[Path], Read], *, folder: bool = False) -> Read:
    """A field's one file, under the name that its sender gave it; or, if that is allowed, its folder."""
    first, *others = Path(field).iterdir()
    with blaming(field):
        if first.is_file() and not others:
            with contextlib.chdir(field):
                # "-" would be standard input.
                return reader(Path(first.name) if first.name != "-" else Path("..", first))
        if not folder:
            raise SamehandError("There are several files, where one is needed.\nKeep one.")
        return reader(Path(field))


def _table(name: str, columns: Mapping[str, Sequence[Any]]) -> dict[str, str]:
    write_table(name, columns)
    return {name: Path(name).read_bytes().decode()}
