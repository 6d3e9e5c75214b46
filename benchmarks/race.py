"""Race every recipe against the verifier on the replica of the competition.

    python -m benchmarks.race DATA_DIR [ENTRANT...] [--results DIR] [--endpoint URL --llm NAME]

Each entrant's answers are kept in the results folder, so a second run does only what is missing.
"""

import json
import os
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.tables import figure, header, parser_for, row
from samehand import Verifier
from samehand.cli.terminal import note, showing_progress
from samehand.files import read_pairs
from samehand.metrics import auc, bootstrap, macro_f1
from samehand.progress import watching
from samehand.recipes import make_recipe

CONTEST_TEST = 899  # the first rows of contest-dev
_TIMED = 100  # pairs that a cached recipe answers again with an empty cache


@dataclass(frozen=True)
class Entrant:
    recipe: str
    test: int | None = None  # the first so many pairs, or all
    train: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    cached: bool = False


ENTRANTS = {
    "verifier": Entrant("verifier"),
    "stack": Entrant("stack"),
    "fine-tuned": Entrant("fine-tuned", CONTEST_TEST),
    "embedding-contrast": Entrant("embedding-contrast", CONTEST_TEST, cached=True),
    "hybrid-ensemble": Entrant("hybrid-ensemble", CONTEST_TEST, cached=True),
    "interpretable": Entrant("interpretable", CONTEST_TEST, cached=True),
    "tfidf-boosting": Entrant("tfidf-boosting"),
    "tfidf-network": Entrant("tfidf-network"),
    "char-ngrams": Entrant("char-ngrams"),
    "compression": Entrant("compression"),
    "delta": Entrant("delta"),
    "impostors": Entrant("impostors"),
    "lambdag": Entrant("lambdag", CONTEST_TEST),
    "bertaa": Entrant("bertaa", 150, 150),
    "roberta-average": Entrant("fine-tuned", 100, 100, {"models": ["FacebookAI/roberta-base"] * 2}),
    "llm-judge": Entrant("llm-judge", 40, 100, {"calibration_pairs": 30}),
}


def run(entrant: Entrant, data: Path, settings: dict[str, Any]) -> dict[str, Any]:
    def read(name: str, count: int | None) -> tuple[list[Any], list[int]]:
        pairs = read_pairs(data / "pairs" / name, labelled=True)
        return list(zip(pairs.questioned, pairs.known, strict=True))[:count], (pairs.labels or [])[:count]

    (train, truth), (test, labels) = (
        read("contest-train.csv", entrant.train),
        read("contest-dev.csv", entrant.test),
    )
    system: Any = Verifier() if entrant.recipe == "verifier" else make_recipe(entrant.recipe, **settings)
    start = time.process_time()
    system.fit(train, truth)
    fitted = time.process_time()
    log10_lr = system.log10_lr(test)
    speed = len(test) / (time.process_time() - fitted)
    return {
        "trained_on": len(train),
        "training_seconds": fitted - start,
        "pairs_a_second": _uncached_speed(system, test[:_TIMED]) if entrant.cached else speed,
        "labels": labels,
        "log10_lr": log10_lr.tolist(),
        "decisions": system.decide(log10_lr).tolist(),
    }


def _uncached_speed(system: Any, pairs: list[Any]) -> float:
    usual = os.environ.get("SAMEHAND_CACHE", "")
    try:
        with tempfile.TemporaryDirectory() as empty:
            os.environ["SAMEHAND_CACHE"] = empty
            system.log10_lr([("Load the", "network first.")])
            start = time.process_time()
            system.log10_lr(pairs)
            return len(pairs) / (time.process_time() - start)
    finally:
        os.environ["SAMEHAND_CACHE"] = usual


def show(name: str, result: dict[str, Any]) -> None:
    labels, ratios, decisions = (np.array(result[key]) for key in ("labels", "log10_lr", "decisions"))

    def cells(count: int) -> list[str]:
        truth = labels[:count]
        return [str(bootstrap(macro_f1, truth, decisions[:count])), f"{auc(truth, ratios[:count]):.3f}"]

    if len(labels) < CONTEST_TEST:
        name += f" (sample: {result['trained_on']} to train, {len(labels)} to test)"
    whole = cells(len(labels)) if len(labels) > CONTEST_TEST else ["–", "–"]
    speed = f"{float(format(result['pairs_a_second'], '.2g')):,g}"
    speed = "–" if name.startswith("llm-judge") else speed  # the work is the server's
    row(name, *cells(CONTEST_TEST), *whole, speed)


def main() -> None:
    parser = parser_for("benchmarks.race", "Race every recipe against the verifier.")
    parser.add_argument("data", type=Path, help="the folder that holds pairs/contest-*.csv")
    parser.add_argument("entrants", nargs="*", help=f"of {', '.join(ENTRANTS)}; all by default")
    parser.add_argument("--results", type=Path, default=Path("build/race"))
    parser.add_argument("--endpoint", help="llm-judge's server; without it, llm-judge is left out")
    parser.add_argument("--llm", default="default", help="the model's name on that server")
    asked = parser.parse_args()
    if unknown := set(asked.entrants) - set(ENTRANTS):
        parser.error(f"no such entrant: {', '.join(sorted(unknown))}")
    asked.results.mkdir(parents=True, exist_ok=True)
    for name in asked.entrants or ENTRANTS:
        entrant, path = ENTRANTS[name], asked.results / f"{name}.json"
        if not path.exists():
            if name == "llm-judge" and not asked.endpoint:
                continue
            note(f"Running {name}")
            server = {"endpoint": asked.endpoint, "model": asked.llm} if name == "llm-judge" else {}
            with showing_progress() as progress, watching(progress):
                path.write_text(json.dumps(run(entrant, asked.data, entrant.settings | server)))
    with figure("race", "python -m benchmarks.race DATA", asked.write):
        measures = "Macro F1, first 899", "AUC", "Macro F1, all 6,000", "AUC", "Pairs a processor-second"
        header("Trained on contest-train, tested on contest-dev", "System", *measures)
        for name in asked.entrants or ENTRANTS:
            if (path := asked.results / f"{name}.json").exists():
                show(name, json.loads(path.read_text()))


if __name__ == "__main__":
    main()
