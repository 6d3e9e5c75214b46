from typing import Annotated

from typer import Argument

from samehand.cli.options import JsonOption
from samehand.cli.terminal import print_json


def recipes(
    name: Annotated[str | None, Argument(help="Show this recipe's settings.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the other systems that train, predict, evaluate and report can run."""
    from samehand.recipes.catalogue import RECIPES
    from samehand.recipes.factory import describe_recipe

    described = [describe_recipe(one) for one in ([name] if name else RECIPES)]
    if as_json:
        print_json(described)
        return
    for one in described:
        print(
            f"{one['name']:<20}{one['description']}"
            + (f"  Needs: {one['install']}" if one["install"] else "")
        )
    if name:
        print()
        for setting, details in described[0]["settings"].items():
            print(f"  {setting}={details['default']}".ljust(34), details["allowed"], sep="  ")
    else:
        print("\n`samehand recipes NAME` shows its settings; change them with --set NAME=VALUE.")
