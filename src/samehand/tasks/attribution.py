"""Which of these candidates wrote each text, if any did?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from samehand.errors import SamehandError
from samehand.evidence.languages import ENGLISH
from samehand.files import Collection
from samehand.progress import Progress, silent
from samehand.tasks.attribution_result import Answer, Attribution, Check
from samehand.tasks.candidates import Known, Separator
from samehand.tasks.chances import fit_sharpness, tempered
from samehand.tasks.classifiers import Classifier, left_out_by
from samehand.tasks.languages import languages_of, main_language, path_name
from samehand.tasks.open_set import LN10, Shortlist, any_candidate, handicap
from samehand.tasks.texts import as_collection, as_known, evenly, without_copies, works
from samehand.tasks.weights import weights
from samehand.tasks.zeta import zeta
from samehand.text import normalise
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import DECISIVE, Model
from samehand.verifier.storage import ModelSource, load_model

_BATCH = 2000  # questioned texts at a time
_PLENTY = 100  # known texts to test on: with more, a closed answer needs no help from the verifier
_FEW_WORDS = 100
_DOUBTS = {
    "language": "It is not in the language of the known texts.",
    "symbols": "It or the known texts look like code or a table.",
    "verse": "It or the known texts look like verse, and the model was calibrated on prose.",
    "list": "It or the known texts look like a list.",
    "unfamiliar": "It or the known texts are unlike what the model was calibrated on.",
    "registers": "It is another kind of writing than the known texts.",
}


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
            'Add candidates, or allow "none of these" by leaving out --closed.'
        )
    rows, cautions = _distinct_texts(given)
    authors, whole = given.authors or [], works(given)
    candidates = Known.of(*([column[row] for row in rows] for column in (given.texts, authors, whole)))
    if candidates.unread:
        cautions.append(
            f"{candidates.unread:.0%} of the known text was passed over, from those who have most."
        )
    chosen = load_model(model)
    language = main_language(languages_of(candidates.texts, chosen.profiler))
    judge = Judge(candidates, chosen, closed, classifier, language, progress)
    answers = [
        answer
        for start in range(0, len(asked), _BATCH)
        for answer in judge.answers(
            asked.documents[start : start + _BATCH], asked.texts[start : start + _BATCH]
        )
    ]
    names, two = candidates.names, len(candidates.names) == 2
    return Attribution(
        answers=tuple(answers),
        candidates=tuple(names),
        closed=closed,
        check=judge.check,
        zeta=zeta((names[0], names[1]), *map(candidates.by, (0, 1)), english=language == ENGLISH)
        if two
        else None,
        cautions=tuple(cautions),
        method=type(classifier).__name__ if classifier else "samehand",
        path=path_name(language),
        model=judge.model.name,
    )


@dataclass(frozen=True)
class _Ranked:
    chances: Doubles  # given that a candidate wrote it
    evidence: Doubles | None  # the log10 ratio of each against a stranger
    doubts: list[str]


class Judge:
    """All that is learnt from the known texts, once for any number of questioned ones."""

    def __init__(
        self,
        known: Known,
        model: Model,
        closed: bool,
        classifier: Classifier | None,
        language: str,
        progress: Progress,
    ) -> None:
        self._original, self.model, self._closed, self._progress = known.texts, model, closed, progress
        self._classifier, tested = classifier, np.flatnonzero(known.testable & (len(known.names) > 1))
        if classifier:
            guesses = left_out_by(classifier, known, tested, progress)
            classifier.fit(known.texts, [known.names[author] for author in known.authors])
        if not closed:
            known = Known(
                known.names, without_copies(known.texts)[0], known.authors, known.works, known.unread
            )
        self.known, self._language = known, language
        self.separator = Separator(
            known,
            model.profiler,
            english=language == ENGLISH,
            content=closed and not classifier,
            progress=progress,
        )
        left_out = self.separator.left_out

        # With few known texts to learn from, the shipped verifier knows more than they can teach.
        self._verifies = not closed or (len(tested) < _PLENTY and not classifier)
        scores, verified, self._handicap = left_out.scores, np.zeros_like(left_out.scores), 0.0
        fitted = tested
        if self._verifies and len(known.names) > 1:
            rows = np.argsort(~known.testable, kind="stable")[
                : max(len(tested), min(_PLENTY, len(known.texts)))
            ]
            rows = rows[evenly(len(rows), _PLENTY)]
            listed = Shortlist.of(
                [known.texts[row] for row in rows], scores[rows], known, model, progress, rows.tolist()
            )
            verified[rows] = LN10 * listed.spread(listed.ratios.cautious)
            self._handicap = handicap(
                listed.evidence(left_out.style[rows], weights("cohort")), known.authors[rows]
            )
            fitted = rows[known.testable[rows]]
        self._sharpness, self._tested = (
            fit_sharpness(scores[fitted], verified[fitted], known.authors[fitted]),
            len(fitted),
        )
        if not classifier:
            guesses = dict(
                zip(fitted, (np.dstack([scores, verified])[fitted] @ self._sharpness).argmax(1), strict=True)
            )
        self.check = _check(guesses, known)

    def answers(self, documents: Sequence[str], texts: Sequence[str]) -> Iterator[Answer]:
        own = without_copies(self._original, texts)[1] if not self._closed else texts
        read = self.separator.read(own)
        scored, ranked = (
            read.scored,
            self._rank(own if not self._closed else texts, read.scored.scores, read.scored.style),
        )
        foreign = np.array(languages_of(texts, self.model.profiler, self._language)) != self._language
        ranked.chances[foreign] = 1 / len(self.known.names)
        order = np.argsort(-ranked.chances, axis=1, kind="stable")
        explained = not self._classifier and len(self.known.names) > 1
        habits = self.separator.habits(read, order[:, :2]) if explained else [()] * len(texts)
        # Against whichever rival style alone prefers.
        rivals = np.column_stack([order[:, 0], scored.style.argmax(1)])
        topics = self.separator.topic_words(read, rivals) if explained and self._closed else [()] * len(texts)
        for row, (document, found, topic) in enumerate(zip(documents, habits, topics, strict=True)):
            leader, chances, some, named = order[row, 0], ranked.chances[row], 1.0, True
            if ranked.evidence is not None:
                some = float(0.01 + 0.98 * expit(LN10 * any_candidate(ranked.evidence[row : row + 1])[0]))
                named = some * chances[leader] > 0.5 and ranked.evidence[row, leader] >= DECISIVE
            words, copied = int(scored.words[row]), 1 - len(own[row]) / max(len(normalise(texts[row])), 1)
            yield Answer(
                document=document,
                author=self.known.names[leader] if named else None,
                probability=float(some * chances[leader] if named else 1 - some),
                ranking=tuple((self.known.names[at], float(some * chances[at])) for at in order[row]),
                nobody=1 - some,
                words=words,
                habits=found,
                topic_words=topic,
                cautions=tuple(
                    self._cautions(
                        words,
                        copied,
                        "language" if foreign[row] else ranked.doubts[row],
                        topic,
                        rivals[row, 1],
                        not named and some > 0.5,
                    )
                ),
            )

    def _rank(self, texts: Sequence[str], scores: Doubles, style: Doubles) -> _Ranked:
        given = self._classifier.predict_proba(texts) if self._classifier else None
        verified, evidence, doubts = np.zeros_like(scores), None, [""] * len(texts)
        if self._verifies:
            listed = Shortlist.of(
                texts, scores if given is None else given, self.known, self.model, self._progress
            )
            verified, doubts = (
                LN10 * listed.spread(listed.ratios.cautious),
                listed.ratios.doubts[:: listed.candidates.shape[1]],
            )
            if not self._closed:
                evidence = listed.evidence(style, weights("cohort")) - self._handicap
        # The scores break ties, where the verifier can say nothing and there was no text to test them on.
        own = softmax(np.dstack([scores, verified]) @ self._sharpness + 1e-6 * scores, axis=1)
        return _Ranked(tempered(own, self._tested) if given is None else given, evidence, doubts)

    def _cautions(
        self, words: int, copied: float, doubt: str, topic: tuple[str, ...], by_style: int, weak: bool
    ) -> Iterator[str]:
        if copied > 0.05 and not self._closed:
            yield f"{copied:.0%} of it is also in a known text, word for word, and was not read as style."
        if words < _FEW_WORDS:
            yield f"It has only {words} words to go by. Naming an author takes several hundred."
        elif doubt in _DOUBTS:
            yield _DOUBTS[doubt]
        if topic:
            yield (
                f"Names and rare words decided this ({', '.join(topic)}), and they may show only a shared "
                f"subject. Style alone prefers {self.known.names[by_style]}."
            )
        if weak:
            yield "A candidate may well have written it, but the evidence is too weak to name one."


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


def _check(guesses: dict[int, int], known: Known) -> Check:
    authors: NDArray[np.intp] = known.authors[list(guesses)]
    right = np.array(list(guesses.values())) == authors
    counts = {
        known.names[own]: (int(right[authors == own].sum()), int((authors == own).sum()))
        for own in np.unique(authors)
    }
    return Check(int(right.sum()), len(right), counts)
