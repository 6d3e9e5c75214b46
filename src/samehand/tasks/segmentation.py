"""Where does the author change inside one document?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

from samehand.errors import SamehandError
from samehand.files import Collection, TextSource, as_document
from samehand.progress import Progress, silent
from samehand.tasks.attribution_result import NOBODY, Answer, Check
from samehand.tasks.boundaries import Boundaries
from samehand.tasks.changes import LEAST_WORDS, ChangeDetector, find_changes
from samehand.tasks.languages import languages_of, main_language, path_name
from samehand.tasks.paragraphs import split_paragraphs
from samehand.tasks.printing import Printed, counted, percent
from samehand.tasks.texts import pieces
from samehand.verifier.storage import ModelSource, load_model

_STEPS = 4  # a rolling window moves on by this part of itself
_WINDOWS = 400, 2000  # its least and most words
_NAMING = 1000  # its least if a stranger may have written it: a shorter one seldom earns a name
_NOTABLE = 0.2  # the chance of a change that is mentioned, though too small to count


@dataclass(frozen=True)
class Segment:
    """The paragraphs from `start` up to `stop`, which have one author."""

    start: int
    stop: int
    words: int
    opening: str
    probability: float | None  # that the author changes at `start`; None for the first segment
    attribution: Answer | None  # if there were known texts


@dataclass(frozen=True)
class Window:
    """One step of a rolling attribution. It runs from about word `start` to word `stop`."""

    start: int
    stop: int
    author: str | None
    probabilities: dict[str, float]  # what is left of 1 is that of "none of these"


@dataclass(frozen=True)
class Segmentation(Printed):
    document: str
    changes: list[int]  # each paragraph where a new author starts, counted from 0
    segments: tuple[Segment, ...]
    paragraphs: tuple[str, ...] = field(repr=False)
    starts: tuple[int, ...] = field(repr=False)  # the words before each paragraph, and then all of them
    chances: tuple[float, ...] = field(repr=False)  # of a change at the start of each paragraph
    rolling: tuple[Window, ...] = field(repr=False)
    check: Check | None
    cautions: tuple[str, ...]
    path: str
    model: str

    @property
    def headline(self) -> str:
        found = counted(len(self.changes), "change") if self.changes else "No change"
        return f"{found} of author found in {counted(len(self.paragraphs), 'paragraph')}."

    @property
    def runs(self) -> list[tuple[int, int, str]]:
        """The rolling attribution as stretches of words that each go to one author."""
        middles = [(window.start + window.stop) // 2 for window in self.rolling]
        edges = [0, *((a + b) // 2 for a, b in pairwise(middles)), self.starts[-1]]
        runs: list[tuple[int, int, str]] = []
        for window, start, stop in zip(self.rolling, edges, edges[1:], strict=False):
            nearest = max(window.probabilities, key=window.probabilities.__getitem__)
            name = window.author or f"{NOBODY} (nearest: {nearest})"
            runs.append((runs.pop()[0] if runs and runs[-1][2] == name else start, stop, name))
        return runs

    def table(self) -> dict[str, Sequence[Any]]:
        """The columns of `segment -o`: one row a paragraph."""
        return {
            "paragraph": range(len(self.paragraphs)),
            "segment": [n for n, part in enumerate(self.segments, 1) for _ in range(part.start, part.stop)],
            "change_probability": [round(chance, 6) for chance in self.chances],
            "opening": [_opening(paragraph) for paragraph in self.paragraphs],
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"paragraphs": len(self.paragraphs)}

    def lines(self) -> Iterator[str]:
        yield f"{self.document}: {self.headline} Path: {self.path}."
        for part in self.segments:
            chance = "" if part.probability is None else f", change {percent(part.probability)}"
            author = f" Author: {part.attribution.headline}." if part.attribution else ""
            size = counted(part.words, "word")
            yield f'  Paragraphs {part.start + 1} to {part.stop} ({size}{chance}): "{part.opening}"{author}'
        if self.rolling:
            yield "Rolling attribution"
            yield from (f"  Words {start:,} to {stop:,}: {name}" for start, stop, name in self.runs)
            yield str(self.check)
        yield from (f"Caution: {caution}" for caution in self.cautions)


def segment(
    text: TextSource | Sequence[str],
    known: Any = None,
    *,
    closed: bool = False,
    detector: ChangeDetector | None = None,
    model: ModelSource = None,
    progress: Progress = silent,
) -> Segmentation:
    """Find where the author changes. `text` is a string, a `Path`, or a list of paragraphs.

    With `known` texts, as for `attribute`, each segment is attributed, and so is a window that rolls along
    the text. A `detector` that was fitted to labelled documents decides in place of the shipped rule.
    """
    name, paragraphs = _paragraphs(text)
    if closed and known is None:
        raise SamehandError(
            "There are no candidates for --closed to choose among.\nAdd --known, or leave it out."
        )
    chosen = load_model(model)
    boundaries = Boundaries(paragraphs, chosen, progress)
    changes, chances = detector.find_changes(boundaries) if detector else find_changes(boundaries)
    spans, starts = list(pairwise([0, *changes, len(paragraphs)])), boundaries.starts.tolist()
    whole = " ".join(boundaries.paragraphs)
    codes = languages_of(pieces(whole, 300), chosen.extractor)

    cautions = list(_cautions(starts, codes, detector is not None))
    if not changes and not detector and chances.sum() > _NOTABLE:
        cautions.append(
            f"A change near paragraph {chances.argmax() + 1} is possible ({percent(chances.sum())})."
        )

    answers: Sequence[Answer | None] = [None] * len(spans)
    rolling, check = [], None
    if known is not None:
        from samehand.tasks.attribution import attribute

        least = _WINDOWS[0] if closed else _NAMING
        steps = pieces(whole, min(max(starts[-1] // 10, least), _WINDOWS[1]) // _STEPS)
        firsts = range(max(len(steps) - _STEPS, 0) + 1)
        texts = [" ".join(paragraphs[a:b]) for a, b in spans] + [
            "".join(steps[at : at + _STEPS]) for at in firsts
        ]
        found = attribute(
            Collection(name, texts, [name] * len(texts)),
            known,
            closed=closed,
            model=chosen,
            progress=progress,
        )
        answers, check = found.answers[: len(spans)], found.check
        for at, answer in zip(firsts, found.answers[len(spans) :], strict=True):
            start, stop = (starts[-1] * min(edge, len(steps)) // len(steps) for edge in (at, at + _STEPS))
            rolling.append(Window(start, stop, answer.author, dict(sorted(answer.ranking))))
    return Segmentation(
        document=name,
        changes=list(changes),
        segments=tuple(
            Segment(
                start,
                stop,
                starts[stop] - starts[start],
                _opening(paragraphs[start]),
                changes.get(start),
                answer,
            )
            for (start, stop), answer in zip(spans, answers, strict=True)
        ),
        paragraphs=tuple(paragraphs),
        starts=tuple(starts),
        chances=tuple(chances.tolist()),
        rolling=tuple(rolling),
        check=check,
        cautions=tuple(cautions),
        path=path_name(main_language(codes)),
        model=chosen.name,
    )


def _paragraphs(text: TextSource | Sequence[str]) -> tuple[str, list[str]]:
    if isinstance(text, list | tuple):
        if not all(isinstance(part, str) for part in text) or not "".join(text).strip():
            raise SamehandError("The paragraphs are empty, or are not all strings.\nPass a list of strings.")
        return "The text", list(text)
    document = as_document(text, "The text")  # type: ignore[arg-type]
    # A string's paragraphs are counted as its caller counts them, with none left out.
    return document.name, split_paragraphs(text if isinstance(text, str) else document.text)


def _opening(paragraph: str) -> str:
    start = " ".join(paragraph[:200].split())
    return start if len(start) <= 50 else start[:50].rsplit(" ", 1)[0] + "..."


def _cautions(starts: Sequence[int], codes: Sequence[str], trained: bool) -> Iterator[str]:
    if len(starts) == 2:
        yield "The text is one paragraph, and changes are looked for only between paragraphs."
    elif starts[-1] < 2 * LEAST_WORDS and not trained:
        yield f"The text is too short to tell: a change takes {LEAST_WORDS} words on each side."
    if len(set(codes)) > 1:
        yield "Parts of the text are in different languages, and style cannot be compared across them."
