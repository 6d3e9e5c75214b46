"""Which sections of a document share a hand?"""

from collections.abc import Sequence
from itertools import pairwise

from samehand.comparison.compare import compare
from samehand.files import Document
from samehand.progress import Progress
from samehand.tasks.ratios import style_ratios
from samehand.tasks.texts import sample
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.model import Model

_WORDS = 3000  # of each section
_MOST_AUTHORS = 5  # PAN's limit
_EARLIER = 12  # sections that each is compared with


def same_hands(sections: Sequence[str], model: Model, progress: Progress) -> dict[int, tuple[int, float]]:
    """For a section, the earlier one that `compare` most clearly calls the same, and the log10 ratio.

    Neighbours were just told apart, so they are not compared.
    """
    sides = [sample([section], _WORDS) for section in sections]
    tried = [(at, before) for at in range(len(sides)) for before in range(max(at - 1 - _EARLIER, 0), at - 1)]
    found = style_ratios(
        [(sides[at], sides[before]) for at, before in tried], model, progress
    ).log10_lr.tolist()
    in_order = sorted(zip(found, tried, strict=True))
    return {at: (before, ratio) for ratio, (at, before) in in_order if ratio >= DECISIVE}


def paragraph_authors(paragraphs: Sequence[str], changes: Sequence[int], model: Model) -> list[int]:
    """Each paragraph's, from 1. A segment goes to the earlier author whose ratio is highest, if above 1."""
    starts = [0, *(place for place, change in enumerate(changes, 1) if change), len(paragraphs)]
    texts: dict[int, str] = {}
    authors: list[int] = []
    for start, stop in pairwise(starts):
        segment = Document("segment", "\n".join(paragraphs[start:stop]))
        ratios = {
            author: compare(segment, Document("known", text), model=model).log10_lr
            for author, text in texts.items()
            if author != authors[-1]
        }
        author = max(ratios, key=ratios.__getitem__, default=None)
        if author is None or (ratios[author] <= 0 and len(texts) < _MOST_AUTHORS):
            author = len(texts) + 1
        texts[author] = f"{texts.get(author, '')}\n{segment.text}"
        authors += [author] * (stop - start)
    return authors
