"""The answer to a segmentation, as data and in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import groupby, pairwise
from typing import Any, Literal

from samehand.tasks.attribution.result import CANNOT_TELL, NOBODY, Answer, AttributionVerdict, Check
from samehand.tasks.printing import Printed, counted, percent

_NAMED = 6  # authors in the headline


@dataclass(frozen=True)
class Segment:
    """The paragraphs from `start` up to `stop`, which have one author."""

    start: int
    stop: int
    words: int
    opening: str
    probability: float | None  # that the author changes at `start`; None for the first segment
    attribution: Answer | None  # if there were known texts
    same_as: int | None = None  # an earlier segment, counted from 1, that has the same hand
    same_log10_lr: float | None = None

    @property
    def likeness(self) -> str:
        if self.same_as is None:
            return ""
        return f"It has the hand of section {self.same_as} (log10 {self.same_log10_lr:+.2f})."


@dataclass(frozen=True)
class Window:
    """One step of a rolling attribution. It runs from word `start` to word `stop`."""

    start: int
    stop: int
    author: str | None
    probabilities: dict[str, float]  # what is left of 1 is that of "none of these"
    heading: str = ""  # if it is an act or a scene
    verdict: AttributionVerdict = "inconclusive"

    @property
    def likeliest(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def outcome(self) -> str:
        return (
            self.author or f"{NOBODY if self.verdict == 'none' else CANNOT_TELL} (nearest: {self.likeliest})"
        )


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
    unit: str = "paragraph"  # or "act" or "scene", which `paragraphs` then holds
    headings: tuple[str, ...] = field(default=(), repr=False)  # of each act or scene
    conclusive: bool = True  # false if a change could have gone unseen, or one is possible

    @property
    def named(self) -> list[str]:
        """The candidates whom the rolling attribution names, in the text's order."""
        return [name for name, _ in groupby(window.author for window in self.rolling if window.author)]

    @property
    def verdict(self) -> Literal["changes", "whole", "inconclusive"]:
        if self.changes:
            return "changes"
        return "whole" if self.conclusive and len(self.named) < 2 else "inconclusive"

    @property
    def headline(self) -> str:
        parts, named = counted(len(self.paragraphs), self.unit), self.named
        found = {
            "changes": f"{counted(len(self.changes), 'change')} of author found in {parts}.",
            "whole": f"No change of author found in {parts}.",
            "inconclusive": f"Cannot tell whether the author changes in {parts}.",
        }[self.verdict]
        if len(named) < 2:
            return found
        order = ", then ".join(named[:_NAMED]) + ", and so on" * (len(named) > _NAMED)
        pointed = f"The known texts point to {order}."
        return f"{found} {pointed}" if self.changes else f"{pointed} The text alone shows no clear change."

    def span(self, part: Segment) -> str:
        if self.headings:
            return " to ".join(dict.fromkeys([self.headings[part.start], self.headings[part.stop - 1]]))
        return f"Paragraphs {part.start + 1} to {part.stop}"

    @property
    def runs(self) -> list[tuple[int, int, str]]:
        """The rolling attribution as stretches of words that each go to one author."""
        middles = [(window.start + window.stop) // 2 for window in self.rolling]
        edges = [0, *((a + b) // 2 for a, b in pairwise(middles)), self.starts[-1]]
        runs: list[tuple[int, int, str]] = []
        for window, start, stop in zip(self.rolling, edges, edges[1:], strict=False):
            name = window.outcome
            runs.append((runs.pop()[0] if runs and runs[-1][2] == name else start, stop, name))
        return runs

    def table(self) -> dict[str, Sequence[Any]]:
        """The columns of `segment -o`: one row a paragraph."""
        return {
            self.unit: self.headings or range(len(self.paragraphs)),
            "segment": [n for n, part in enumerate(self.segments, 1) for _ in range(part.start, part.stop)],
            "change_probability": [round(chance, 6) for chance in self.chances],
            "opening": [opening_of(paragraph) for paragraph in self.paragraphs],
        }

    def rolling_table(self) -> dict[str, Sequence[Any]]:
        """The columns of `segment --rolling`: one row a window, with each candidate's probability."""
        heading = ("heading",) * any(window.heading for window in self.rolling)
        columns = {
            name: [getattr(window, name) for window in self.rolling]
            for name in (*heading, "start", "stop", "author", "likeliest")
        }
        names = self.rolling[0].probabilities if self.rolling else {}
        return {
            **columns,
            **{f"p({name})": [round(w.probabilities[name], 6) for w in self.rolling] for name in names},
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"paragraphs": len(self.paragraphs), "verdict": self.verdict}

    def lines(self) -> Iterator[str]:
        yield f"{self.document}: {self.headline} Path: {self.path}."
        for number, part in enumerate(self.segments, 1):
            chance = "" if part.probability is None else f", change {percent(part.probability)}"
            author = f" Author: {part.attribution.headline}." if part.attribution else ""
            size = counted(part.words, "word")
            place = f"{number}. " * bool(self.changes) + self.span(part)
            yield f'  {place} ({size}{chance}): "{part.opening}"{author} {part.likeness}'.rstrip()
        if self.rolling and self.rolling[0].heading:
            yield f"Attribution of each {self.unit}"
            yield from (
                f"  {w.heading} ({counted(w.stop - w.start, 'word')}): {w.outcome}" for w in self.rolling
            )
            yield str(self.check)
        elif len(self.rolling) > 1:  # a single window is the whole text, across any change
            yield "Rolling attribution"
            yield from (f"  Words {start:,} to {stop:,}: {name}" for start, stop, name in self.runs)
            yield str(self.check)
        yield from (f"Caution: {caution}" for caution in self.cautions)


def opening_of(paragraph: str) -> str:
    start = " ".join(paragraph[:200].split())
    return start if len(start) <= 50 else start[:50].rsplit(" ", 1)[0] + "..."
