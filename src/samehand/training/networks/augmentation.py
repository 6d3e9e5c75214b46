"""Data augmentation: crops as an edition or a tool might have left them, so that no network leans on that."""

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Indices
from samehand.features.lexicon import Lexicon, Placeholder
from samehand.text import Shape
from samehand.training.works import Works

_SPARE = 1.4  # a crop is drawn so much longer, since it may lose its marks
_STRAY = 0.06  # the largest share of symbols that one stray mark or number takes the place of


class Crops:
    """Draws crops in which content words are hidden at random, and of which some `share` have a nuisance."""

    def __init__(
        self, works: Works, lexicon: Lexicon, hiding: NDArray[np.float32], masking: float, share: float
    ) -> None:
        self._works, self._lexicon = works, lexicon
        self._hiding, self._masking, self._share = hiding, masking, share
        forms = lexicon.symbols[lexicon.symbols[:, Shape.LOWER] > 0]
        self._small = np.arange(len(lexicon), dtype=np.int32)
        self._small[np.isin(lexicon.shapes, (Shape.TITLE, Shape.CAPITALS))] = Placeholder.RARE_WORD
        for shape in Shape.TITLE, Shape.CAPITALS:
            self._small[forms[:, shape]] = forms[:, Shape.LOWER]
        self._small[Placeholder.GAP] = Placeholder.GAP
        self._is_mark = lexicon.shapes == Shape.MARK
        self._strays = np.append(np.flatnonzero(self._is_mark)[1:30], [Placeholder.NUMBER] * 5)

    def draw(self, writers: Indices, length: int, rng: np.random.Generator) -> NDArray[np.int32]:
        """One crop of each writer, in style symbols."""
        symbols = self._works.crops(writers, int(_SPARE * length), rng)
        small, bare, stray = rng.random((3, len(writers))) < self._share / 3
        symbols[small] = self._small[symbols[small]]
        order = np.argsort(self._is_mark[symbols[bare]], axis=1, kind="stable")
        symbols[bare] = np.take_along_axis(symbols[bare], order, 1)
        symbols = symbols[:, :length]
        rates, strays = _STRAY * rng.random(len(writers)) * stray, rng.choice(self._strays, len(writers))
        symbols = np.where(rng.random(symbols.shape) < rates[:, None], strays[:, None], symbols)
        kept = (1 - self._hiding[symbols]) * (1 - 2 * self._masking * rng.random((len(writers), 1)))
        lexicon = self._lexicon
        return np.where(rng.random(symbols.shape) < kept, lexicon.styles[symbols], lexicon.outlines[symbols])
