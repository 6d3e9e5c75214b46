"""A few hundred bytes that stand for a text's profile, so that thousands are weighed at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles, Floats
from samehand.features.extractor import NOVELTY_FEATURES, SCORES, TextFeatures
from samehand.features.sparse import over_rows
from samehand.verifier.calibration import by_length
from samehand.verifier.model import Model
from samehand.verifier.pairs import UNKNOWN_WORDS, PairFeatures

Keys = NDArray[np.int8]

# Indexes hold sketches, so these belong to the format.
_SCALE = 64  # coordinates of style vectors seldom pass 2
_SPREAD = 12  # bytes that share a number too large for one
_LANGUAGE = 8  # bytes that keep English texts and others apart
_TOP = 127
_PATTERNS = 96


@dataclass(frozen=True)
class Sketches:
    """One row a text, beside its key."""

    patterns: NDArray[np.uint16]  # its strongest habits
    strengths: NDArray[np.uint8]
    figures: Floats  # words, trust, bias, the style vector's square, steadiness, and the unit of `strengths`

    @classmethod
    def of(cls, profiles: TextFeatures, model: Model) -> tuple[Keys, Sketches]:
        habits, trust = profiles.habits.means, _trust(profiles, model)
        rows = np.repeat(np.arange(len(profiles)), np.diff(habits.indptr))
        units = np.maximum(over_rows(np.maximum, habits.data, habits.indptr), 1e-9) / 255
        # One sort puts each row's strongest first.
        cells = np.sort(
            rows << 24 | (255 - np.rint(habits.data / units[rows]).astype(np.int64)) << 16 | habits.indices
        )
        places = habits.indptr[:-1, None] + np.arange(_PATTERNS)
        kept = np.append(cells, 255 << 16).take(np.where(places < habits.indptr[1:, None], places, -1))
        squares, steadiness = (profiles.style**2).sum(1), profiles.habits.steadiness
        figures = np.column_stack([profiles.words, trust, profiles.bias, squares, steadiness, units])
        sketches = cls(kept.astype(np.uint16), ~(kept >> 16).astype(np.uint8), figures.astype(np.float32))
        return _keys(profiles, trust, queries=False), sketches

    def weigh(self, query: TextFeatures, rows: NDArray[np.int64], products: Floats, model: Model) -> Doubles:
        """About the plain log10 ratio of one query with some rows, given the products of their keys."""
        words, trust, bias, squares, steadiness, units = self.figures.take(rows, axis=0).T
        style = (products - _LANGUAGE * _TOP**2) / _SCALE**2 / np.maximum(trust, 0.01)
        square, habits = (query.style**2).sum(), query.habits
        left = habits.means.toarray()[0] - model.extractor.habits.genres @ habits.usual[0]
        shared = left.take(self.patterns.take(rows, axis=0))
        known = {
            "style": style,
            "resemblance": ((style - bias - query.bias) / np.sqrt(square * squares + 1e-9)).clip(-1, 1),
            "plain_style": -square - squares,
            "habits": np.einsum("rp,rp->r", shared, self.strengths.take(rows, axis=0), dtype=np.float32)
            * units,
            "plain_habits": -habits.steadiness - steadiness,
        }
        sizes = np.column_stack([np.broadcast_to(query.words, len(rows)), words.astype(np.int64)])
        regression = model.calibration.regression
        pairs = PairFeatures.of_scores(
            np.zeros((len(rows), len(SCORES)), np.float32), sizes, np.zeros(0, np.float32)
        )
        # What a sketch cannot tell is taken to favour neither answer.
        pairs.scores[:] = by_length(pairs.length) @ regression.centres
        for name, values in known.items():
            pairs.scores[:, list(SCORES).index(name)] = values
        return regression.parts(pairs).sum(1) * trust


def query_keys(queries: TextFeatures) -> Keys:
    """A query's key times a text's is their style score, times the trust in that text."""
    return _keys(queries, np.ones(len(queries)), queries=True)


def is_foreign(profiles: TextFeatures) -> NDArray[np.bool_]:
    return profiles.novelty[:, NOVELTY_FEATURES.index("language")] > UNKNOWN_WORDS


def _trust(profiles: TextFeatures, model: Model) -> Doubles:
    return np.where(
        is_foreign(profiles), 1, model.calibration.trust(PairFeatures.alone(profiles)).min((1, 2))
    )


def _keys(profiles: TextFeatures, trust: Doubles, *, queries: bool) -> Keys:
    total = np.rint(trust * profiles.bias * _SCALE**2 / _TOP)
    bias = np.floor((total[:, None] + np.arange(_SPREAD)) / _SPREAD)  # whole numbers that add up to it
    present = np.outer(trust, np.full(_SPREAD, _TOP))
    columns = [
        trust[:, None] * profiles.style * _SCALE,
        *((present, bias) if queries else (bias, present)),
        np.outer(1 - 2 * is_foreign(profiles), np.full(_LANGUAGE, _TOP)),
    ]
    return np.rint(np.hstack(columns)).clip(-_TOP, _TOP).astype(np.int8)
