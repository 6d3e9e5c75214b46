from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli.options import IgnoreOption, JsonOption, ModelOption, ReferenceOption, read_reference
from samehand.cli.terminal import print_json
from samehand.errors import SamehandError
from samehand.files.inputs import is_standard_stream


def compare(
    questioned: Annotated[Path, Argument(help="The text in question.")],
    known: Annotated[list[Path], Argument(help="Texts by one known author, or folders or zips of them.")],
    prior: Annotated[
        float | None,
        Option(metavar="P", help="The chance of one author before the texts are read.", show_default="0.5"),
    ] = None,
    reference: ReferenceOption = None,
    model: ModelOption = None,
    ignore: IgnoreOption = None,
    as_json: JsonOption = False,
    explain: Annotated[
        bool, Option("--explain", help="Add the marks, habits and error rates to --json.")
    ] = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also write a case report, as one page.")
    ] = None,
) -> None:
    """Did the author of the KNOWN texts write the QUESTIONED one?"""
    from samehand.comparison import compare as comparison

    if html and is_standard_stream(html):
        raise SamehandError("The answer goes to standard output, so --html cannot.\nName a file for it.")
    others = read_reference(reference) if reference else None
    result = comparison.compare(
        questioned, known, prior=prior, model=model, reference=others, ignore=ignore or ()
    )
    if html:
        from samehand.reports.case import case_report
        from samehand.reports.page import write_page
        from samehand.verifier.storage import model_files

        write_page(
            html,
            case_report(result),
            inputs=[
                questioned,
                *known,
                *(ignore or []),
                *model_files(model),
                *(others.sources if others else ()),
            ],
        )
    if as_json:
        print_json(result.to_dict(explain=explain))
    else:
        print(result)
