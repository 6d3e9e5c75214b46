"""Mark the places in a pair's texts that moved its ratio, and those that are not style."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Doubles
from samehand.features.batch import TokenizedBatch
from samehand.files import Document
from samehand.text import Tokens, normalise, tokenise

MarkKind = Literal["same", "different", "topic", "copied", "ignored", "repeated"]

_SPAN = 3  # tokens at most, before neighbouring marks are joined
_TOKENS_A_MARK = 40  # each way; more marks than this hide the text
_MOST_MARKS = 40
_WEAKEST = 0.002  # in log10
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Mark:
    """The characters of a text from `start` to `end`.

    For `same` and `different`, `log10_lr` is about what the comparison's would lose if they were removed.
    """

    start: int
    end: int
    kind: MarkKind
    log10_lr: float = 0.0


@dataclass(frozen=True)
class MarkedText:
    name: str
    side: Literal["questioned", "known"]
    text: str  # as it was compared, with plain quote marks and no page marks; one paragraph a line
    marks: tuple[Mark, ...]  # in order, and never overlapping

    def strongest(self, kind: MarkKind) -> list[tuple[str, float]]:
        """The marked words of one kind, each with its `log10_lr`, strongest first."""
        marks = sorted((mark for mark in self.marks if mark.kind == kind), key=lambda m: -abs(m.log10_lr))
        return [(self.text[mark.start : mark.end], mark.log10_lr) for mark in marks]


def mark_texts(
    documents: Sequence[Document],
    batch: TokenizedBatch,
    effects: Doubles,
    shared: Sequence[str],
    *,
    chosen: bool,
) -> tuple[MarkedText, ...]:
    """`documents` are the questioned text and then the known ones; `effects` are their tokens', in log10.

    `shared` are the words to mark as topic. If the effects are already `chosen`, all of them are marked.
    """
    tokens = batch.tokens
    apart: dict[MarkKind, NDArray[np.bool_]] = {
        "topic": np.isin(tokens.hashes, tokenise(shared).hashes) & (batch.rarities > 0),
        "copied": batch.copied,
        "ignored": batch.ignored,
        "repeated": batch.repeated,
    }
    effects = effects * ~np.any(list(apart.values()), axis=0)
    # A batch sorts one author's texts.
    order = [0, *sorted(range(1, len(documents)), key=lambda at: normalise(documents[at].text))]
    texts = {}
    for number, at in enumerate(order):
        span = slice(*tokens.bounds[number : number + 2])
        kinds: dict[MarkKind, NDArray[np.bool_]] = {kind: marked[span] for kind, marked in apart.items()}
        kinds["same"], kinds["different"] = (
            signed > 0 if chosen else _strongest(signed) for signed in (effects[span], -effects[span])
        )
        text = tokens.spelling(span.start, span.stop - 1) if span.stop > span.start else ""
        texts[at] = MarkedText(
            documents[at].name,
            "known" if at else "questioned",
            _with_paragraphs(text, documents[at].text),
            tuple(sorted(_marks(kinds, tokens, span, effects[span]), key=lambda mark: mark.start)),
        )
    return tuple(texts[at] for at in range(len(documents)))


def _strongest(effects: Doubles) -> NDArray[np.bool_]:
    """The tokens of the short runs that add most. Every token of such a run adds something."""
    sums, rising = np.zeros(len(effects)), np.ones(len(effects), bool)
    lengths = np.zeros(len(effects), np.intp)
    padded = np.pad(effects, (0, _SPAN))
    for step in range(_SPAN):
        rising &= padded[step : step + len(effects)] > 0
        sums += padded[step : step + len(effects)] * rising
        lengths += rising
    chosen = np.zeros(len(effects), bool)
    wanted = min(len(effects) // _TOKENS_A_MARK + 1, _MOST_MARKS)
    for start in np.argsort(-sums, kind="stable"):
        if not wanted or sums[start] < _WEAKEST:
            break
        run = chosen[start : start + lengths[start]]
        if not run.any():
            run[:] = True
            wanted -= 1
    return chosen


def _marks(
    kinds: dict[MarkKind, NDArray[np.bool_]], tokens: Tokens, span: slice, effects: Doubles
) -> Iterator[Mark]:
    starts, ends = (places[span] - tokens.starts[span][:1] for places in (tokens.starts, tokens.ends))
    for kind, marked in kinds.items():
        for first, stop in np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2):
            yield Mark(int(starts[first]), int(ends[stop - 1]), kind, float(effects[first:stop].sum()))


def _with_paragraphs(text: str, original: str) -> str:
    """Normalising puts a text on one line. Turn the space before each paragraph back into a line break."""
    paragraphs = _BLANK_LINE.split(original) if _BLANK_LINE.search(original.strip()) else original.split("\n")
    parts, start, end = [], 0, 0
    for paragraph in filter(None, map(normalise, paragraphs)):
        # Not found only where normalising joined two paragraphs, as it does dashes.
        found = text.find(paragraph, max(end - 1, 0), end + len(paragraph) + 1000)
        end = found + len(paragraph) if found >= 0 else end + len(paragraph)
        if found > start and text[found - 1] == " ":
            parts.append(text[start : found - 1])
            start = found
    return "\n".join([*parts, text[start:]])
