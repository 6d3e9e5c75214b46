"""Did any of the candidates write it? Only style may say so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from samehand.progress import Progress
from samehand.tasks.candidates import Known
from samehand.tasks.ratios import Ratios, ratios
from samehand.tasks.texts import sample
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model

FEATURES = ("ratio", "standing", "offset")
SHORTLIST = 4
LN10 = float(np.log(10))

_WORDS = 6000  # of each candidate, so that none is known better than the verifier can use
_FALSE_NAMES = 0.1  # the share of known texts that may be named wrongly when their author is taken away


@dataclass(frozen=True)
class Shortlist:
    """The verifier's view of each text's likeliest candidates. One row a text."""

    candidates: NDArray[np.intp]
    ratios: Ratios
    size: int  # all the candidates

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        scores: Doubles,
        known: Known,
        model: Model,
        progress: Progress,
        rows: Sequence[int] | None = None,
    ) -> Shortlist:
        """If the texts are known ones, `rows` says which, and each one's work is left out."""

        @cache
        def side(author: int, without: int) -> list[str]:
            return sample(known.by(author, without), _WORDS) or [""]

        chosen = np.argsort(-scores, axis=1, kind="stable")[:, :SHORTLIST]
        pairs = []
        for at, (text, own) in enumerate(zip(texts, chosen, strict=True)):
            author, work = (-1, -1) if rows is None else (known.authors[rows[at]], known.works[rows[at]])
            questioned = sample([text], _WORDS)
            pairs += [(questioned, side(other, work if other == author else -1)) for other in own]
        return cls(chosen, ratios(pairs, model, progress), len(known.names))

    def spread(self, values: Doubles) -> Doubles:
        """A column for every candidate. Those not on the list get the worst value of those who are."""
        values = values.reshape(self.candidates.shape)
        table = np.repeat(values.min(1, keepdims=True), self.size, axis=1)
        np.put_along_axis(table, self.candidates, values, 1)
        return table

    def features(self, style: Doubles) -> Doubles:
        """(texts, candidates, `FEATURES`): what the other candidates add, as a cohort, to each ratio.

        Two or three candidates are no cohort: one of them is bound to be nearest.
        """
        count = self.size
        means = (style.sum(1, keepdims=True) - style) / max(count - 1, 1)
        squares = ((style**2).sum(1, keepdims=True) - style**2) / max(count - 1, 1)
        standing = (style - means) / np.sqrt(np.maximum(squares - means**2, 1e-18))
        # A few rivals may agree by chance, and make any gap look large.
        standing = np.sqrt(count) * np.arcsinh(standing / np.sqrt(count))
        say = max(count - 3, 0) / (count + 3) * self.spread(self.ratios.trust)
        return np.dstack([self.spread(self.ratios.plain), standing, np.ones_like(style)]) * say[..., None]

    def evidence(self, style: Doubles, weights: Doubles) -> Doubles:
        """For each candidate, the log10 ratio against a stranger."""
        return self.spread(self.ratios.cautious) + self.features(style) @ weights


def any_candidate(evidence: Doubles) -> Doubles:
    """The log10 odds that one of them wrote it, if that was as likely as not beforehand."""
    return logsumexp(evidence * LN10, axis=1) / LN10 - np.log10(evidence.shape[1])


def handicap(evidence: Doubles, authors: NDArray[np.intp]) -> float:
    """How much to take off, for candidates who are as like each other as one newsroom's writers.

    `evidence` is that of known texts. With its own author taken away, each is a stranger's text.
    """
    if evidence.shape[1] < 2 or not len(authors):
        return 0.0
    others = evidence[np.arange(evidence.shape[1]) != authors[:, None]].reshape(len(authors), -1)
    return max(float(np.quantile(any_candidate(others), 1 - _FALSE_NAMES)), 0.0)
