"""The options of `--recipe delta`, which attribute, cluster and segment share."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from samehand.errors import SamehandError

_PANEL = "With --recipe delta"
# Each one's type, placeholder, default as shown, and help.
_COUNTING = {
    "mfw": (str, "N", "100", "How many of the most frequent words or n-grams."),
    "culling": (float, "PERCENT", "0", "Keep words that this share of the texts have."),
    "distance": (str, "NAME", "burrows", "burrows, eder, cosine or minmax."),
    "features": (str, "NAME", "words", "words or characters."),
    "ngram_size": (int, "N", "1", "Count runs of so many words or characters."),
}
_SAMPLING = {"sample_size": (int, "WORDS", "", "Cut each text into samples of this length.")}
_TREES = {
    "mfw": (
        str,
        "N",
        "100",
        "How many of the most frequent words. A range, 100-1000, gives a consensus tree.",
    ),
    "mfw_step": (int, "N", "100", "The step through that range."),
    "consensus": (float, "SHARE", "0.5", "Keep the branches that this share of the trees have."),
    "linkage": (str, "NAME", "ward.D", "ward.D, ward.D2, average, complete or single."),
}


def _output(flag: str, metavar: str, description: str) -> Any:
    return Option(flag, metavar=metavar, help=description, rich_help_panel=_PANEL)


FrequenciesOption = Annotated[Path | None, _output("--frequencies", "OUT", "Write the table of frequencies.")]
ComponentsOption = Annotated[
    Path | None, _output("--pca", "FILE", "Draw the principal components, with loadings: .svg or .png.")
]
LoadingsOption = Annotated[Path | None, _output("--loadings", "OUT", "Write the table of their loadings.")]


def with_delta(*, samples: bool = True, trees: bool = False) -> Callable[[Callable[..., None]], Any]:
    """Give a command Delta's options, gathered into its `delta`, which is None for any other `recipe`."""
    table = _COUNTING | (_SAMPLING if samples else {}) | (_TREES if trees else {})

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def gathered(**arguments: Any) -> None:
            given = {name: value for name in table if (value := arguments.pop(name)) is not None}
            if arguments["recipe"] == "delta":
                return command(**arguments, delta=_settings(given))
            if stray := [
                *given,
                *(name for name in ("frequencies", "pca", "loadings") if arguments.get(name)),
            ]:
                flags = ", ".join(f"--{name.replace('_', '-')}" for name in stray)
                raise SamehandError(
                    f"These are settings of Delta: {flags}.\nAdd --recipe delta, or leave them out."
                )
            return command(**arguments, delta=None)

        # The type of `delta` is imported for type checkers only, to keep the start-up quick.
        signature = inspect.signature(command, annotation_format=Format.FORWARDREF)
        kept = [parameter for parameter in signature.parameters.values() if parameter.name != "delta"]
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=Option(
                    None, metavar=metavar, help=text, show_default=shown or False, rich_help_panel=_PANEL
                ),
                annotation=kind | None,
            )
            for name, (kind, metavar, shown, text) in table.items()
        ]
        gathered.__signature__ = signature.replace(parameters=kept + added)  # type: ignore[attr-defined]
        gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in kept + added}
        return gathered

    return decorate


def _settings(given: dict[str, Any]) -> Any:
    from samehand.stylometry.settings import DeltaSettings, parse_mfw

    counts = parse_mfw(given.pop("mfw", "100"), given.pop("mfw_step", None))
    if "consensus" in given and len(counts) == 1:
        raise SamehandError("--consensus needs several trees.\nGive a range, such as --mfw 100-1000.")
    return DeltaSettings(counts if len(counts) > 1 else counts[0], **given)
