"""Combine the ranking of the candidates with the verifier's ratios, into an answer for each text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from samehand.array_types import Doubles
from samehand.features.multilingual.identification import ENGLISH
from samehand.files import Collection
from samehand.progress import Progress
from samehand.tasks.attribution.calibration import FEATURES, LN10, OpenSetEvidence, fit_scale
from samehand.tasks.attribution.candidates import Candidates
from samehand.tasks.attribution.classifiers import Classifier, left_out_by
from samehand.tasks.attribution.ranker import Ranker, Ranking
from samehand.tasks.attribution.result import Answer, AttributionVerdict, Check
from samehand.tasks.claims import TWO_LANGUAGES, Claim, ClaimScore, score_claims, with_authors
from samehand.tasks.ratios import task_weights
from samehand.tasks.texts import languages_of, sample, without_copies
from samehand.text import normalise
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import Model
from samehand.verifier.population.fitted import ENOUGH_WRITERS
from samehand.verifier.population.model import AdaptedModel
from samehand.verifier.population.reference_texts import FEWEST_WRITERS

_VERIFIER_WEIGHT = 0.4  # in the ranking: both read much the same evidence. Chosen on blogs
_PLENTY = 100  # known texts to test on, with which the ranking needs little help from the verifier
_SHORTLIST = 3  # candidates whom the verifier weighs
_CLOSE = 0.2  # with plenty, only those who have this share of the first's probability
_WORDS = 6000  # of a side
_TIE = 1.01  # two candidates tie if one is no more than this many times as likely
_FEW_WORDS = 100
_NOVELTY_CAUTIONS = {
    TWO_LANGUAGES: "It is not in the language of the known texts.",
    "language": "It or the known texts are mostly unknown words.",
    "symbols": "It or the known texts look like code or a table.",
    "verse": "It or the known texts look like verse, and the model was calibrated on prose.",
    "list": "It or the known texts look like a list.",
    "unfamiliar": "It or the known texts are unlike what the model was calibrated on.",
    "registers": "It is another kind of writing than the known texts.",
}


@dataclass(frozen=True)
class Assessment:
    """One row a questioned text."""

    ranking: Ranking
    probabilities: Doubles  # of each candidate, given that one of them wrote it
    claims: list[dict[int, ClaimScore]]  # the verifier on each shortlisted candidate
    evidence: OpenSetEvidence | None  # None in a closed attribution


class Attributor:
    """All that is learnt from the known texts, once for any number of questioned ones."""

    def __init__(
        self,
        known: Candidates,
        model: Model,
        closed: bool,
        classifier: Classifier | None,
        language: str,
        progress: Progress,
    ) -> None:
        self._original, self._model, self._closed, self._progress = known.texts, model, closed, progress
        self._classifier, self._language, tested = classifier, language, known.testable
        self._known = known if closed else replace(known, texts=without_copies(known.texts)[0])
        english, content = language == ENGLISH, closed and not classifier
        self._ranker = Ranker(self._known, model.extractor, english, content, progress)
        left_out = self._ranker.left_out[tested]
        self._scale = fit_scale(left_out, known.authors[tested])
        self._has_plenty = len(tested) >= _PLENTY
        guesses = dict(zip(tested.tolist(), left_out.argmax(1).tolist(), strict=True))
        if classifier:
            guesses = left_out_by(classifier, known, progress)
            classifier.fit(known.texts, [known.names[author] for author in known.authors])
        self.check = _check(guesses, known)

    @cached_property
    def verifier(self) -> Model:
        """For style alone, with the candidates as the population if there are enough beside any one."""
        style, known = self._model.style_only, self._known
        if isinstance(self._model, AdaptedModel):
            style = AdaptedModel.of(style, self._model.population)
        if len(known.names) <= FEWEST_WRITERS:
            return style
        authors, works = [known.names[author] for author in known.authors], list(map(str, known.works))
        documents = list(map(str, range(len(works))))
        texts = Collection("The candidates", known.texts, documents, authors, {"work": works})
        return with_authors(style, texts)[0]

    def assess(self, texts: Sequence[str]) -> Assessment:
        ranking, rows = self._ranker.rank(texts), np.arange(len(texts))
        scores, count = self._scale * ranking.scores, len(self._known.names)
        probabilities = self._classifier.predict_proba(texts) if self._classifier else softmax(scores, axis=1)
        claims = self._verified(texts, list(map(self._shortlist, probabilities)))
        if not self._classifier:
            # A candidate who is not on the shortlist gets the lowest ratio of those who are.
            ratios = np.zeros_like(scores)
            for row, listed in enumerate(claims):
                ratios[row] = min((claim.log10_lr for claim in listed.values()), default=0)
                ratios[row, list(listed)] = [claim.log10_lr for claim in listed.values()]
            probabilities = softmax(scores + _VERIFIER_WEIGHT * LN10 * ratios, axis=1)
            # No surer than the tests allow: by the rule of succession, and 99% at the least.
            smoothing = 1 / max(len(self._known.testable) + 2, 100)
            probabilities = probabilities * (1 - smoothing) + smoothing / count
        if self._closed:
            return Assessment(ranking, probabilities, claims, None)
        best = probabilities.argmax(1)
        leaders = [listed[leader] for listed, leader in zip(claims, best.tolist(), strict=True)]
        evidence = OpenSetEvidence.of(leaders, probabilities, scores[rows, best], ranking.stranger_z)
        return Assessment(ranking, probabilities, claims, evidence)

    def answers(self, documents: Sequence[str], texts: Sequence[str]) -> Iterator[Answer]:
        uncopied = texts if self._closed else without_copies(self._original, texts)[1]
        found, names = self.assess(uncopied), self._known.names
        foreign = np.array(languages_of(texts, self._model.extractor, self._language)) != self._language
        probabilities = np.where(foreign[:, None], 1 / len(names), found.probabilities)
        present = np.ones(len(texts))  # the probability that a candidate wrote it
        if found.evidence:
            log_odds = found.evidence.log_odds(task_weights(self._model, "open set", FEATURES))
            present = 0.01 + 0.98 * expit(log_odds * ~foreign)
        order, by_style = np.argsort(-probabilities, axis=1, kind="stable"), found.ranking.style.argmax(1)
        explained, nothing = not self._classifier and len(names) > 1, [()] * len(texts)
        habits = self._ranker.habits(found.ranking, order[:, :2]) if explained else nothing
        # Against whichever rival style alone prefers: if that is the leader too, no word is found.
        rivals = np.column_stack([order[:, 0], np.where(foreign, order[:, 0], by_style)])
        topics = self._ranker.topic_words(found.ranking, rivals) if explained and self._closed else nothing
        rows = zip(documents, found.ranking.pieces.words.tolist(), habits, topics, strict=True)
        for row, (document, words, deciding, topic) in enumerate(rows):
            ranked = (present[row] * probabilities[row, order[row]]).tolist()
            leader, nobody = names[order[row, 0]], float(1 - present[row])
            claims = [found.claims[row][at] for at in order[row] if at in found.claims[row]]
            ratios = [] if self._closed else [claim.log10_lr for claim in claims]
            verdict = _verdict(ranked, nobody, ratios)
            copied = 0.0 if self._closed else 1 - len(uncopied[row]) / max(len(normalise(texts[row])), 1)
            flag = TWO_LANGUAGES if foreign[row] else claims[0].flag if claims else ""
            is_near = verdict != "named" and not (self._closed or foreign[row]) and ranked[0] > 1 / 3
            yield Answer(
                document=document,
                author=leader if verdict == "named" else None,
                probability=ranked[0] if verdict == "named" else nobody,
                ranking=tuple(zip((names[at] for at in order[row]), ranked, strict=True)),
                nobody=nobody,
                words=words,
                habits=deciding,
                topic_words=topic,
                cautions=tuple(_cautions(words, copied, flag, topic, names[by_style[row]], is_near)),
                verdict=verdict,
                likeliest=None if ranked[1:2] == ranked[:1] else leader,
                log10_lr=ratios[0] if ratios else None,
            )

    def _shortlist(self, probabilities: Doubles) -> list[int]:
        """The candidates whom the verifier weighs for one text."""
        if self._closed and (self._classifier or self._has_plenty):
            return []
        order = np.argsort(-probabilities, kind="stable")[: 1 if self._classifier else _SHORTLIST]
        if self._has_plenty:
            order = order[probabilities[order] >= _CLOSE * probabilities.max()]
        return order.tolist()

    def _verified(self, texts: Sequence[str], shortlists: list[list[int]]) -> list[dict[int, ClaimScore]]:
        """Each text against each of its candidates, as `compare` weighs it."""
        known = self._known
        sides = {author: sample(known.by(author), _WORDS) for author in set(chain(*shortlists))}
        claims = [
            Claim("\n".join(sample([text], _WORDS)), sides[author], (known.names[author],))
            for text, listed in zip(texts, shortlists, strict=True)
            for author in listed
        ]
        scores = iter(
            score_claims(claims, self.verifier, (), "Comparing texts", self._progress) if claims else ()
        )
        return [{author: next(scores) for author in listed} for listed in shortlists]


def _verdict(ranked: Sequence[float], nobody: float, ratios: Sequence[float]) -> AttributionVerdict:
    """From the probabilities and, unless closed, the shortlist's log10 ratios; both likeliest first."""
    first, second, *_ = *ranked, 0.0
    if not ratios:
        return "named" if first > _TIE * second else "inconclusive"
    # A stranger was as likely beforehand as all the candidates, so their number turns odds into a ratio.
    # A rival who fits well too must be ruled out as firmly.
    rival = second if max(ratios[1:], default=0) >= DECISIVE / 2 else 0
    is_likely = first > max(0.5, 10**DECISIVE * max(nobody / len(ranked), rival))
    # The ranking cannot tell what a group shares from style. Given a population, the verifier can.
    if is_likely and ratios[0] > np.interp(len(ranked), (FEWEST_WRITERS, ENOUGH_WRITERS), (0, DECISIVE)):
        return "named"
    # "None" is an accusation too, so no candidate may be favoured at all.
    return "none" if nobody >= 10**DECISIVE * (1 - nobody) and max(ratios) < 0 else "inconclusive"


def _cautions(
    words: int, copied: float, flag: str, topic: tuple[str, ...], by_style: str, is_near: bool
) -> Iterator[str]:
    if copied > 0.05:
        yield f"{copied:.0%} of it is also in a known text, word for word, and was not read as style."
    if words < _FEW_WORDS:
        yield f"It has only {words} words to go by. Naming an author takes several hundred."
    elif flag in _NOVELTY_CAUTIONS:
        yield _NOVELTY_CAUTIONS[flag]
    if topic:
        yield (
            f"Names and rare words decided this ({', '.join(topic)}), and they may show only a shared "
            f"subject. Style alone prefers {by_style}."
        )
    if is_near and words >= _FEW_WORDS:
        yield (
            "The first of the ranking may well have written it, but so might a stranger who writes as "
            "the candidates do. If one of them must be the author, ask for a closed attribution."
        )


def _check(guesses: dict[int, int], known: Candidates) -> Check:
    authors: NDArray[np.intp] = known.authors[list(guesses)]
    right = np.array(list(guesses.values())) == authors
    counts = {
        known.names[author]: (int(right[authors == author].sum()), int((authors == author).sum()))
        for author in np.unique(authors)
    }
    return Check(int(right.sum()), len(right), counts)
