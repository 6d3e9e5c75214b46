"""The options and outputs that attribute, cluster and segment share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from samehand.cli.terminal import notes, print_json
from samehand.errors import SamehandError
from samehand.files import Collection, Columns, check_output, check_table_output, read_collection
from samehand.files.inputs import display_name, is_standard_stream
from samehand.files.notes import left_out_notes

if TYPE_CHECKING:
    from samehand.recipes.delta import WordFrequencies

Result = TypeVar("Result", bound=Any)

_DELTA = "With --recipe delta"

TableOutput = Annotated[
    Path | None, Option("-o", "--output", metavar="OUT", help='A table to write, or "-".')
]
HtmlOption = Annotated[
    Path | None, Option("--html", metavar="FILE", help="Also write a page, with pictures.")
]
PictureOption = Annotated[
    Path | None, Option("--picture", metavar="FILE", help="Also write the picture: .svg or .png.")
]
ClosedOption = Annotated[
    bool, Option("--closed", help='One of the candidates wrote it: rule out "none of these".')
]
WordsOption = Annotated[
    int | None,
    Option(
        "--mfw",
        metavar="N",
        help="How many of the most frequent words.",
        show_default="100",
        rich_help_panel=_DELTA,
    ),
]
CullingOption = Annotated[
    float | None,
    Option(
        "--culling",
        metavar="PERCENT",
        help="Keep words that this share of the texts have.",
        rich_help_panel=_DELTA,
    ),
]
SampleOption = Annotated[
    int | None,
    Option(
        "--sample-size",
        metavar="WORDS",
        help="Cut each text into samples of this length.",
        rich_help_panel=_DELTA,
    ),
]
DistanceOption = Annotated[
    str | None,
    Option(
        "--distance",
        metavar="NAME",
        help="burrows or cosine.",
        show_default="burrows",
        rich_help_panel=_DELTA,
    ),
]
FrequenciesOption = Annotated[
    Path | None,
    Option(
        "--frequencies", metavar="OUT", help="Write the table of word frequencies.", rich_help_panel=_DELTA
    ),
]


@dataclass(frozen=True)
class DeltaSettings:
    """stylo's settings, with its defaults."""

    words: int
    culling: float
    distance: Any
    sample_size: int | None

    @classmethod
    def of(
        cls,
        recipe: str | None,
        words: int | None,
        culling: float | None,
        distance: str | None,
        sample_size: int | None,
        frequencies: Path | None,
    ) -> "DeltaSettings":
        if recipe != "delta" and {words, culling, distance, sample_size, frequencies} != {None}:
            raise SamehandError(
                "--mfw, --culling, --distance, --sample-size and --frequencies are settings of Delta.\n"
                "Add --recipe delta, or leave them out."
            )
        return cls(100 if words is None else words, culling or 0.0, distance or "burrows", sample_size)

    def sampled(self, texts: Collection) -> Collection:
        from samehand.tasks.texts import in_samples

        return texts if self.sample_size is None else in_samples(texts, self.sample_size)

    def __str__(self) -> str:
        samples = f", samples of {self.sample_size:,} words" if self.sample_size else ""
        return (
            f"Delta ({self.distance}, {self.words:,} most frequent words, culling {self.culling:g}%{samples})"
        )


def frequency_table(counter: "WordFrequencies", *collections: Collection) -> Mapping[str, Sequence[Any]]:
    """As stylo writes it: one row a word, one column a text, in percent."""
    from samehand.tasks.texts import distinct

    names = distinct(["(word)", *(name for own in collections for name in own.documents)])
    table = counter.frequencies([text for own in collections for text in own.texts])
    return dict(zip(names, [counter.words_, *table.tolist()], strict=True))


def check_outputs(
    inputs: Sequence[Path],
    *,
    as_json: bool,
    tables: Sequence[Path | None] = (),
    pictures: Sequence[Path | None] = (),
    others: Sequence[Path | None] = (),
) -> bool:
    """Refuse before the work what could not be written after it. Says whether any is standard output."""
    paths = [path for path in (*tables, *pictures, *others) if path]
    printed = [path for path in paths if is_standard_stream(path)]
    if len({path.resolve() for path in paths}) < len(paths) or (printed and as_json):
        raise SamehandError("Two outputs go to one place.\nName a file for each. Nothing was written.")
    for path in paths:
        (check_table_output if path in tables else check_output)(path, inputs)
        if path in pictures and path.suffix.lower() not in (".svg", ".png"):
            raise SamehandError(
                f"{display_name(path)}: this is not a picture's name.\nEnd it with .svg or .png. "
                "Nothing was written."
            )
    return bool(printed)


def read_known(source: Path, columns: Columns, metadata: Path | None) -> Collection:
    known = read_collection(source, columns=columns, authors=True, metadata=metadata)
    notes((*known.authors_notes(), *known.notes))
    return known


def with_left_out(result: Result, inputs: Sequence[Collection], *, in_words: bool) -> Result:
    """Add what was left out to a result's cautions. Unless it is shown `in_words`, say it too."""
    said = [note for texts in inputs for note in left_out_notes(texts.name, texts.left_out)]
    notes([] if in_words else said)
    return replace(result, cautions=(*result.cautions, *said))


def show(result: Any, *, as_json: bool, printed: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    elif not printed:
        print(result)
