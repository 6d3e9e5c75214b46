"""Did any of the candidates write it? Only style may say so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from samehand.progress import Progress
from samehand.tasks.attribution.candidates import Known, Scored, reach
from samehand.tasks.claims import Claim, ClaimScore, score_claims
from samehand.tasks.texts import sample
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model
from samehand.verifier.population.fitted import ENOUGH_WRITERS

SHORTLIST = 4
LN10 = float(np.log(10))

_WORDS = 6000  # of each candidate, so that none is known better than the verifier can use
_LOWEST = -2.0  # of a rough log10 ratio
_FEWEST = 3  # left-out texts of each of two candidates, for a margin between them to be read
# Margins run from -1 for the rival's usual text to 1 for the leader's. As among training authors:
_STRANGERS = 0.5  # the standard deviation of other writers' usual margins
_NOISE = 0.6  # that of one writer's texts, which is assumed until the known texts show another
_RELEVANT = -1.0, 0.0  # the rival's raw log10 ratio at which it begins to stand for a stranger, and does


@dataclass(frozen=True)
class Shortlist:
    """Each text against its likeliest candidates, as `compare` weighs it. One row a text."""

    candidates: NDArray[np.intp]
    scores: list[ClaimScore]  # row by row
    size: int  # all the candidates

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        ranks: Doubles,
        known: Known,
        model: Model,
        progress: Progress,
        rows: Sequence[int] | None = None,
    ) -> Shortlist:
        """If the texts are known ones, `rows` says which, and each one's work is left out.

        Each rival then loses a work too: a ratio depends on how much is known, which would tell.
        """

        def left_out(row: int | None, candidate: int) -> int:
            works = np.unique(known.works[known.authors == candidate])
            if row is None or (known.authors[row] != candidate and len(works) == 1):
                return -1
            return int(known.works[row] if known.authors[row] == candidate else works[row % len(works)])

        @cache
        def side(author: int, without: int) -> list[str]:
            return sample(known.by(author, without), _WORDS) or [""]

        chosen, claims = np.argsort(-ranks, axis=1, kind="stable")[:, :SHORTLIST], []
        for at, (text, own) in enumerate(zip(texts, chosen, strict=True)):
            row = None if rows is None else rows[at]
            questioned = "\n".join(sample([text], _WORDS))
            claims += [
                Claim(questioned, side(other, left_out(row, other)), (known.names[other],)) for other in own
            ]
        return cls(chosen, score_claims(claims, model, (), "Comparing texts", progress), len(known.names))

    def column(self, name: str) -> Doubles:
        """One of the scores, for every candidate. Those not on the list get the least of those who are."""
        values = np.reshape([getattr(score, name) for score in self.scores], self.candidates.shape)
        table = np.repeat(values.min(1, keepdims=True), self.size, axis=1)
        np.put_along_axis(table, self.candidates, values, 1)
        return table

    def evidence(self, scored: Scored, left_out: Scored, known: Known) -> Doubles:
        """For each candidate, the log10 ratio against a stranger.

        Too few candidates to be a population can still stand for one. The model holds a ratio back where the
        texts may share only a school, and a clear margin over a rival of that school answers the doubt. A
        stranger too must be nearest one of the candidates, so their number bounds what the margin can add.
        """
        evidence, raw_llr, weight, trust = map(self.column, ("log10_lr", "raw_llr", "weight", "trust"))
        for row, listed in enumerate(self.candidates if self.size > 1 else ()):
            # The population has a rough ratio for those who are not on the list.
            fits, least = self.scores[row * len(listed)].fits, evidence[row].min()
            rough = np.clip([fits.get(name, least) for name in known.names], min(_LOWEST, least), least)
            unlisted = np.setdiff1d(np.arange(self.size), listed)
            evidence[row, unlisted] += weight[row].min() * (rough[unlisted] - least)

            if not 2 < self.size <= ENOUGH_WRITERS:  # one rival is no cohort
                continue
            leader, rival = listed[np.argsort(-scored.style[row, listed], kind="stable")[:2]]
            say = np.interp(raw_llr[row, rival], _RELEVANT, (0, 1)) * (1 - weight[row, leader])
            margin = margin_llr(scored.style[row], int(scored.words[row]), left_out, known, leader, rival)
            evidence[row, leader] += say * trust[row, leader] * np.clip(margin, 0, np.log10(self.size))
        return evidence


def margin_llr(style: Doubles, words: int, left_out: Scored, known: Known, leader: int, rival: int) -> float:
    """The log10 ratio for the leader, against a stranger who is as like the one candidate as the other."""
    tested = [known.testable & (known.authors == own) for own in (leader, rival)]
    if min(rows.sum() for rows in tested) < _FEWEST:
        return 0.0
    gaps = (left_out.style[:, leader] - left_out.style[:, rival]) / reach(left_out.words)
    ours, theirs = (gaps[rows] for rows in tested)
    middle, unit = (ours.mean() + theirs.mean()) / 2, (ours.mean() - theirs.mean()) / 2
    if unit <= 0:
        return 0.0
    squares = (ours.var() * len(ours) + theirs.var() * len(theirs)) / unit**2
    noise = (squares + 2 * _NOISE**2) / (len(ours) + len(theirs))
    noise *= max(np.median(left_out.words[tested[0] | tested[1]]) / max(words, 1), 1)
    # A text beyond the leader's own is no likelier to be theirs.
    margin = min(((style[leader] - style[rival]) / reach(np.array(words)) - middle) / unit, 1)
    spread = noise + _STRANGERS**2
    return float(np.log(spread / noise) + margin**2 / spread - (margin - 1) ** 2 / noise) / (2 * LN10)


def any_candidate(evidence: Doubles) -> Doubles:
    """The log10 odds that one of them wrote it, if that was as likely as not beforehand."""
    return logsumexp(evidence * LN10, axis=1) / LN10 - np.log10(evidence.shape[1])
