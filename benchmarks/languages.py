"""Other languages, verse and drama: python -m benchmarks.languages DATA_DIR [--only PART]"""

import re
import time
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.casework import Result, scored, summary
from benchmarks.perturbations import HELD_OUT
from benchmarks.tables import header, parser_with_parts, row, run_parts
from samehand import load_model
from samehand.files import read_collection, read_pairs
from samehand.training.calibrating.perturbations import PERTURBATIONS, perturbed
from samehand.training.calibrating.word_lists import general_lists, stacked
from samehand.verifier.authors import labelled_texts
from samehand.verifier.trials import Trial

MEASURES = "Wrong `same`", "Wrong `different`", "Cllr", "Right verdicts"
PAN14 = "nl-essays", "nl-reviews", "el-articles", "es-articles"
CHANGED = "fiction in French", "drama in German", "verse in Czech", "speech in Spanish", "PAN14 es-articles"
EDITIONS = {
    "dropped accents": lambda text, _: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)),
    "other quotation marks": lambda text, _: re.sub('[«„“"]([^«»„“”"]*)[»“”"]', r"— \1", text),
}
_LEAST_AUTHORS, _MOST_PAIRS = 5, 150


@cache
def sets(data: Path) -> dict[str, list[Trial]]:
    """One work against another, with strangers of the same language and genre."""
    populations, found = defaultdict(list), {}
    for text in labelled_texts(read_collection(data / "world/dev.parquet", authors=True)):
        populations[text.population + " in English" * (text.language == "en")].append(text)
    rng = np.random.default_rng(0)
    for name, texts in sorted(populations.items()):
        pairs = [
            Trial(([a.text], [b.text]), a.author == b.author, b.author) for a, b in combinations(texts, 2)
        ]
        pairs = [pairs[at] for at in rng.permutation(len(pairs))]
        same, others = ([pair for pair in pairs if pair.same == side][:_MOST_PAIRS] for side in (True, False))
        if len({text.author for text in texts}) >= _LEAST_AUTHORS and same:
            found[name] = same + others
    for name in PAN14:
        table = read_pairs(data / f"benchmarks/pan14-{name}-train.parquet", labelled=True)
        found[f"PAN14 {name}"] = [Trial(*case, "") for case in zip(table.sides, table.labels, strict=True)]
    return found


def _table(title: str, data: Path, model, names) -> None:
    header(title, "Set", "Pairs by one author; by two", *MEASURES, "AUC")
    results = {name: scored(model, sets(data)[name]) for name in names}
    for name, result in results.items():
        same = sum(trial.same for trial in sets(data)[name])
        counts = f"{same}; {len(sets(data)[name]) - same}"
        row(name[0].upper() + name[1:], counts, *result.cells, f"{result.auc:.2f}")
    row("Mean; worst", "", *summary(results), f"{np.mean([result.auc for result in results.values()]):.3f}")


def verdicts(data: Path) -> None:
    _table("One work against another", data, load_model(), sets(data))


def left_out(data: Path) -> None:
    model = load_model()
    general = replace(model, extractor=replace(model.extractor, word_lists=stacked(list(general_lists()))))
    names = "fiction in French", "fiction in Hungarian", "drama in German", "verse in Czech"
    _table("With a general word list in place of the training authors'", data, general, names)


def changed_trials(data: Path):
    rng = np.random.default_rng(0)
    drawn = {
        name: [
            trial for side in (True, False) for trial in [t for t in sets(data)[name] if t.same == side][:25]
        ]
        for name in CHANGED
    }
    for kind, change in (EDITIONS | PERTURBATIONS | HELD_OUT).items():
        if kind not in ("contractions expanded", "house spelling"):  # of English words
            for both in True, False:
                yield (
                    kind,
                    both,
                    {name: list(perturbed(drawn[name], change, rng, both=both)) for name in drawn},
                )


def oddities(data: Path) -> None:
    header("Changed texts: mean of five sets; the worst", "Change", "Sides", *MEASURES)
    for kind, both, drawn in changed_trials(data):
        results: dict[str, Result] = {name: scored(load_model(), trials) for name, trials in drawn.items()}
        row(kind.capitalize(), "Both" if both else "One", *summary(results))


def speed(data: Path) -> None:
    header("1,000 pairs of about 100 words", "Language", "Seconds of processor time")
    tables = {"English": "reuters", "French": "french"}
    pairs = {
        name: read_pairs(data / f"benchmarks/pairs-{file}.parquet").sides for name, file in tables.items()
    }
    # A Japanese word is about 1.7 characters.
    pairs["Japanese"] = [
        tuple([side[0][start : start + 170]] for side in trial.pair)
        for trial in sets(data)["prose in Japanese"][:200]
        for start in range(0, 1000, 200)
    ]
    for name, sides in pairs.items():
        load_model().log10_lr(sides[:10])
        start = time.process_time()
        load_model().log10_lr(sides)
        row(name, f"{time.process_time() - start:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (verdicts, left_out, oddities, speed)}
    arguments = parser_with_parts("benchmarks.languages", __doc__, parts).parse_args()
    run_parts("benchmarks.languages", parts, arguments)
