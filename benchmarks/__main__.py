"""The verifier's figures, beside its peers: python -m benchmarks DATA_DIR [--only accuracy|speed]"""

import argparse
from pathlib import Path

from benchmarks import speed, verifier

PARTS = {"accuracy": verifier.main, "speed": speed.main}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds pairs/ and benchmarks/")
parser.add_argument("--only", choices=PARTS)
arguments = parser.parse_args()
if not (arguments.data / "pairs").is_dir():
    parser.error(f"{arguments.data} has no pairs folder")
for name, part in PARTS.items():
    if arguments.only in (None, name):
        part(arguments.data)
