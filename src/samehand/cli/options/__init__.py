"""Options that several commands share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from samehand.cli.terminal import note, notes
from samehand.files import Collection, Columns, read_collection, read_document
from samehand.files.folders import is_folder
from samehand.files.pan.verification import is_pan_folder

ModelOption = Annotated[
    Path | None,
    Option("--model", metavar="DIR", help='A model\'s folder, or "thorough" for the slower, better one.'),
]
ReferenceOption = Annotated[
    Path | None,
    Option(metavar="TEXTS", help="Texts of the same kind by other people, to weigh each case against."),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
IgnoreOption = Annotated[
    list[Path] | None,
    Option("--ignore", metavar="FILE", help="A set question or a template to leave out. May be repeated."),
]
KeepGoingOption = Annotated[
    bool, Option("--keep-going", help="Name bad rows and go on. They get a ratio of 1, and teach nothing.")
]
StyleOnlyOption = Annotated[
    bool, Option("--style-only", help="Learn no weight for shared names, rare words or copied runs.")
]
MetadataOption = Annotated[
    Path | None, Option("--metadata", metavar="TABLE", help="A table with the authors of a folder's files.")
]
SchedulerOption = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask scheduler's cluster.")
]
FolderOutput = Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")]


def templates(paths: Sequence[Path] | None) -> list[str]:
    return [read_document(path).text for path in paths or []]


def kept_clear(*inputs: Path | None) -> list[Path]:
    """The inputs that an output would spoil. PAN's folders are read by name, so they may take one."""
    return [path for path in inputs if path and not (is_folder(path) and is_pan_folder(path))]


def with_columns(*roles: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a `--ROLE-column` option for each role (all by default), gathered into its `columns`."""
    roles = roles or tuple(field.name for field in fields(Columns))

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def gathered(**arguments: Any) -> None:
            named = {role: arguments.pop(f"{role}_column") for role in roles}
            command(**arguments, columns=Columns(**named))

        signature = inspect.signature(command)
        kept = [parameter for parameter in signature.parameters.values() if parameter.name != "columns"]
        added = [
            inspect.Parameter(
                f"{role}_column",
                inspect.Parameter.KEYWORD_ONLY,
                default=Option(
                    None, metavar="NAME", help=f"The {role} column.", rich_help_panel="Other headers"
                ),
                annotation=str | None,
            )
            for role in roles
        ]
        gathered.__signature__ = signature.replace(parameters=kept + added)  # type: ignore[attr-defined]
        gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in kept + added}
        return gathered

    return decorate


def read_reference(source: Path) -> Collection:
    texts = read_collection(source)
    notes(texts.authors_notes())
    if not texts.authors:
        note(f"{texts.name}: not every text has an author, so each is taken for another person's.")
    return texts
