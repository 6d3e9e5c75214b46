"""How each task weighs the verifier's ratios against what it finds itself.

`python -m samehand.training.tasks` fits them. They apply to calibrated ratios, so they serve any model.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from samehand.verifier.calibration import Doubles

SHIPPED = Path(__file__).parents[1] / "models" / "tasks.json"


@cache
def weights(name: str) -> Doubles:
    return np.array(list(json.loads(SHIPPED.read_bytes())[name].values()), float)
