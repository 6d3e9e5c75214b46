"""Other authorship systems behind the verifier's interface, and the parts that they are made of.

Names are imported when first used, so that listing the recipes needs no scikit-learn.
"""

from importlib import import_module
from typing import Any

from samehand.recipes.catalogue import RECIPES, is_saved_recipe, make_recipe, recipe_class

__all__ = ["RECIPES", "is_saved_recipe", "make_recipe", "recipe_class"]

_HOMES = {entry.title: entry.module for entry in RECIPES.values()} | {
    "Recipe": "recipe",
    "load_recipe": "storage",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_HOMES]
