"""Which of these new texts do not read like their claimed author's earlier ones?"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
from scipy.special import bdtrc

from samehand.comparison.compare import verdict
from samehand.errors import SamehandError
from samehand.files import Collection, TextSource, as_documents
from samehand.files.collection.spellings import Spellings
from samehand.files.tables.frames import is_frame
from samehand.progress import Progress, silent
from samehand.tasks.claims import (
    TWO_LANGUAGES,
    UNLIKE,
    Claim,
    ClaimScore,
    population_name,
    score_claims,
    with_authors,
)
from samehand.tasks.screening.copying import shared_passages
from samehand.tasks.screening.result import MACHINE, Rate, Screened, Screening
from samehand.tasks.texts import (
    as_collection,
    as_known,
    evenly,
    languages_of,
    main_language,
    path_name,
    reading_notes,
)
from samehand.verifier.calibration import DECISIVE, OVERLAP
from samehand.verifier.population.reference_texts import works_of
from samehand.verifier.population.storage import load_model
from samehand.verifier.storage import ModelSource

Scorer = Callable[[Sequence[Claim], str], list[ClaimScore]]

_MOST_TRIALS, _FEWEST_TRIALS = 150, 30  # of each kind
_TRIAL_CHARACTERS = 1_500_000  # of each kind, which keeps the check to a few seconds
_RIVAL_SHARE = 0.5  # of the classmates' number: the ratio that names one. Chosen on bloggers and reviewers
_FEW_WORDS = 150
_NO_DETECTOR = "A person's formal writing often reads like the machine's too, so this shows no use of one."
_NOVELTY_CAUTIONS = {
    TWO_LANGUAGES: "It is not in the language of their earlier work, so style cannot be compared.",
    UNLIKE: "It or their earlier work is unlike the other writers', so those counted for little.",
    "registers": "It is another kind of writing than their earlier work.",
}


def screen(
    new: Any,
    known: Any,
    *,
    machine: Any = None,
    model: ModelSource = None,
    ignore: TextSource | Iterable[TextSource] = (),
    progress: Progress = silent,
) -> Screening:
    """Set each new text against its claimed author's `known` ones, with the other authors as the population.

    Each of `new` and `known` maps authors to a text or a list, or is a `Path` or a DataFrame. `machine` holds
    a machine's answers to the same task, as one more rival author. Passages of the `ignore` texts are left
    out.
    """
    read = _as_claimed(new, "new"), _as_claimed(known, "earlier")
    asked, given, cautions = _unified(*read)
    cautions += (*reading_notes(new, read[0]), *reading_notes(known, read[1]))
    templates = [document.text for document in as_documents(ignore, "text to ignore")]
    answers = [] if machine is None else as_collection(machine, "machine's answer").texts
    earlier, authors = works_of(given), asked.authors or []
    if not set(authors) & set(earlier):
        raise SamehandError(
            f"None of the new texts' authors, such as {authors[0]!r}, has an earlier text. "
            f"Those have authors such as {next(iter(earlier))!r}.\nName each author in the same way in both."
        )
    chosen, population_notes = with_authors(load_model(model), given, templates)
    cautions += population_notes

    def score(claims: Sequence[Claim], task: str) -> list[ClaimScore]:
        return score_claims(claims, chosen, templates, task, progress)

    rows = [row for row, author in enumerate(authors) if author in earlier]
    claims = [Claim(asked.texts[row], earlier[authors[row]], (authors[row],)) for row in rows]
    scores = score(claims, "Comparing texts")
    rivals = _rivals(claims, scores, earlier, score)
    if answers:
        rivals |= _like_machine(claims, scores, answers, rivals, score)
    texts = [
        Screened(document, author, "inconclusive", 0.0, len(text.split()), 0, 0)
        for document, author, text in zip(asked.documents, authors, asked.texts, strict=True)
    ]
    for at, (row, fit) in enumerate(zip(rows, scores, strict=True)):
        rival, rival_log10_lr = rivals.get(at, (None, None))
        texts[row] = Screened(
            asked.documents[row],
            authors[row],
            verdict(fit.log10_lr),
            fit.log10_lr,
            fit.words,
            len(claims[at].known),
            fit.known_words,
            rival,
            rival_log10_lr,
            (*_cautions(fit), *[_NO_DETECTOR] * (rival == MACHINE)),
        )

    honest, swapped = (score(trials, "Checking on this group") for trials in _trials(claims, earlier))
    false_flags = Rate(sum(fit.log10_lr <= -DECISIVE for fit in honest), len(honest))
    shared, notes = shared_passages(asked, given, chosen.extractor.lexicon, templates)
    language = main_language(
        languages_of([claims[at].text for at in evenly(len(claims), 15)], chosen.extractor)
    )
    return Screening(
        texts=tuple(sorted(texts, key=lambda text: (text.log10_lr, text.document))),
        shared=tuple(shared),
        false_flags=false_flags,
        misses=Rate(sum(fit.log10_lr > -DECISIVE for fit in swapped), len(swapped)),
        population=population_name(chosen),
        cautions=(*_too_many(scores, false_flags), *cautions, *notes),
        path=path_name(language),
        model=chosen.name,
    )


def _as_claimed(source: Any, kind: str) -> Collection:
    if isinstance(source, Mapping) and source:
        return replace(as_known(source), name=f"The {kind} texts")
    has_authors = isinstance(source, Collection) and source.authors
    if isinstance(source, os.PathLike) or is_frame(source) or has_authors:
        return as_known(source)
    raise SamehandError(
        f"The {kind} texts have no authors.\n"
        'Pass them by author, as in {"Ann": [...], "Ben": [...]}, or as a Path.'
    )


def _unified(new: Collection, known: Collection) -> tuple[Collection, Collection, list[str]]:
    """With one spelling for each author across both."""
    spellings = Spellings()
    names = spellings.unified([*(known.authors or ()), *(new.authors or ())])
    notes = list(spellings.notes("The new and the earlier texts"))
    return replace(new, authors=names[len(known) :]), replace(known, authors=names[: len(known)]), notes


def _cautions(score: ClaimScore) -> Iterator[str]:
    if score.copied >= OVERLAP:
        yield f"It overlaps their earlier work word for word ({score.copied:.0%}). That was left out."
    if min(score.words, score.known_words) < _FEW_WORDS and score.flag != TWO_LANGUAGES:
        side = "It has" if score.words <= score.known_words else "Their earlier work has"
        yield f"{side} only {min(score.words, score.known_words)} words to go by."
    elif score.flag:
        yield _NOVELTY_CAUTIONS.get(score.flag, "It or their earlier work is not ordinary prose.")


def _rivals(
    claims: Sequence[Claim], scores: Sequence[ClaimScore], earlier: Mapping[str, list[str]], score: Scorer
) -> dict[int, tuple[str, float]]:
    """For texts that lean away from their claimed author, another author who clearly fits."""
    likeliest = {}
    for at, (claim, claimed) in enumerate(zip(claims, scores, strict=True)):
        others = {
            name: fit for name, fit in claimed.fits.items() if name in earlier and name not in claim.without
        }
        if claimed.log10_lr < 0 and others and max(others.values()) > 0:
            likeliest[at] = max(others, key=others.__getitem__)
    tried = [Claim(claims[at].text, earlier[name], (name,)) for at, name in likeliest.items()]
    needed = np.log10(max(_RIVAL_SHARE * (len(earlier) - 1), 10**DECISIVE))
    found = zip(likeliest.items(), score(tried, "Trying other authors"), strict=True)
    return {at: (name, fit.log10_lr) for (at, name), fit in found if fit.log10_lr >= needed}


def _like_machine(
    claims: Sequence[Claim],
    scores: Sequence[ClaimScore],
    answers: Sequence[str],
    rivals: Mapping[int, tuple[str, float]],
    score: Scorer,
) -> dict[int, tuple[str, float]]:
    """That a machine's traits are rare in the class is the evidence here, and no cause for doubt.

    All the new texts share the machine's task, so what the usual one has in common with it is taken off.
    """
    tried = [replace(claim, known=answers) for claim in claims]
    ratios = np.array([fit.population_llr for fit in score(tried, "Trying the machine's answers")])
    ratios -= max(float(np.median(ratios)), 0)
    return {
        at: (MACHINE, float(ratio))
        for at, (ratio, fit) in enumerate(zip(ratios, scores, strict=True))
        if fit.log10_lr < 0 and ratio >= max(DECISIVE, rivals.get(at, ("", 0))[1])
    }


def _trials(claims: Sequence[Claim], earlier: Mapping[str, list[str]]) -> tuple[list[Claim], list[Claim]]:
    """Earlier texts against their author's others, and new texts against another author's."""
    rng, names = np.random.default_rng(0), sorted(earlier)
    honest = [
        [
            Claim(texts[at], texts[:at] + texts[at + 1 :], (name,))
            for at in rng.permutation(len(texts))[:_MOST_TRIALS]
        ]
        for name in names
        if len(texts := earlier[name]) > 1
    ]
    swapped: dict[str, list[Claim]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: (claim.without, claim.text)):
        others = [names[at] for at in rng.permutation(len(names)) if names[at] not in claim.without]
        swapped[claim.without[0]] += [
            Claim(claim.text, earlier[name], (name, *claim.without))
            for name in others[: -(-_MOST_TRIALS // len(claims))]
        ]
    return _in_turn(honest), _in_turn(list(swapped.values()))


def _in_turn(by_author: Sequence[Sequence[Claim]]) -> list[Claim]:
    claims = [claim for turn in zip_longest(*by_author) for claim in turn if claim][:_MOST_TRIALS]
    sizes = np.cumsum([len(claim.text) + sum(map(len, claim.known)) for claim in claims])
    return claims[: max(int(np.searchsorted(sizes, _TRIAL_CHARACTERS)), _FEWEST_TRIALS)]


def _too_many(scores: Sequence[ClaimScore], false_flags: Rate) -> list[str]:
    flagged = sum(fit.log10_lr <= -DECISIVE for fit in scores)
    chance = (false_flags.count + 1) / (false_flags.trials + 20)
    if flagged < 0.25 * len(scores) or bdtrc(flagged - 1, len(scores), chance) > 0.01:
        return []
    return [
        "Many texts are flagged. If the new task is of another kind than the earlier ones, or names were "
        "mixed up, honest work is flagged far more often than was measured on the earlier texts."
    ]
