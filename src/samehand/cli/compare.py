from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli.options import IgnoreOption, JsonOption, ModelOption
from samehand.cli.terminal import print_json


def compare(
    questioned: Annotated[Path, Argument(help="The text in question.")],
    known: Annotated[list[Path], Argument(help="Texts by one known author, or folders of them.")],
    prior: Annotated[
        float | None,
        Option(metavar="P", help="The chance of one author before the texts are read.", show_default="0.5"),
    ] = None,
    model: ModelOption = None,
    ignore: IgnoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Did the author of the KNOWN texts write the QUESTIONED one?"""
    from samehand.verifier import comparison

    result = comparison.compare(questioned, known, prior=prior, model=model, ignore=ignore or ())
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)
