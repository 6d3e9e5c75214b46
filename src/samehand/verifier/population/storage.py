"""A model's folder, with the population that `train` found in texts with authors."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save
from scipy.sparse import csr_array

from samehand.array_types import Indices
from samehand.errors import SamehandError
from samehand.features.chunk_features import COUNTED_VIEWS, VIEW_BITS, ChunkFeatures, FrequentWords
from samehand.files import replacing_folder
from samehand.files.inputs import PathLike, display_name
from samehand.verifier import storage
from samehand.verifier.arrays import from_arrays, to_arrays
from samehand.verifier.model import Model
from samehand.verifier.population.background import Background
from samehand.verifier.population.calibration import PopulationCalibration
from samehand.verifier.population.fitted import FittedPopulation, PopulationSummary
from samehand.verifier.population.folds import Folds
from samehand.verifier.population.model import AdaptedModel
from samehand.verifier.population.novelty import Novelty
from samehand.verifier.population.overlap import Fingerprints
from samehand.verifier.population.trials import PopulationTrials

POPULATION = "population.safetensors"


@dataclass(frozen=True)
class _Arrays:
    frequent: FrequentWords
    chunks: ChunkFeatures
    background: Background
    folds: Folds
    novelty: Novelty
    fingerprints: Fingerprints
    trials: PopulationTrials
    calibration: PopulationCalibration
    longest: Indices


def save_model(model: Model, folder: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    if not isinstance(model, AdaptedModel):
        about = {key: value for key, value in model.about.items() if key != "population"}
        storage.save_model(replace(model, about=about), folder, inputs)
        return
    population = model.population
    parts: dict[str, Any] = {part.name: getattr(population, part.name) for part in fields(_Arrays)}
    counts = population.chunks.counts
    arrays = to_arrays(_Arrays(**parts | {"chunks": replace(parts["chunks"], counts=None)}))
    arrays |= {"counts": counts.data.astype(np.uint16), "columns": counts.indices.astype(np.uint16)}
    data = save(arrays | {"bounds": counts.indptr})
    described = {
        "summary": asdict(population.summary),
        "names": population.names,
        "accents": population.accents,
        "sha256": hashlib.sha256(data).hexdigest(),
    }
    with replacing_folder(folder, marker=storage.DESCRIPTION, inputs=inputs) as draft:
        storage.save_model(replace(model, about=model.about | {"population": described}), draft / "model")
        for file in list((draft / "model").iterdir()):
            file.rename(draft / file.name)
        (draft / "model").rmdir()
        (draft / POPULATION).write_bytes(data)


def load_model(source: storage.ModelSource = None) -> Model:
    """The model in a folder, the shipped one, or for "thorough" the slower one that is shipped too."""
    model = storage.load_model(source)
    if isinstance(source, Model) or "population" not in model.about:
        return model
    place, described = storage.model_folder(source) / POPULATION, model.about["population"]
    try:
        data = place.read_bytes()
        if hashlib.sha256(data).hexdigest() != described["sha256"]:
            raise ValueError("it is not the file that was saved")
        arrays: dict[str, Any] = load(data)
        shape = len(arrays["bounds"]) - 1, len(arrays["background.columns"])
        counts = arrays["counts"].astype(np.float32), arrays["columns"].astype(np.int32), arrays["bounds"]
        arrays["chunks.counts"], names = csr_array(counts, shape), tuple(described["names"])
        summary = PopulationSummary(**described["summary"] | {"notes": tuple(described["summary"]["notes"])})
        population = (
            FittedPopulation(summary, names, **vars(from_arrays(_Arrays, arrays)))
            if "accents" in described
            else _refitted(arrays, summary, names, model)
        )
        return AdaptedModel.of(model, replace(population, accents=bool(described.get("accents", True))))
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise SamehandError(
            f"{display_name(place)}: the model is damaged ({getattr(error, 'strerror', '') or error}).\n"
            "Copy its folder again, or train it again."
        ) from error


def _refitted(
    arrays: dict[str, Any], summary: PopulationSummary, names: tuple[str, ...], model: Model
) -> FittedPopulation:
    """A population of format 3, from the counts that it holds."""
    counts = arrays["chunks.counts"]
    hashed = counts.data, arrays["background.columns"][counts.indices], counts.indptr
    arrays["chunks.counts"] = csr_array(hashed, (counts.shape[0], len(COUNTED_VIEWS) << VIEW_BITS))
    return FittedPopulation.of_chunks(
        summary,
        names,
        from_arrays(FrequentWords, arrays, "frequent."),
        from_arrays(ChunkFeatures, arrays, "chunks."),
        from_arrays(Fingerprints, arrays, "fingerprints."),
        model.extractor,
    )
