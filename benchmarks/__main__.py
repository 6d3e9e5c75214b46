"""The verifier's figures, beside its peers: python -m benchmarks DATA_DIR [--only PART] [--model thorough]"""

import argparse
from functools import partial
from pathlib import Path

from benchmarks import casework, cluster, growth, search, speed, verifier

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds pairs/ and benchmarks/")
parser.add_argument(
    "--only",
    choices=[
        "casework",
        "oddities",
        "accuracy",
        "blogs",
        "speed",
        "million",
        "cluster",
        "growth",
    ],
)
parser.add_argument("--model", help="for the first four: a model's folder, or thorough")

if __name__ == "__main__":
    arguments = parser.parse_args()
    if not (arguments.data / "pairs").is_dir():
        parser.error(f"{arguments.data} has no pairs folder")
    parts = {
        "casework": partial(casework.unchanged, model=arguments.model),
        "oddities": partial(casework.oddities, model=arguments.model),
        "accuracy": partial(verifier.main, model=arguments.model),
        "blogs": partial(search.blogs, model=arguments.model),
        "speed": speed.main,
        "million": search.million,
        "cluster": cluster.main,
        "growth": growth.main,
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(arguments.data)
