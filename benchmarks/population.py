"""Cases weighed against a reference population: python -m benchmarks.population DATA_DIR [--only PART]"""

import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

import samehand
from benchmarks.casework import Result, populations, summary
from benchmarks.perturbations import HELD_OUT
from benchmarks.tables import header, parser_with_parts, row, run_parts
from samehand.analysis.systems import choose_systems
from samehand.files import Pairs
from samehand.files.parts import in_parts
from samehand.training.calibrating.perturbations import PERTURBATIONS, perturbed
from samehand.verifier.pairs import tokenize_pairs
from samehand.verifier.population.model import weigh, with_reference
from samehand.verifier.trials import Conditions, Corpus, pair_cases

SETS = "books", "reuters-c50", "imdb62", "blogs", "enron"
MEASURES = "Wrong `same`", "Wrong `different`", "Cllr", "Right verdicts"
_LONGEST = 1000  # words of a text, so that a book is a few pages as the others are


def half(corpus: Corpus, side: int) -> Corpus:
    """Every other author."""
    part = Corpus([])
    part.works = dict(list(corpus.works.items())[side::2])
    return part


def texts_of(corpus: Corpus, authors: int | None = None) -> dict[str, list[str]]:
    return {author: [text for _, text in works] for author, works in list(corpus.works.items())[:authors]}


def cases(corpus: Corpus, count: int):
    """One text against five by its author, and a stranger's text against the same five."""
    rng = np.random.default_rng(0)
    is_long = np.median([len(text) for works in corpus.works.values() for _, text in works]) > 6 * _LONGEST
    conditions = Conditions(_LONGEST, 5, _LONGEST) if is_long else Conditions(None, 5)
    return list(pair_cases(corpus.cases(conditions, count, rng), rng))


def scored(system, drawn) -> Result:
    return Result.of([trial.same for trial in drawn], system.log10_lr([trial.pair for trial in drawn]))


@cache
def adapted(data: Path, name: str, side: int, authors: int | None = None, labelled: bool = True):
    texts = texts_of(half(populations(data)[name], side), authors)
    unlabelled = [text for works in texts.values() for text in works[:10]]
    return with_reference(samehand.load_model(), texts if labelled else unlabelled)


def both_ways(data: Path, name: str, system_for, count: int = 150) -> Result:
    """Each half of the authors is the reference for the other's cases."""
    corpus = populations(data)[name]
    return Result(
        *np.mean([scored(system_for(side), cases(half(corpus, 1 - side), count)) for side in (0, 1)], 0)
    )


def verdicts(data: Path) -> None:
    header("Half of the authors as the reference", "Set", "Reference authors", *MEASURES, "AUC")
    results = {
        name: both_ways(data, name, lambda side, name=name: adapted(data, name, side)) for name in SETS
    }
    for name, result in results.items():
        row(name, adapted(data, name, 0).population.summary.writers, *result.cells, f"{result.auc:.2f}")
    row("Mean; worst", "", *summary(results), "")


def references(data: Path, count: int = 50) -> None:
    """The first half of each set's authors is the reference, unless a row says otherwise."""
    header("Other references: mean of five sets; the worst", "Reference", *MEASURES)
    model, corpora, found = samehand.load_model(), populations(data), defaultdict(dict)
    mixed = {f"{n} {a}": works for n in SETS for a, works in texts_of(half(corpora[n], 0), 8).items()}
    mixed = with_reference(model, mixed)
    for at, name in enumerate(SETS):
        corpus, drawn = half(corpora[name], 1), cases(half(corpora[name], 1), count)
        batches = [
            tokenize_pairs([trial.pair for trial in part], model.extractor)[0]
            for part in in_parts(drawn, lambda _: 1, 20)
        ]
        starts = {text[:80] for trial in drawn for side in trial.pair for text in side}
        unused = {
            f"case {author}": [text for text in works if not any(start in text for start in starts)]
            for author, works in texts_of(corpus).items()
        }
        unused = {author: works for author, works in unused.items() if works}
        kinds = {
            "None": model,
            "Half of the authors": adapted(data, name, 0),
            "8 authors": adapted(data, name, 0, 8),
            "5 authors": adapted(data, name, 0, 5),
            "Half, without labels": adapted(data, name, 0, None, False),
            "3 authors' texts, without labels": adapted(data, name, 0, 3, False),
            "The cases' own authors and texts": adapted(data, name, 1),
            "Half, and other texts by the cases' authors": with_reference(
                model, texts_of(half(corpora[name], 0)) | unused
            ),
            "Of the next set": adapted(data, SETS[(at + 1) % len(SETS)], 0),
            "Of the set before": adapted(data, SETS[at - 1], 0),
            "8 authors from each of the five": mixed,
        }
        for kind, system in kinds.items():
            ratios = [weigh(system, batch, topic=False).ratios.log10_lr for batch in batches]
            found[kind][name] = Result.of([trial.same for trial in drawn], np.concatenate(ratios))
    for kind, results in found.items():
        row(kind, *summary(results))


def oddities(data: Path) -> None:
    header("Both sides changed, and the reference not: mean; worst", "Change", *MEASURES)
    drawn = {name: cases(half(populations(data)[name], 1), 20) for name in SETS}
    for kind, change in (PERTURBATIONS | HELD_OUT).items():
        rng = np.random.default_rng(0)
        changed = {name: list(perturbed(trials, change, rng, both=True)) for name, trials in drawn.items()}
        found = {name: scored(adapted(data, name, 0), trials) for name, trials in changed.items()}
        row(kind.capitalize(), *summary(found))


def languages(data: Path) -> None:
    header("Other languages: mean; worst", "Reference", "Populations", *MEASURES)
    corpora = {
        name: corpus for name, corpus in populations(data, english=False).items() if len(corpus.works) >= 12
    }
    for kind in "None", "Half of the authors":
        found = {}
        for name, corpus in corpora.items():
            reference = None if kind == "None" else texts_of(half(corpus, 0))
            found[name] = scored(with_reference(samehand.load_model(), reference), cases(half(corpus, 1), 60))
        row(kind, len(found), *summary(found))


def _as_pairs(name: str, drawn) -> Pairs:
    questioned, known = zip(*(trial.pair for trial in drawn), strict=True)
    return Pairs(name, list(map(str, range(len(drawn)))), list(map(" ".join, questioned)), list(known))


def rivals(data: Path, recipes: Sequence[str] = ("impostors",), count: int = 100) -> None:
    """Each recipe is fitted and calibrated on cases of the same shape among the reference authors."""
    header("The same reference and cases: mean; worst", "System", *MEASURES, "AUC")
    for recipe in "samehand", *recipes:
        found = {}
        for name in SETS:
            fitted, drawn = (cases(half(populations(data)[name], side), count) for side in (0, 1))
            if recipe == "samehand":
                found[name] = scored(adapted(data, name, 0), drawn)
                continue
            system = choose_systems(recipes=[recipe])[0]
            system.fit(_as_pairs(name, fitted), [int(trial.same) for trial in fitted])
            found[name] = Result.of([trial.same for trial in drawn], system.log10_lr(_as_pairs(name, drawn)))
        row(recipe, *summary(found), f"{np.mean([result.auc for result in found.values()]):.2f}")


def speed(data: Path) -> None:
    header("Seconds", "Set", "Authors", "Fit", "`compare` without", "With")
    for name in "blogs", "books":
        corpus, start = populations(data)[name], time.perf_counter()
        population = samehand.Population(texts_of(corpus, 100))
        seconds, drawn = [time.perf_counter() - start], cases(half(corpus, 1), 20)
        for reference in None, population:
            start = time.perf_counter()
            for (questioned,), known in (trial.pair for trial in drawn):
                samehand.compare(questioned, known, reference=reference)
            seconds.append((time.perf_counter() - start) / len(drawn))
        row(
            name,
            population.summary.writers,
            f"{seconds[0]:.1f}",
            *(f"{time_taken:.3f}" for time_taken in seconds[1:]),
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (verdicts, references, oddities, languages, rivals, speed)}
    parser = parser_with_parts("benchmarks.population", __doc__, parts)
    parser.add_argument("--recipe", action="append", help="race this recipe; may be repeated")
    parser.add_argument("--cases", type=int, default=100, help="of each class in each set, for a race")
    arguments = parser.parse_args()
    if arguments.recipe:
        rivals(arguments.data, arguments.recipe, arguments.cases)
    else:
        run_parts("benchmarks.population", parts, arguments)
