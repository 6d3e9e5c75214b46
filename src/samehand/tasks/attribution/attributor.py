"""Turn what the known texts teach, and what the verifier says, into an answer for each questioned text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from samehand.features.languages import ENGLISH
from samehand.files import Collection
from samehand.progress import Progress
from samehand.tasks.attribution.calibration import fit_sharpness, tempered
from samehand.tasks.attribution.candidates import Known, Scored, Separator
from samehand.tasks.attribution.classifiers import Classifier, left_out_by
from samehand.tasks.attribution.open_set import LN10, Shortlist, any_candidate
from samehand.tasks.attribution.result import Answer, AttributionVerdict, Check
from samehand.tasks.claims import TWO_LANGUAGES, with_authors
from samehand.tasks.languages import languages_of
from samehand.tasks.texts import evenly, without_copies
from samehand.text import normalise
from samehand.verifier.calibration import DECISIVE, Doubles
from samehand.verifier.model import Model
from samehand.verifier.population.model import AdaptedModel
from samehand.verifier.population.reading import FEWEST_WRITERS

_PLENTY = 100  # known texts to test on: with more, a closed answer needs no help from the verifier
_VERIFIED = 60  # of them, that the verifier is tried on
_LEVEL = 1.01  # two candidates are level if one is no more than this many times as likely
_FEW_WORDS = 100
_DOUBTS = {
    TWO_LANGUAGES: "It is not in the language of the known texts.",
    "language": "It or the known texts are mostly unknown words.",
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


class Attributor:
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
        self._classifier, self._language = classifier, language
        self.known = known if closed else replace(known, texts=without_copies(known.texts)[0])
        english, content = language == ENGLISH, closed and not classifier
        self.separator = Separator(
            self.known, model.extractor, english=english, content=content, progress=progress
        )

        tested = np.flatnonzero(known.testable & (len(known.names) > 1))
        # With few known texts to learn from, the shipped verifier knows more than they can teach.
        self._verifies = not closed or (len(tested) < _PLENTY and not classifier)
        if self._verifies:
            self.model = _with_candidates(model, self.known)
        guesses = self._calibrate(tested)
        if classifier:
            guesses = left_out_by(classifier, known, tested, progress)
            classifier.fit(known.texts, [known.names[author] for author in known.authors])
        self.check = _check(guesses, known)

    def _calibrate(self, tested: NDArray[np.intp]) -> dict[int, int]:
        """Set how sure to be, from the known texts when left out. Returns the candidate each then gets."""
        known, left_out = self.known, self.separator.left_out
        scores, verified = left_out.scores, np.zeros_like(left_out.scores)
        if self._verifies and len(tested):
            tested = tested[evenly(len(tested), _PLENTY if self._closed else _VERIFIED)]
            texts = [known.texts[row] for row in tested]
            listed = Shortlist.of(texts, scores[tested], known, self.model, self._progress, tested.tolist())
            verified[tested] = LN10 * listed.column("log10_lr")
        self._sharpness = fit_sharpness(scores[tested], verified[tested], known.authors[tested])
        self._tested = len(tested)
        guesses = (np.dstack([scores, verified])[tested] @ self._sharpness).argmax(1)
        return dict(zip(tested.tolist(), guesses.tolist(), strict=True))

    def answers(self, documents: Sequence[str], texts: Sequence[str]) -> Iterator[Answer]:
        own = texts if self._closed else without_copies(self._original, texts)[1]
        read, names = self.separator.read(own), self.known.names
        ranked = self._rank(own, read.scored)
        foreign = np.array(languages_of(texts, self.model.extractor, self._language)) != self._language
        ranked.chances[foreign] = 1 / len(names)
        order = np.argsort(-ranked.chances, axis=1, kind="stable")
        explained = not self._classifier and len(names) > 1
        habits = self.separator.habits(read, order[:, :2]) if explained else [()] * len(texts)
        # Against whichever rival style alone prefers: if that is the leader too, no word is found.
        rivals = np.column_stack([order[:, 0], read.scored.style.argmax(1)])
        topics = self.separator.topic_words(read, rivals) if explained and self._closed else [()] * len(texts)
        for row, (document, found, topic) in enumerate(zip(documents, habits, topics, strict=True)):
            leader, some, log10_lr = order[row, 0], 1.0, None
            first, *rest = ranked.chances[row, order[row, :2]]
            is_level = bool(rest) and first <= _LEVEL * rest[0]
            verdict: AttributionVerdict = "inconclusive" if is_level else "named"
            if ranked.evidence is not None:
                evidence = ranked.evidence[row, order[row]]
                some, log10_lr = (
                    float(0.01 + 0.98 * expit(LN10 * any_candidate(evidence[None])[0])),
                    float(evidence[0]),
                )
                verdict = _open_verdict(some * ranked.chances[row, order[row]], evidence)
            named = verdict == "named"
            chances, words = (some * ranked.chances[row]).tolist(), int(read.scored.words[row])
            copied = 0.0 if self._closed else 1 - len(own[row]) / max(len(normalise(texts[row])), 1)
            doubt, topic = (TWO_LANGUAGES, ()) if foreign[row] else (ranked.doubts[row], topic)
            weak = not (named or self._closed or is_level) and chances[leader] > 1 / 3 and words >= _FEW_WORDS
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
                verdict=verdict,
                likeliest=None if rest and first == rest[0] else names[leader],
                log10_lr=log10_lr,
            )

    def _rank(self, texts: Sequence[str], scored: Scored) -> _Ranked:
        scores, given = scored.scores, self._classifier.predict_proba(texts) if self._classifier else None
        verified, evidence, doubts = np.zeros_like(scores), None, [""] * len(texts)
        if self._verifies:
            listed = Shortlist.of(
                texts, scores if given is None else given, self.known, self.model, self._progress
            )
            verified = LN10 * listed.column("log10_lr")
            doubts = [score.doubt for score in listed.scores[:: listed.candidates.shape[1]]]
            if not self._closed:
                evidence = listed.evidence(scored, self.separator.left_out, self.known)
        # The scores break ties, where their test gave them no weight and the verifier can say nothing.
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


def _with_candidates(model: Model, known: Known) -> Model:
    """For style alone, with the candidates as the population if there are enough beside any one of them."""
    style = model.style_only
    if isinstance(model, AdaptedModel):
        style = AdaptedModel.of(style, model.population)
    if len(known.names) <= FEWEST_WRITERS:
        return style
    authors, works = [known.names[own] for own in known.authors], list(map(str, known.works))
    documents = list(map(str, range(len(works))))
    return with_authors(
        style, Collection("The candidates", known.texts, documents, authors, {"work": works})
    )[0]


def _open_verdict(chances: Doubles, evidence: Doubles) -> AttributionVerdict:
    """From the candidates' probabilities and log10 ratios, likeliest first."""
    # A rival who fits well too must be ruled out as firmly as a stranger.
    rivals = chances[1:][evidence[1:] >= DECISIVE / 2]
    if chances[0] > max(0.5, 10**DECISIVE * rivals.max(initial=0)) and evidence[0] >= DECISIVE:
        return "named"
    # "None" is an accusation too, so no candidate may be favoured at all.
    return "none" if any_candidate(evidence[None])[0] <= -DECISIVE and evidence.max() < 0 else "inconclusive"


def _check(guesses: dict[int, int], known: Known) -> Check:
    authors: NDArray[np.intp] = known.authors[list(guesses)]
    right = np.array(list(guesses.values())) == authors
    counts = {
        known.names[own]: (int(right[authors == own].sum()), int((authors == own).sum()))
        for own in np.unique(authors)
    }
    return Check(int(right.sum()), len(right), counts)
