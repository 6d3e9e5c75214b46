"""Which sections of a document share a hand?"""

from collections.abc import Sequence

from samehand.progress import Progress
from samehand.tasks.ratios import ratios
from samehand.tasks.texts import sample
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import Model

_WORDS = 3000  # of each section
_EARLIER = 12  # sections that each is compared with


def same_hands(sections: Sequence[str], model: Model, progress: Progress) -> dict[int, tuple[int, float]]:
    """For a section, the earlier one that `compare` most clearly calls the same, and the log10 ratio.

    Neighbours were just told apart, so they are not compared.
    """
    sides = [sample([section], _WORDS) for section in sections]
    tried = [(at, before) for at in range(len(sides)) for before in range(max(at - 1 - _EARLIER, 0), at - 1)]
    found = ratios([(sides[at], sides[before]) for at, before in tried], model, progress).cautious.tolist()
    in_order = sorted(zip(found, tried, strict=True))
    return {at: (before, ratio) for ratio, (at, before) in in_order if ratio >= DECISIVE}
