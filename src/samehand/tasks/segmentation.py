"""Where does the author change inside one document?"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from samehand.errors import SamehandError
from samehand.files import Collection, Document, TextSource, as_document
from samehand.files.notes import left_out_notes
from samehand.files.plays import Division, Play, as_play
from samehand.progress import Progress, silent
from samehand.tasks.attribution_result import NOBODY, Answer, Check
from samehand.tasks.boundaries import Boundaries
from samehand.tasks.changes import LEAST_WORDS, ChangeDetector, find_changes
from samehand.tasks.languages import languages_of, main_language, path_name
from samehand.tasks.paragraphs import split_paragraphs
from samehand.tasks.printing import Printed, counted, percent
from samehand.tasks.texts import pieces
from samehand.tasks.windows import check_window, named_windows, rolling_windows
from samehand.verifier.storage import ModelSource, load_model

if TYPE_CHECKING:
    from samehand.tasks.classifiers import Classifier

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
    """One step of a rolling attribution. It runs from word `start` to word `stop`."""

    start: int
    stop: int
    author: str | None
    probabilities: dict[str, float]  # what is left of 1 is that of "none of these"
    heading: str = ""  # if it is an act or a scene

    @property
    def likeliest(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def outcome(self) -> str:
        return self.author or f"{NOBODY} (nearest: {self.likeliest})"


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

    @property
    def headline(self) -> str:
        found = counted(len(self.changes), "change") if self.changes else "No change"
        return f"{found} of author found in {counted(len(self.paragraphs), self.unit)}."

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
            "opening": [_opening(paragraph) for paragraph in self.paragraphs],
        }

    def rolling_table(self) -> dict[str, Sequence[Any]]:
        """The columns of `segment --rolling`: one row a window, with each candidate's probability."""
        own = ("heading",) * any(window.heading for window in self.rolling)
        columns = {
            name: [getattr(window, name) for window in self.rolling]
            for name in (*own, "start", "stop", "author", "likeliest")
        }
        names = self.rolling[0].probabilities if self.rolling else {}
        return {
            **columns,
            **{f"p({name})": [round(w.probabilities[name], 6) for w in self.rolling] for name in names},
        }

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"paragraphs": len(self.paragraphs)}

    def lines(self) -> Iterator[str]:
        yield f"{self.document}: {self.headline} Path: {self.path}."
        for part in self.segments:
            chance = "" if part.probability is None else f", change {percent(part.probability)}"
            author = f" Author: {part.attribution.headline}." if part.attribution else ""
            size = counted(part.words, "word")
            yield f'  {self.span(part)} ({size}{chance}): "{part.opening}"{author}'
        if self.rolling and self.rolling[0].heading:
            yield f"Attribution of each {self.unit}"
            yield from (
                f"  {w.heading} ({counted(w.stop - w.start, 'word')}): {w.outcome}" for w in self.rolling
            )
            yield str(self.check)
        elif self.rolling:
            yield "Rolling attribution"
            yield from (f"  Words {start:,} to {stop:,}: {name}" for start, stop, name in self.runs)
            yield str(self.check)
        yield from (f"Caution: {caution}" for caution in self.cautions)


def segment(
    text: TextSource | Sequence[str],
    known: Any = None,
    *,
    closed: bool = False,
    by: Division | None = None,
    window: int | None = None,
    step: int | None = None,
    classifier: Classifier | None = None,
    detector: ChangeDetector | None = None,
    model: ModelSource = None,
    progress: Progress = silent,
) -> Segmentation:
    """Find where the author changes. `text` is a string, a `Path`, or a list of paragraphs.

    With `known` texts, as for `attribute`, each segment is attributed, and so is a window that rolls along
    the text. A `detector` that was fitted to labelled documents decides in place of the shipped rule.

    The `window` and its `step` are in words, and a `classifier` is as for `attribute`. `by` "act" or "scene"
    divides a play there and not at paragraphs; unless a window is given, each of these is attributed.
    """
    document, paragraphs = _paragraphs(text, by)
    name, headings = document.name, document.headings if by and isinstance(document, Play) else ()
    check_window(window, step)
    if known is None and (window or step or classifier):
        raise SamehandError(
            "A rolling attribution needs candidates.\nAdd --known, or leave its settings out."
        )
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
        place = headings[chances.argmax()] if headings else f"paragraph {chances.argmax() + 1}"
        cautions.append(f"A change near {place} is possible ({percent(chances.sum())}).")
    if not isinstance(text, Document):
        cautions += left_out_notes(name, [document.left_out])

    answers: Sequence[Answer | None] = [None] * len(spans)
    rolling, check = [], None
    if known is not None:
        from samehand.tasks.attribution import attribute

        windows = (
            named_windows(paragraphs, headings, starts)
            if headings and not (window or step)
            else rolling_windows(whole, window, step, closed)
        )
        texts = [" ".join(paragraphs[a:b]) for a, b in spans] + [own.text for own in windows]
        found = attribute(
            Collection(name, texts, [name] * len(texts)),
            known,
            closed=closed,
            model=chosen,
            classifier=classifier,
            progress=progress,
        )
        answers, check = found.answers[: len(spans)], found.check
        cautions += found.cautions
        for own, answer in zip(windows, found.answers[len(spans) :], strict=True):
            rolling.append(
                Window(own.start, own.stop, answer.author, dict(sorted(answer.ranking)), own.heading)
            )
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
        unit=by or "paragraph",
        headings=headings,
    )


def _paragraphs(text: TextSource | Sequence[str], by: Division | None) -> tuple[Document, list[str]]:
    if isinstance(text, list | tuple):
        if by:
            raise SamehandError("A list is divided already.\nPass the play as one text, or leave `by` out.")
        if not all(isinstance(part, str) for part in text) or not "".join(text).strip():
            raise SamehandError("The paragraphs are empty, or are not all strings.\nPass a list of strings.")
        return Document("The text", ""), list(text)
    if by:
        play = as_play(text, by)  # type: ignore[arg-type]
        return play, list(play.parts)
    document = as_document(text, "The text")  # type: ignore[arg-type]
    if isinstance(text, str):  # its paragraphs are counted as its caller counts them, with none left out
        document = Document(document.name, text)
    return document, split_paragraphs(document.text)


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
