"""Other authorship systems behind the verifier's interface, and the parts that they are made of.

Names are imported when first used, so that commands which run no recipe need no scikit-learn.
"""

from importlib import import_module
from typing import Any

from samehand.recipes.catalogue import RECIPES, is_saved_recipe

__all__ = ["RECIPES", "is_saved_recipe"]

_MODULES = {entry.title: entry.module for entry in RECIPES.values()} | {
    "Recipe": "recipe",
    "load_recipe": "recipe",
    "make_recipe": "factory",
    "recipe_class": "factory",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
