"""Cases as users bring them, in every English population, and again as editions and tools leave them."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.perturbations import HELD_OUT
from benchmarks.tables import header, remark, row
from samehand import load_model
from samehand.files import read_collection, read_pairs
from samehand.metrics import auc, cllr
from samehand.training.calibrating.perturbations import PERTURBATIONS, perturbed
from samehand.verifier.authors import labelled_texts
from samehand.verifier.calibration import DECISIVE
from samehand.verifier.trials import Conditions, Corpus, pair_cases

DEV = "books/dev", "modern/dev", "modern/dev-more", "world/dev"
UNSEEN_KINDS = "reuters-c50", "imdb62", "blogs", "enron", "federalist"
PAN = "pan13-en", "pan14-en-essays", "pan14-en-novels", "pan15-en"
LENGTHS, KNOWN = (300, 1000, 3000, None), (1, 2, 5)
PERTURBED = "books", "speech (hansard/lords)", "reuters-c50", "blogs", "federalist"
_CASES = 150  # in a population, for each length and number of known texts


class Result(NamedTuple):
    wrong_same: float
    wrong_different: float
    cllr: float
    right: float
    auc: float

    @classmethod
    def of(cls, same, log10_lr):
        same, towards = np.array(same, bool), np.where(same, log10_lr, -log10_lr)
        wrong, right = (
            [np.mean(sign * towards[side] >= DECISIVE) for side in (~same, same)] for sign in (-1, 1)
        )
        return cls(*wrong, cllr(same.astype(int), log10_lr), np.mean(right), auc(same.astype(int), log10_lr))

    @property
    def cells(self) -> list[str]:
        return [
            f"{self.wrong_same:.1%}",
            f"{self.wrong_different:.1%}",
            f"{self.cllr:.2f}",
            f"{self.right:.0%}",
        ]


@cache
def populations(data: Path, english: bool = True) -> dict[str, Corpus]:
    """No author of any of them was trained or calibrated on."""
    found = defaultdict(list)
    for name in DEV:
        for text in labelled_texts(read_collection(data / f"{name}.parquet", authors=True)):
            if (text.language == "en") == english:
                lords = "speech (hansard/lords)" if text.genre == "hansard/lords" else ""
                found["books" if name == "books/dev" else lords or text.population].append(text)
    for name in UNSEEN_KINDS if english else ():
        texts = labelled_texts(read_collection(data / f"benchmarks/{name}.parquet", authors=True))
        # The Federalist's disputed and joint papers have no one known author.
        found[name] = [replace(text, genre="") for text in texts if "HAMILTON " not in text.author]
    return {name: Corpus(texts) for name, texts in found.items()}


def trials(corpus: Corpus, words: int | None, known: int, count: int = _CASES):
    """A single known text is as long as the questioned one. Several have 1,000 words each, or as many."""
    rng = np.random.default_rng([words or 0, known])
    conditions = Conditions(words, known, (words or 0) if known == 1 else max(words or 0, 1000))
    drawn = list(pair_cases(corpus.cases(conditions, count, rng), rng))
    # A few prolific authors cannot stand for a large population.
    enough = len({trial.author for trial in drawn}) >= min(7, len(corpus.works) - 1) and len(drawn) >= count
    return drawn if enough else []


def scored(model, drawn) -> Result:
    return Result.of([trial.same for trial in drawn], model.log10_lr([trial.pair for trial in drawn]))


def summary(results: dict[str, Result]) -> list[str]:
    """Means, each with its worst population."""
    cells = []
    for column, form in enumerate([".1%", ".1%", ".2f"]):
        worst = max(results, key=lambda name: results[name][column])
        mean = np.mean([result[column] for result in results.values()])
        cells.append(
            f"{mean:{form}}; {results[worst][column]:{form}}" + f" ({worst})" * bool(results[worst][column])
        )
    return [*cells, f"{np.mean([result.right for result in results.values()]):.0%}"]


def _mean(results) -> Result:
    return Result(*np.mean(list(results), 0))


def unchanged(data: Path, model: str | None = None) -> None:
    chosen, results = load_model(model), {}
    measures = "Wrong `same`", "Wrong `different`", "Cllr", "Right verdicts"
    header("Mean of the populations; the worst", "Questioned words", "Known texts", "Populations", *measures)
    for words, known in product(LENGTHS, KNOWN):
        drawn = {name: trials(corpus, words, known) for name, corpus in populations(data).items()}
        results[words, known] = found = {
            name: scored(chosen, cases) for name, cases in drawn.items() if cases
        }
        row(f"{words:,}" if words else "A whole work", known, len(found), *summary(found))
    for known in KNOWN:
        right = np.mean([_mean(results[words, known].values()).right for words in LENGTHS])
        remark(f"Right verdicts with {known} known, on the mean of the lengths: {right:.1%}")

    header("Each population, over all its cases", "Population", *measures, "With five known", "AUC")
    for name in populations(data):
        if cells := {case: found[name] for case, found in results.items() if name in found}:
            mean, five = _mean(cells.values()), [cell.right for case, cell in cells.items() if case[1] == 5]
            row(name, *mean.cells, f"{np.mean(five):.0%}" if five else "", f"{mean.auc:.2f}")
    for name in PAN:
        pairs = read_pairs(data / f"benchmarks/{name}-train.parquet", labelled=True)
        result = Result.of(pairs.labels, chosen.log10_lr(pairs.sides))
        row(name, *result.cells, "", f"{result.auc:.2f}")


def oddities(data: Path, model: str | None = None) -> None:
    chosen, cases = load_model(model), [(300, 1), (1000, 1), (1000, 5), (2500, 1)]
    drawn = {
        name: [trial for case in cases for trial in trials(populations(data)[name], *case, 40)]
        for name in PERTURBED
    }
    measures = "Wrong `same`", "Wrong `different`", "Cllr", "Right verdicts"
    header("Changed texts: mean of five populations; the worst", "Change", "Fitted on", "Sides", *measures)
    for (name, change), both in product((PERTURBATIONS | HELD_OUT).items(), (True, False)):
        rng = np.random.default_rng(0)
        found = {
            key: scored(chosen, list(perturbed(cases, change, rng, both=both)))
            for key, cases in drawn.items()
        }
        row(
            name.capitalize(), "No" if name in HELD_OUT else "Yes", "Both" if both else "One", *summary(found)
        )
