"""Where does the author change inside one document?"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from samehand.errors import SamehandError
from samehand.files import Collection, Document, TextSource, as_document
from samehand.files.notes import left_out_notes
from samehand.files.plays import Division, Play, as_play
from samehand.progress import Progress, silent
from samehand.tasks.attribution.attribute import attribute
from samehand.tasks.attribution.classifiers import Classifier
from samehand.tasks.attribution.result import Answer
from samehand.tasks.printing import percent
from samehand.tasks.segmentation.boundaries import Boundaries
from samehand.tasks.segmentation.change_points import LEAST_WORDS, ChangeDetector, allowed, find_changes
from samehand.tasks.segmentation.paragraphs import split_paragraphs
from samehand.tasks.segmentation.result import Segment, Segmentation, Window, opening_of
from samehand.tasks.segmentation.sections import same_hands
from samehand.tasks.segmentation.windows import check_window, named_windows, rolling_windows
from samehand.tasks.texts import evenly, main_language, path_name
from samehand.verifier.storage import ModelSource, load_model

_NOTABLE = 0.2  # the chance of a change that is mentioned, though too small to count
_ENOUGH_WORDS = 500  # a shorter text is never said to have no change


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

    cautions = list(_blind_spots(boundaries, detector is not None, bool(changes)))
    if not changes and not detector and chances.sum() > _NOTABLE:
        place = headings[chances.argmax()] if headings else f"paragraph {chances.argmax() + 1}"
        cautions.append(f"A change near {place} is possible ({percent(chances.sum())}).")
    conclusive = not cautions
    if not isinstance(text, Document):
        cautions += left_out_notes(name, [document.left_out])

    sections = [" ".join(paragraphs[a:b]) for a, b in spans]
    hands = {
        at: (before + 1, ratio) for at, (before, ratio) in same_hands(sections, chosen, progress).items()
    }
    answers: Sequence[Answer | None] = [None] * len(spans)
    rolling, check = [], None
    if known is not None:
        windows = (
            named_windows(paragraphs, headings, starts)
            if headings and not (window or step)
            else rolling_windows(" ".join(boundaries.paragraphs), window, step, closed)
        )
        texts = sections + [stretch.text for stretch in windows]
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
        for stretch, answer in zip(windows, found.answers[len(spans) :], strict=True):
            start, stop, _, heading = stretch
            probabilities = dict(sorted(answer.ranking))
            rolling.append(Window(start, stop, answer.author, probabilities, heading, answer.verdict))
    return Segmentation(
        document=name,
        changes=list(changes),
        segments=tuple(
            Segment(
                start,
                stop,
                starts[stop] - starts[start],
                opening_of(paragraphs[start]),
                changes.get(start),
                answer,
                *hands.get(at, (None, None)),
            )
            for at, ((start, stop), answer) in enumerate(zip(spans, answers, strict=True))
        ),
        paragraphs=tuple(paragraphs),
        starts=tuple(starts),
        chances=tuple(chances.tolist()),
        rolling=tuple(rolling),
        check=check,
        cautions=tuple(cautions),
        path=path_name(main_language(boundaries.languages)),
        model=chosen.name,
        unit=by or "paragraph",
        headings=headings,
        conclusive=conclusive,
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


def _blind_spots(boundaries: Boundaries, trained: bool, found: bool) -> Iterator[str]:
    """Why a change could have gone unseen."""
    size, words = len(boundaries.paragraphs), int(boundaries.starts[-1])
    if size == 1:
        yield "The text is one paragraph, and changes are looked for only between paragraphs."
    elif not (trained or found):
        places = allowed(boundaries, 0, size)
        tried = boundaries.windows(0, size, places[evenly(len(places), 5)])
        if words < _ENOUGH_WORDS:
            yield f"The text is too short to tell: a change is seldom seen in under {_ENOUGH_WORDS} words."
        elif not len(places):
            yield f"No break between paragraphs has {LEAST_WORDS} words on each side, as a change needs."
        elif np.median(boundaries.ratios(tried).trust) < 0.5:
            yield "The text is unlike the prose that the model knows, so a change would be missed."
    if len(set(boundaries.languages)) > 1:
        yield "Parts of the text are in different languages, and style cannot be compared across them."
