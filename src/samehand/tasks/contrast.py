"""Which words does one set of texts prefer, and which does it avoid, against another?"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from samehand.errors import SamehandError
from samehand.tasks.printing import Printed, counted
from samehand.tasks.texts import as_collection, reading_notes
from samehand.tasks.zeta import SHOWN, Marker, Zeta, markers, segment_size, segments
from samehand.text.ngrams import Unit, check_ngrams, lower_words, ngram_name, ngrams

_FEW_SEGMENTS = 5


@dataclass(frozen=True)
class Contrast(Printed):
    zeta: Zeta  # the strongest markers of each side
    markers: tuple[Marker, ...] = field(repr=False)  # every word, from the highest Zeta to the lowest
    segments: tuple[int, int]
    passed_over: tuple[int, int]  # words at the end of each side, too few for another segment
    features: str
    cautions: tuple[str, ...]

    @property
    def preferred(self) -> tuple[Marker, ...]:
        """By the first texts."""
        return self.zeta.preferred

    @property
    def avoided(self) -> tuple[Marker, ...]:
        return self.zeta.avoided

    @property
    def headline(self) -> str:
        first, second = (
            f"{name} ({counted(count, 'segment')}, {counted(rest, 'word')} left over)"
            for name, count, rest in zip(self.zeta.authors, self.segments, self.passed_over, strict=True)
        )
        size = counted(self.zeta.segment_words, "word")
        return f"Craig's Zeta of {self.features}, in segments of {size}: {first} against {second}."

    def table(self) -> dict[str, Sequence[Any]]:
        """The columns of `contrast -o`."""
        columns = {
            name: [round(getattr(marker, name), 6) for marker in self.markers]
            for name in ("zeta", "first", "second")
        }
        return {"word": [marker.word for marker in self.markers], **columns}

    def to_dict(self) -> dict[str, Any]:
        sides = {
            name: [asdict(marker) | {"zeta": marker.zeta} for marker in getattr(self, name)]
            for name in ("preferred", "avoided")
        }
        plain = {name: getattr(self, name) for name in ("segments", "passed_over", "features", "cautions")}
        return {"names": self.zeta.authors, "segment_words": self.zeta.segment_words, **plain, **sides}

    def lines(self) -> Iterator[str]:
        yield self.headline
        for name, shown in zip(self.zeta.authors, (self.preferred, self.avoided), strict=True):
            yield from ("", f"Preferred in {name}:" + " nothing." * (not shown))
            yield from ["  Zeta  First  Second"] * bool(shown)
            yield from (f"  {m.zeta:4.2f}  {m.first:5.0%}  {m.second:6.0%}  {m.word}" for m in shown)
        yield from (f"Caution: {caution}" for caution in self.cautions)


def contrast(
    texts: Any,
    other_texts: Any,
    *,
    segment_words: int | None = None,
    features: Unit = "words",
    ngram_size: int = 1,
    top: int = SHOWN,
) -> Contrast:
    """Craig's Zeta between two sets of texts, each given as for `cluster`.

    Segments have 2,000 words, or fewer if a side would have under ten. `top` markers of each side are shown.
    """
    check_ngrams(features, ngram_size)
    for what, value in ("segment size", segment_words), ("number of words to show", top):
        if value is not None and (not isinstance(value, int) or value < 1):
            raise SamehandError(f"The {what} is {value!r}.\nGive a whole number above 0.")
    sides = as_collection(texts, "first text"), as_collection(other_texts, "second text")
    words = [list(map(lower_words, side.texts)) for side in sides]
    totals = [sum(map(len, side)) for side in words]
    size = segment_words or segment_size(min(totals))
    for side, total in zip(sides, totals, strict=True):
        if total < size:
            raise SamehandError(
                f"{side.name}: only {counted(total, 'word')}, and a segment needs {size:,}.\n"
                "Give more text, or a smaller segment size."
            )
    found = markers(
        *((ngrams(part, features, ngram_size) for part in segments(side, size)) for side in words)
    )
    if not found:
        raise SamehandError(
            f"A segment of {counted(size, 'word')} holds no {ngram_name(features, ngram_size)}.\n"
            "Give a larger segment size."
        )

    cautions = [*reading_notes(texts, sides[0]), *reading_notes(other_texts, sides[1])]
    if shared := len(set(sides[0].texts) & set(sides[1].texts)):
        cautions.append(f"Both sides have the same {counted(shared, 'text')}, which weakens every contrast.")
    if min(totals) // size < _FEW_SEGMENTS:
        cautions.append(f"With under {_FEW_SEGMENTS} segments on a side, many words stand out by chance.")
    return Contrast(
        zeta=Zeta.of((sides[0].name, sides[1].name), found, size, top),
        markers=tuple(found),
        segments=(totals[0] // size, totals[1] // size),
        passed_over=(totals[0] % size, totals[1] % size),
        features=ngram_name(features, ngram_size),
        cautions=tuple(cautions),
    )
