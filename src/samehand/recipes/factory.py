"""Make and describe recipes by name."""

from importlib import import_module
from typing import Any

from samehand.errors import SamehandError
from samehand.files.escaping import quoted
from samehand.recipes.catalogue import RECIPES, split_spec
from samehand.recipes.extras import install_command, is_installed
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import described, parsed


def describe_recipe(name: str) -> dict[str, Any]:
    """Its description, its settings, and the command that installs what it lacks, if anything."""
    settings, extras = described(recipe_class(name)), RECIPES[name].extras
    install = None if all(map(is_installed, extras)) else install_command(*extras)
    return {"name": name, "description": RECIPES[name].description, "settings": settings, "install": install}


def recipe_class(name: str) -> type[Recipe]:
    if name not in RECIPES:
        raise SamehandError(f"There is no recipe {quoted(name)}.\nChoose from: {', '.join(RECIPES)}.")
    return getattr(import_module(f"samehand.recipes.{RECIPES[name].module}"), RECIPES[name].title)


def make_recipe(name: str, /, **settings: Any) -> Recipe:
    """An unfitted recipe. A setting may be spelt as on the command line, such as "1,2" for (1, 2)."""
    name, inline_settings = split_spec(name)
    kind = recipe_class(name)
    return kind(**parsed(kind, name, settings | inline_settings))
