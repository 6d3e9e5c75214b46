"""The verifier's figures, beside its peers: python -m benchmarks DATA_DIR [--only PART] [--model thorough]"""

from functools import partial

from benchmarks import casework, cluster, growth, search, speed, verifier
from benchmarks.tables import parser_with_parts, run_parts

OF_ANY_MODEL = {
    "casework": casework.unchanged,
    "oddities": casework.oddities,
    "accuracy": verifier.main,
    "blogs": search.blogs,
}
PARTS = OF_ANY_MODEL | {
    "speed": speed.main,
    "million": search.million,
    "cluster": cluster.main,
    "growth": growth.main,
}

if __name__ == "__main__":
    parser = parser_with_parts("benchmarks", __doc__, PARTS)
    parser.add_argument("--model", help="for the first four parts: a model's folder, or thorough")
    arguments = parser.parse_args()
    if not (arguments.data / "pairs").is_dir():
        parser.error(f"{arguments.data} has no pairs folder")
    parts = PARTS
    if arguments.model:
        parts = {name: partial(part, model=arguments.model) for name, part in OF_ANY_MODEL.items()}
        if fixed := set(arguments.only or ()) - set(parts):
            parser.error(f"--model does not apply to {', '.join(sorted(fixed))}")
    run_parts("benchmarks", parts, arguments, arguments.model)
