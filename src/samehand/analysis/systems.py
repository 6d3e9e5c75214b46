"""Choose estimators by name or by folder. The verifier and the recipes have the same methods."""

from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

from samehand.errors import SamehandError
from samehand.files import Collection, Pairs
from samehand.progress import Progress, silent, watching
from samehand.recipes.catalogue import DESCRIPTION, PARTS, VERIFIER, is_saved_recipe, split_spec
from samehand.verifier import storage
from samehand.verifier.base_estimator import BaseVerifier
from samehand.verifier.population.storage import POPULATION, load_model

if TYPE_CHECKING:
    from samehand.recipes.recipe import Recipe

type System = BaseVerifier | Recipe


def choose_systems(
    model: Path | None = None,
    recipes: Sequence[str] = (),
    settings: Mapping[str, str] | None = None,
    *,
    topic: bool = True,
    ignore: Sequence[str] = (),
) -> list[System]:
    """The model in a folder and the recipes named; or else the shipped model.

    Each of `settings` goes to every recipe that has it.
    """
    settings, specs = dict(settings or {}), list(dict.fromkeys(recipes))
    unused, systems = set(settings), list[System]()
    if model is not None and is_saved_recipe(model):
        from samehand.recipes.recipe import load_recipe  # it loads scikit-learn

        saved = load_recipe(model, endpoint=settings.get("endpoint", ""), device=settings.get("device", ""))
        unused -= {"endpoint", "device"}
        systems.append(saved.labelled(f"{saved.name}, fitted to {saved.trained_on_:,} pairs"))
        model, specs = None, [] if specs == [saved.name] else specs  # its own name adds no second system
    if model is not None or VERIFIER in specs or not (specs or systems):
        systems.append(BaseVerifier(load_model(model), topic=topic, ignore=ignore))
    for spec in (spec for spec in specs if spec != VERIFIER):
        from samehand.recipes.factory import make_recipe, recipe_class  # likewise

        known = recipe_class(split_spec(spec)[0])().get_params(deep=False)
        applicable = {name: value for name, value in settings.items() if name in known or len(specs) == 1}
        unused -= set(applicable)
        recipe = make_recipe(spec, **applicable)
        recipe.scorer()  # a fault in the last recipe's settings should not cost the first one's training
        systems.append(recipe.labelled(spec))

    if unused:
        raise SamehandError(
            f"No system chosen has the setting {min(unused)!r}.\n`samehand recipes NAME` lists a recipe's "
            "settings. The verifier has none, and a saved recipe takes only endpoint and device."
        )
    is_verifier = [isinstance(system, BaseVerifier) for system in systems]
    if (ignore and not all(is_verifier)) or (not topic and not any(is_verifier)):
        raise SamehandError(
            "--ignore and --style-only are for the verifier, not for recipes.\nLeave them out."
        )
    return systems


def system_files(model: Path | None) -> list[Path]:
    """The files that an output must not replace."""
    return (
        [model / DESCRIPTION, model / PARTS]
        if model and is_saved_recipe(model)
        else [*storage.model_files(model), storage.model_folder(model) / POPULATION]
    )


def fitted_copy(
    system: System,
    train: Pairs | Collection | None,
    reference: Collection | None = None,
    progress: Progress = silent,
) -> System:
    """A copy that is fitted to whichever of the two is given."""
    system = copy(system)
    with watching(progress):
        if train is not None:
            system.fit(train)
        if reference is not None:
            system.fit_reference(reference)
    return system


def require_fitted(system: System) -> None:
    if not system.is_fitted:
        raise SamehandError(
            f"{system.display_name} must be trained first.\n"
            "Add --train with labelled pairs, or name a folder from `samehand train` with --model."
        )
