"""Which of these candidates wrote each text, if any did?"""

from typing import Any

from samehand.errors import Remedy, SamehandError
from samehand.files import Collection
from samehand.progress import Progress, silent
from samehand.tasks.attribution.attributor import Attributor
from samehand.tasks.attribution.candidates import Candidates
from samehand.tasks.attribution.classifiers import Classifier
from samehand.tasks.attribution.result import Attribution
from samehand.tasks.claims import population_name
from samehand.tasks.texts import (
    as_collection,
    as_known,
    languages_of,
    main_language,
    path_name,
    reading_notes,
    works,
)
from samehand.tasks.zeta import zeta
from samehand.text import normalise
from samehand.verifier.population.storage import load_model
from samehand.verifier.storage import ModelSource

_BATCH = 2000  # questioned texts at a time


def attribute(
    questioned: Any,
    known: Any,
    *,
    closed: bool = False,
    model: ModelSource = None,
    classifier: Classifier | None = None,
    progress: Progress = silent,
) -> Attribution:
    """Rank the candidates for each questioned text.

    `questioned` is a text, a list, a mapping from names to texts, or the `Path` of a file, folder or table.
    `known` maps each candidate to a text or a list, or is a `Path`. With `closed`, one of the candidates must
    be the author, and names, rare words and copied text count too. A `classifier` from texts to authors, such
    as `DeltaClassifier()`, ranks the candidates in place of the default method.
    """
    asked, given = as_collection(questioned, "questioned text"), as_known(known)
    if closed and len(set(given.authors or ())) < 2:
        raise SamehandError(
            "There is only one candidate, so a closed attribution could name nobody else.\n"
            + Remedy.ADD_CANDIDATES
        )
    rows, cautions = _distinct_texts(given)
    authors, whole = given.authors or [], works(given)
    candidates = Candidates.of(*([column[row] for row in rows] for column in (given.texts, authors, whole)))
    if candidates.unread:
        cautions.append(
            f"{candidates.unread:.0%} of the known text was passed over, from those who have most."
        )
    chosen = load_model(model)
    language = main_language(languages_of(candidates.texts, chosen.extractor))
    attributor = Attributor(candidates, chosen, closed, classifier, language, progress)
    parts = (slice(start, start + _BATCH) for start in range(0, len(asked), _BATCH))
    answers = [one for rows in parts for one in attributor.answers(asked.documents[rows], asked.texts[rows])]
    if any(answer.author for answer in answers):
        cautions.append("A name is not proof, and imitation was not tested.")
    names, two = candidates.names, len(candidates.names) == 2
    return Attribution(
        answers=tuple(answers),
        candidates=tuple(names),
        closed=closed,
        check=attributor.check,
        zeta=zeta((names[0], names[1]), *map(candidates.by, (0, 1))) if two else None,
        cautions=(*cautions, *reading_notes(questioned, asked), *reading_notes(known, given)),
        method=type(classifier).__name__ if classifier else "samehand",
        path=path_name(language),
        model=chosen.name,
        population="" if closed else population_name(attributor.verifier),
    )


def _distinct_texts(known: Collection) -> tuple[list[int], list[str]]:
    """A second copy of a text would vouch for the first when that is left out."""
    firsts: dict[str, int] = {}
    authors, cautions = known.authors or [], []
    for row, text in enumerate(known.texts):
        first = firsts.setdefault(normalise(text), row)
        copies = f"{known.documents[first]} and {known.documents[row]} are the same text"
        if authors[first] != authors[row]:
            raise SamehandError(
                f"{copies}, given as both {authors[first]}'s and {authors[row]}'s.\n"
                "Remove it from one, or from both."
            )
        cautions += [f"{copies}, which was read once."] * (first != row)
    return list(firsts.values()), cautions
