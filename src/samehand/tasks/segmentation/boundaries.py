"""What the two sides of each paragraph break say about a change of author there."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.features.sparse import count_rows
from samehand.progress import Progress, silent
from samehand.tasks.ratios import ratios
from samehand.tasks.segmentation.paragraphs import narration
from samehand.tasks.texts import CHARACTERS
from samehand.text import Shape, normalise, tokenise
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model

FEATURES = (
    "wide ratio",
    "narration ratio",
    "near ratio",
    "next ratio",
    "dialogue gap",
    "near dialogue gap",
    "wide cohesion",
    "near cohesion",
    "next cohesion",
    "shared names",
    "length",
    "length squared",
)
WIDE, _NEAR, _NEXT = 1500, 200, 30  # the words on each side that are compared
_STEPS, _LONGEST_STEP = 30, 300  # wide windows change slowly, so their ratios are interpolated


class Boundaries:
    """Boundary `i` is the start of paragraph `i`. No window reaches past the stretch that is asked about."""

    def __init__(self, paragraphs: Sequence[str], model: Model, progress: Progress = silent) -> None:
        self.paragraphs, self.model, self._progress = [normalise(p) for p in paragraphs], model, progress
        self._told = [narration(paragraph) for paragraph in self.paragraphs]
        tokens = tokenise(self.paragraphs)
        words = np.flatnonzero(tokens.is_word)
        self.starts = np.searchsorted(words, tokens.bounds)  # the words before each boundary
        self._lengths = np.cumsum(
            [[0, 0], *([len(a), len(b)] for a, b in zip(self.paragraphs, self._told, strict=True))], 0
        )
        kinds, columns = np.unique(tokens.hashes[words], return_inverse=True)
        self._uses = count_rows(tokens.owners[words], columns, (len(paragraphs), len(kinds)))
        small = tokens.shapes[words] == Shape.LOWER
        inside = tokens.is_word[words - 1] & (tokens.ends - tokens.starts > 2)[words]
        self._is_name = (np.bincount(columns, small) == 0) & (np.bincount(columns, inside) > 0)
        self._ratios: dict[tuple[bool, int, int, int], tuple[float, float]] = {}
        self._cohesion = cache(self._cohesion_of)

    def features(
        self, first: int, stop: int, places: NDArray[np.intp] | None = None, widest: int = WIDE
    ) -> tuple[Doubles, Doubles]:
        """For the boundaries inside these paragraphs, or some, the `FEATURES` and the trust in them."""
        places = np.arange(first + 1, stop) if places is None else places
        wide, near, next_ = (self._windows(places, first, stop, reach) for reach in (widest, _NEAR, _NEXT))
        at = self.starts[places]
        step = min(max((self.starts[stop] - self.starts[first]) // _STEPS, 1), _LONGEST_STEP)
        grid = np.union1d(np.unique(at // step, return_index=True)[1], [len(places) - 1])
        spaced = [self._measure(wide[grid], told) for told in (False, True)]
        ratio, told, trust = (
            np.interp(at, at[grid], v) for v in (spaced[0][:, 0], spaced[1][:, 0], spaced[0][:, 1])
        )
        cohesion = np.array(
            [[self._cohesion(*window) for window in own.tolist()] for own in (wide, near, next_)]
        )
        sides = np.maximum(np.diff(self.starts[wide]), 1)
        length = np.log(2 / (1 / sides).sum(1) / 400)
        columns = [
            ratio,
            told,
            *(self._measure(windows, False)[:, 0] for windows in (near, next_)),
            *map(self._dialogue_gap, (wide, near)),
            *cohesion[..., 0],
            cohesion[0, :, 1],
            length,
            length**2,
        ]
        return np.column_stack(columns), trust

    def _windows(self, places: NDArray[np.intp], first: int, stop: int, reach: int) -> NDArray[np.intp]:
        """Rows of three boundaries: the start of the text before, the place, the end of the text after."""
        before = np.searchsorted(self.starts, self.starts[places] - reach, "right") - 1
        after = np.searchsorted(self.starts, self.starts[places] + reach)
        return np.column_stack([before.clip(first, places - 1), places, after.clip(places + 1, stop)])

    def _measure(self, windows: NDArray[np.intp], told: bool) -> Doubles:
        """Each window's log10 ratio and trust. Narration against dialogue is a doubt, and so shrinks it."""
        texts, most = self._told if told else self.paragraphs, int(2 * WIDE * CHARACTERS)
        keys = [(told, before, place, after) for before, place, after in windows.tolist()]
        new = [key for key in keys if key not in self._ratios]
        pairs = [([" ".join(texts[a:b])[-most:]], [" ".join(texts[b:c])[:most]]) for _, a, b, c in new]
        found = ratios(pairs, self.model, self._progress)
        self._ratios |= zip(new, zip(found.plain * found.trust, found.trust, strict=True), strict=True)
        return np.array([self._ratios[key] for key in keys])

    def _dialogue_gap(self, windows: NDArray[np.intp]) -> Doubles:
        lengths = np.diff(self._lengths[windows], axis=1)
        return np.abs(np.diff(lengths[..., 1] / np.maximum(lengths[..., 0], 1)))[:, 0]

    def _cohesion_of(self, before: int, place: int, after: int) -> tuple[float, float]:
        """Whether seldom used words, and names, recur across the break as often as chance would have them."""
        uses: csr_array = self._uses
        cells = slice(uses.indptr[before], uses.indptr[after])
        kinds, columns, spread = np.unique(uses.indices[cells], return_inverse=True, return_counts=True)
        late = np.bincount(columns[uses.indptr[place] - cells.start :], minlength=len(kinds))
        share = np.clip(late.sum() / max(spread.sum(), 1), 0.01, 0.99)
        expected = (1 - share**spread - (1 - share) ** spread) * (spread > 1)
        both = (late > 0) & (late < spread)
        seldom, names = (spread <= 8) / np.sqrt(spread), self._is_name[kinds]
        return (
            float(np.log((both @ seldom + 2) / (expected @ seldom + 2))),
            float(np.log((np.sum(both & names) + 0.5) / (expected @ names + 0.5))),
        )
