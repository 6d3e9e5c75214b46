"""Turn what the known texts teach, and what the verifier says, into an answer for each questioned text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from samehand.features.languages import ENGLISH
from samehand.progress import Progress
from samehand.tasks.attribution_result import Answer, Check
from samehand.tasks.candidates import Known, Separator
from samehand.tasks.chances import fit_sharpness, tempered
from samehand.tasks.classifiers import Classifier, left_out_by
from samehand.tasks.languages import languages_of
from samehand.tasks.open_set import LN10, Shortlist, any_candidate, handicap
from samehand.tasks.texts import evenly, without_copies
from samehand.text import normalise
from samehand.verifier.calibration import DECISIVE, Doubles
from samehand.verifier.model import Model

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
        self._classifier, self._language, self._handicap = classifier, language, 0.0
        self.known = known if closed else replace(known, texts=without_copies(known.texts)[0])
        english, content = language == ENGLISH, closed and not classifier
        self.separator = Separator(
            self.known, model.extractor, english=english, content=content, progress=progress
        )

        tested = np.flatnonzero(known.testable & (len(known.names) > 1))
        # With few known texts to learn from, the shipped verifier knows more than they can teach.
        self._verifies = not closed or (len(tested) < _PLENTY and not classifier)
        guesses = self._calibrate(tested)
        if classifier:
            guesses = left_out_by(classifier, known, tested, progress)
            classifier.fit(known.texts, [known.names[author] for author in known.authors])
        self.check = _check(guesses, known)

    def _calibrate(self, tested: NDArray[np.intp]) -> dict[int, int]:
        """Set how sure to be, from the known texts when left out. Returns the candidate each then gets."""
        known, left_out = self.known, self.separator.left_out
        scores, verified = left_out.scores, np.zeros_like(left_out.scores)
        if self._verifies and len(known.names) > 1:
            # An author's only text cannot test the ranking, but it can stand for a stranger's.
            rows = np.argsort(~known.testable, kind="stable")[: max(len(tested), _PLENTY)]
            rows = rows[evenly(len(rows), _PLENTY)]
            texts = [known.texts[row] for row in rows]
            listed = Shortlist.of(texts, scores[rows], known, self.model, self._progress, rows.tolist())
            verified[rows] = LN10 * listed.spread(listed.ratios.cautious)
            evidence = listed.evidence(left_out.style[rows], self.model.task_weights("cohort"))
            self._handicap, tested = handicap(evidence, known.authors[rows]), rows[known.testable[rows]]
        self._sharpness = fit_sharpness(scores[tested], verified[tested], known.authors[tested])
        self._tested = len(tested)
        guesses = (np.dstack([scores, verified])[tested] @ self._sharpness).argmax(1)
        return dict(zip(tested.tolist(), guesses.tolist(), strict=True))

    def answers(self, documents: Sequence[str], texts: Sequence[str]) -> Iterator[Answer]:
        own = texts if self._closed else without_copies(self._original, texts)[1]
        read, names = self.separator.read(own), self.known.names
        ranked = self._rank(own, read.scored.scores, read.scored.style)
        foreign = np.array(languages_of(texts, self.model.extractor, self._language)) != self._language
        ranked.chances[foreign] = 1 / len(names)
        order = np.argsort(-ranked.chances, axis=1, kind="stable")
        explained = not self._classifier and len(names) > 1
        habits = self.separator.habits(read, order[:, :2]) if explained else [()] * len(texts)
        # Against whichever rival style alone prefers: if that is the leader too, no word is found.
        rivals = np.column_stack([order[:, 0], read.scored.style.argmax(1)])
        topics = self.separator.topic_words(read, rivals) if explained and self._closed else [()] * len(texts)
        for row, (document, found, topic) in enumerate(zip(documents, habits, topics, strict=True)):
            leader, some, named = order[row, 0], 1.0, True
            if ranked.evidence is not None:
                some = float(0.01 + 0.98 * expit(LN10 * any_candidate(ranked.evidence[row : row + 1])[0]))
                named = some * ranked.chances[row, leader] > 0.5 and ranked.evidence[row, leader] >= DECISIVE
            chances, words = (some * ranked.chances[row]).tolist(), int(read.scored.words[row])
            copied = 0.0 if self._closed else 1 - len(own[row]) / max(len(normalise(texts[row])), 1)
            doubt, topic = ("language", ()) if foreign[row] else (ranked.doubts[row], topic)
            weak = not named and chances[leader] > 1 / 3 and words >= _FEW_WORDS
            yield Answer(
                document=document,
                author=names[leader] if named else None,
                probability=chances[leader] if named else 1 - some,
                ranking=tuple((names[at], chances[at]) for at in order[row]),
                nobody=1 - some,
                words=words,
                habits=found,
                topic_words=topic,
                cautions=tuple(self._cautions(words, copied, doubt, topic, rivals[row, 1], weak)),
            )

    def _rank(self, texts: Sequence[str], scores: Doubles, style: Doubles) -> _Ranked:
        given = self._classifier.predict_proba(texts) if self._classifier else None
        verified, evidence, doubts = np.zeros_like(scores), None, [""] * len(texts)
        if self._verifies:
            listed = Shortlist.of(
                texts, scores if given is None else given, self.known, self.model, self._progress
            )
            verified = LN10 * listed.spread(listed.ratios.cautious)
            doubts = listed.ratios.doubts[:: listed.candidates.shape[1]]
            if not self._closed:
                evidence = listed.evidence(style, self.model.task_weights("cohort")) - self._handicap
        # The scores break ties, where the verifier can say nothing and there was no text to test them on.
        own = softmax(np.dstack([scores, verified]) @ self._sharpness + 1e-6 * scores, axis=1)
        return _Ranked(tempered(own, self._tested) if given is None else given, evidence, doubts)

    def _cautions(
        self, words: int, copied: float, doubt: str, topic: tuple[str, ...], by_style: int, weak: bool
    ) -> Iterator[str]:
        if copied > 0.05:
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
            yield (
                "The first of the ranking may well have written it, but so might a stranger who writes as "
                "the candidates do. If one of them must be the author, ask for a closed attribution."
            )


def _check(guesses: dict[int, int], known: Known) -> Check:
    authors: NDArray[np.intp] = known.authors[list(guesses)]
    right = np.array(list(guesses.values())) == authors
    counts = {
        known.names[own]: (int(right[authors == own].sum()), int((authors == own).sum()))
        for own in np.unique(authors)
    }
    return Check(int(right.sum()), len(right), counts)
