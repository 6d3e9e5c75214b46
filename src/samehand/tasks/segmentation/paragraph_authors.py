"""Number the authors of a document's paragraphs, given where the author changes."""

from collections.abc import Sequence
from itertools import pairwise

from samehand.files import Document
from samehand.verifier.comparison import compare
from samehand.verifier.model import Model

_MOST_AUTHORS = 5  # PAN's limit


def paragraph_authors(paragraphs: Sequence[str], changes: Sequence[int], model: Model) -> list[int]:
    """From 1, in the order met. A segment goes to the earlier author whose ratio is highest, if above 1."""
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
