"""A model's folder: a JSON description and safetensors weights. Nothing in it is ever run."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, load_file, save

from samehand.errors import SamehandError
from samehand.features.extractor import FeatureExtractor, TransformerBranch
from samehand.features.multilingual.frequent_words import WordLists
from samehand.features.networks.cross_encoder import CrossEncoder
from samehand.files import printable, replacing_folder
from samehand.files.inputs import PathLike, display_name
from samehand.verifier import migration
from samehand.verifier.arrays import from_arrays, to_arrays
from samehand.verifier.calibration import Calibration
from samehand.verifier.model import Model

FORMAT = 4
DESCRIPTION = "samehand-model.json"
SHIPPED = Path(__file__).resolve().parents[1] / "models" / "default"
THOROUGH = "thorough"

ModelSource = Model | PathLike | None

# One file each, so that a new calibration leaves the large one as it was.
_PARTS: dict[str, type] = {
    "profiler": FeatureExtractor,
    "calibration": Calibration,
    "languages": Calibration,
    "second": TransformerBranch,
    "cross_encoder": CrossEncoder,
    "word_lists": WordLists,
}
_OPTIONAL = "second", "cross_encoder", "word_lists"  # parts of the extractor


def model_contents(model: Model) -> dict[str, bytes]:
    """The files that hold a model's numbers."""
    absent: dict[str, Any] = dict.fromkeys(_OPTIONAL)
    bare = replace(model.extractor, **absent)
    held = bare, model.calibration, model.languages, *(getattr(model.extractor, part) for part in _OPTIONAL)
    parts = zip(_PARTS, held, strict=True)
    return {f"{name}.safetensors": save(to_arrays(part)) for name, part in parts if part is not None}


def model_digest(model: Model) -> str:
    """Of its numbers, so that two models never share one."""
    digest = hashlib.sha256()
    for data in model_contents(model).values():
        digest.update(data)
    return digest.hexdigest()


def save_model(model: Model, folder: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Write the whole model, its encoder too, so that it answers the same after an upgrade."""
    contents = model_contents(model)
    description = {
        "format": FORMAT,
        "name": model.name,
        "prior": model.prior,
        "threshold": model.threshold,
        "about": model.about,
        "tasks": model.tasks,
        "sha256": {file: hashlib.sha256(data).hexdigest() for file, data in contents.items()},
    }
    if Path(folder).resolve() == SHIPPED.with_name(THOROUGH):  # what both have is shipped once
        contents = {file: data for file, data in contents.items() if not _is_shipped(file, data)}
    contents[DESCRIPTION] = (json.dumps(description, indent=2) + "\n").encode()
    with replacing_folder(folder, marker=DESCRIPTION, inputs=inputs) as draft:
        for file, data in contents.items():
            (draft / file).write_bytes(data)


def load_model(source: ModelSource = None) -> Model:
    """The model in a folder, the shipped one, or for "thorough" the slower one that is shipped too."""
    if isinstance(source, Model):
        return source
    folder = model_folder(source)
    return _shipped(folder) if folder.parent == SHIPPED.parent else _read(folder)


def model_folder(source: PathLike | None) -> Path:
    """A user's own model in a folder named "thorough" outranks the shipped one."""
    if source is None:
        return SHIPPED
    is_shipped = os.fspath(source) == THOROUGH and not Path(source, DESCRIPTION).exists()
    return SHIPPED.with_name(THOROUGH) if is_shipped else Path(source)


def model_files(folder: Path | None) -> list[Path]:
    """The files that an output must not replace."""
    return [
        model_folder(folder) / name for name in (DESCRIPTION, *(f"{part}.safetensors" for part in _PARTS))
    ]


def calibration_from(arrays: migration.Arrays, part: str) -> Calibration:
    """From the arrays of any release. `part` is "calibration" or "languages"."""
    if migration.is_old(arrays):
        arrays = migration.migrated(
            arrays, load_file(SHIPPED / f"{part}.safetensors"), is_english=part == "calibration"
        )
    return from_arrays(Calibration, arrays)


def extractor_from(arrays: migration.Arrays) -> FeatureExtractor:
    """From the arrays of any release, word lists included."""
    if "word_lists.languages" not in arrays:  # which only format 3 has
        return from_arrays(FeatureExtractor, arrays)
    rest = {name: value for name, value in arrays.items() if not name.startswith("word_lists.")}
    lists = migration.word_lists(load_file(SHIPPED / "word_lists.safetensors"))
    return replace(from_arrays(FeatureExtractor, rest), word_lists=lists)


def _is_shipped(file: str, data: bytes) -> bool:
    return (SHIPPED / file).exists() and (SHIPPED / file).read_bytes() == data


@cache
def _shipped(folder: Path) -> Model:
    return _read(folder)


def _read(folder: Path) -> Model:
    place = folder / DESCRIPTION
    try:
        if not place.is_file():
            cause = f"it has no {DESCRIPTION}" if folder.is_dir() else "there is no such folder"
            raise SamehandError(
                f"{display_name(folder)}: not a model, as {cause}.\n"
                "Name a folder that `samehand train` wrote."
            )
        description = json.loads(place.read_bytes())
        if description["format"] not in range(1, FORMAT + 1):
            raise SamehandError(
                f"{display_name(place)}: the model has format {description['format']!r}, and this version of "
                f"samehand reads up to format {FORMAT}.\nUpgrade samehand."
            )
        name, about, hashes = (
            printable(description["name"]),
            dict(description["about"]),
            description["sha256"],
        )
        prior, threshold = float(description["prior"]), float(description["threshold"])
        if not (0 < prior < 1 and 0 < threshold < 1):
            raise ValueError("its prior and threshold must lie between 0 and 1")
        # Before format 3, every model used the package's weights for the tasks.
        owner = (
            description if description["format"] >= 3 else json.loads((SHIPPED / DESCRIPTION).read_bytes())
        )
        tasks = {
            task: {name: float(value) for name, value in dict(weights).items()}
            for task, weights in dict(owner["tasks"]).items()
        }
        parts: dict[str, Any] = {}
        for part, kind in _PARTS.items():
            place = folder / f"{part}.safetensors"
            if part in _OPTIONAL and place.name not in hashes:
                continue
            if folder.parent == SHIPPED.parent and not place.exists():
                place = SHIPPED / place.name
            data = place.read_bytes()
            if hashlib.sha256(data).hexdigest() != hashes[place.name]:
                raise ValueError("it is not the file that was saved")
            if kind is WordLists and description["format"] == 3:
                parts[part] = migration.word_lists(load_file(SHIPPED / place.name))
                continue
            parts[part] = (
                calibration_from(load(data), part) if kind is Calibration else from_arrays(kind, load(data))
            )
    except SamehandError:
        raise
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        cause = (
            f"it lacks {error}"
            if isinstance(error, KeyError)
            else getattr(error, "strerror", "") or str(error)
        )
        raise SamehandError(
            f"{display_name(place)}: the model is damaged ({cause}).\n"
            "Copy its folder again, or train it again."
        ) from error
    optional = {part: parts.pop(part, None) for part in _OPTIONAL}
    parts["extractor"] = replace(parts.pop("profiler"), **optional)
    return Model(**parts, name=name, prior=prior, threshold=threshold, about=about, tasks=tasks)
