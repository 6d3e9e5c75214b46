"""Which model an index of an earlier release goes on with, and which models still count as its own."""

from dataclasses import replace

from samehand.tasks.search.snapshot import Snapshot
from samehand.verifier.calibration import Calibration, Limits
from samehand.verifier.model import Model
from samehand.verifier.storage import SHIPPED, THOROUGH, load_model, model_digest

# The names that releases 0.2.0 and 0.3.0 gave their shipped models in an index, and where the successors are.
SUPERSEDED = {
    **dict.fromkeys(["model-5d65eb5744f3c3f1", "model-b6859a9c3c37289a"], SHIPPED),
    **dict.fromkeys(["model-90783a94cd905e54", "model-a0865b5d12169a04"], SHIPPED.with_name(THOROUGH)),
}


def successor(index: Snapshot) -> Model:
    """Today's shipped model in the place of an earlier one. A user's own model stays."""
    name = index.contents.model
    return load_model(SUPERSEDED[name]) if name in SUPERSEDED else index.model


def fingerprint(model: Model) -> str:
    """Of all its numbers but the limits, which an old model takes from whichever release loads it."""

    def unlimited(calibration: Calibration) -> Calibration:
        return replace(calibration, limits=Limits(calibration.regression, calibration.regression))

    return model_digest(
        replace(model, calibration=unlimited(model.calibration), languages=unlimited(model.languages))
    )
