"""A recipe's folder: a JSON description, and the fitted parts in skops' format, which holds only data."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.tree import BaseDecisionTree

from samehand.errors import SamehandError
from samehand.files import printable, replacing_folder
from samehand.files.inputs import PathLike, display_name
from samehand.recipes.base import RecipeWarning
from samehand.recipes.cache import file_digest
from samehand.recipes.catalogue import DESCRIPTION, PARTS
from samehand.recipes.chat import Chat
from samehand.recipes.extras import require_transformers
from samehand.recipes.settings import format_value
from samehand.version import __version__

FORMAT = 1

# skops stores each class with its module, so a fitted class cannot be moved or renamed in this format.
_OUR_PACKAGES = "samehand.recipes.", "samehand.verifier.", "samehand.features."
_TREE = "sklearn.tree._tree.Tree"  # skops cannot vouch for its indices, so `_check_tree` does
_SPARSE = "scipy.sparse._csr.csr_matrix", "scipy.sparse._csr.csr_array"
_PLAIN = {_TREE, *_SPARSE, "numpy.dtype", "pathlib.PosixPath", "pathlib.WindowsPath"}


def save(recipe: Any, folder: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    from skops import io as skops  # it imports every estimator of scikit-learn

    with replacing_folder(folder, marker=DESCRIPTION, inputs=inputs) as draft:
        skops.dump(recipe, draft / PARTS)
        description = {
            "format": FORMAT,
            "recipe": recipe.name,
            "settings": {name: format_value(value) for name, value in recipe.get_params(deep=False).items()},
            "pairs": recipe.trained_on_,
            "prior": recipe.prior_,
            "threshold": recipe.threshold_,
            "versions": {"samehand": __version__, "scikit-learn": sklearn.__version__},
            "sha256": file_digest(draft / PARTS),
        }
        (draft / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n", "utf-8")


def load[Saved](
    expected: type[Saved], folder: PathLike, endpoint: str, device: str, trusted: Sequence[type]
) -> Saved:
    from skops import io as skops

    folder = Path(folder)
    name = display_name(folder)
    if not (folder / DESCRIPTION).is_file():
        raise SamehandError(f"{name}: no {DESCRIPTION} here.\nName a folder from `samehand train --recipe`.")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise SamehandError(
                f"{name}: the recipe has format {description['format']!r}, not {FORMAT}.\nUpgrade samehand."
            )
        if file_digest(folder / PARTS) != description["sha256"]:
            raise ValueError(f"{PARTS} is not the file that was saved")
        needed, allowed_names = (
            skops.get_untrusted_types(file=folder / PARTS),
            {_full_name(kind) for kind in trusted},
        )
        if strange := [kind for kind in needed if kind not in allowed_names and not _is_ours(kind)]:
            raise SamehandError(
                f"{name}: loading this would run code that is not samehand's ({printable(strange[0])}).\n"
                "If that is your own class, pass it in Python: load_recipe(folder, trusted=[...])."
            )
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            recipe = skops.load(folder / PARTS, trusted=needed)
        if not isinstance(recipe, expected):
            raise ValueError("it holds no recipe")
        for part in _parts(recipe, set()):
            _check_and_configure(part, endpoint, device)
        made_with = str(description["versions"]["scikit-learn"])
    except SamehandError:
        raise
    except Exception as error:  # skops raises whatever the damaged part does
        raise SamehandError(
            f"{name}: the recipe is damaged ({error}).\nCopy its folder again, or train it again."
        ) from error
    if made_with.split(".")[:2] != sklearn.__version__.split(".")[:2]:
        message = f"{name} was saved with scikit-learn {made_with}, and may now answer differently."
        warnings.warn(message, RecipeWarning, stacklevel=2)
    return recipe


def _check_and_configure(part: Any, endpoint: str, device: str) -> None:
    state = vars(part)
    state |= {name: value for name, value in (("endpoint", endpoint), ("device", device)) if name in state}
    if isinstance(part, Chat) and endpoint:
        part.local = False
    if state.get("input", "content") != "content":
        raise ValueError("a vectoriser would read texts as the names of files")
    for matrix in filter(issparse, state.values()):
        matrix.check_format()
    if isinstance(part, BaseDecisionTree) and hasattr(part, "tree_"):
        _check_tree(part.tree_, part.n_features_in_)


def _check_tree(tree: Any, features: int) -> None:
    if not 0 < tree.node_count <= tree.capacity:
        raise ValueError("a tree has the wrong size")
    forks = np.flatnonzero(tree.children_left != -1)
    children, asked = np.array([tree.children_left[forks], tree.children_right[forks]]), tree.feature[forks]
    if not (((forks < children) & (children < tree.node_count)) & (asked >= 0) & (asked < features)).all():
        raise ValueError("a tree points outside itself")


def _parts(value: Any, seen: set[int]) -> Iterator[Any]:
    """Every estimator inside a value."""
    if isinstance(value, str | int | float) or id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, BaseEstimator):
        yield value
    value = getattr(value, "__dict__", value) if not isinstance(value, type | tuple | dict) else value
    if isinstance(value, np.ndarray):
        value = list(value.flat) if value.dtype == object else []
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    ):
        yield from _parts(inner, seen)


def _is_ours(kind: str) -> bool:
    """A class defined here, never a function nor a name that one of our modules has imported."""
    module, _, title = kind.rpartition(".")
    if not module.startswith(_OUR_PACKAGES):
        return kind in _PLAIN
    if module.startswith("samehand.recipes.neural.") and title == "Transformer":
        require_transformers()
    found = getattr(import_module(module), title, None)
    return isinstance(found, type) and _full_name(found) == kind


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"
