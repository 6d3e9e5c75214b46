"""The `samehand` command. Each command parses its arguments, calls the library and prints.

Commands import the library inside their bodies, so that each loads only what it runs.
"""

import io
import signal
import sys
import warnings
from typing import Annotated

import typer

from samehand.cli import (
    attribute,
    build,
    cluster,
    compare,
    contrast,
    embed,
    evaluate,
    index,
    predict,
    recipes,
    report,
    screen,
    search,
    segment,
    serve,
    train,
)
from samehand.errors import SamehandError
from samehand.files import printable
from samehand.version import __version__

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    compare.compare,
    predict.predict,
    train.train,
    evaluate.evaluate,
    report.report,
    screen.screen,
    attribute.attribute,
    cluster.cluster,
    segment.segment,
    contrast.contrast,
    index.index,
    search.search,
    embed.embed,
    serve.serve,
    recipes.recipes,
    build.build,
):
    app.command()(command)


def _version(asked: bool) -> None:
    if asked:
        print(f"samehand {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Did one person write both of these texts?"""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe cannot hold every letter
    # Leave as on Ctrl-C, so that temporary files are deleted.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {printable(str(message))}\n"
    try:
        app(prog_name="samehand")
    except SamehandError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(1)
