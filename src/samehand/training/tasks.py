"""Fit the few weights by which attribute, cluster and segment decide."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax

from samehand.array_types import Doubles
from samehand.features.multilingual.identification import ENGLISH
from samehand.progress import Progress, silent
from samehand.tasks.attribution import calibration
from samehand.tasks.attribution.attributor import Attributor
from samehand.tasks.attribution.candidates import Candidates
from samehand.tasks.clustering import joins
from samehand.tasks.clustering.distances import style_table
from samehand.tasks.clustering.tree import Tree
from samehand.tasks.segmentation.boundaries import FEATURES, Boundaries
from samehand.tasks.segmentation.change_points import CHANGE_FEATURES, ChangePoint, allowed
from samehand.training.trials import passage, splice, whole_works
from samehand.verifier.authors import Text
from samehand.verifier.model import Model

Works = dict[str, list[str]]  # by author
Rng = np.random.Generator
Rows = tuple[ArrayLike, Doubles, ArrayLike, ArrayLike]  # baseline log odds, features, targets, sample weights

_OPEN_SETS, _COLLECTIONS, _SPLICES = 110, 120, 980
# Against a missed one, so that nine in ten single works are left whole: by the encoder, and by word lists.
_FALSE_CHANGE_COSTS = 1.5, 3.0
_BOOK = 10_000  # characters in a genre's usual work
_LEAST_AUTHORS = 14  # with several works, in a genre
_SHARES = 0.45, 0.25, 0.3  # of the trials: English books, English posts, and books in other languages


class Genres:
    """The genres that have authors enough, by their language and by the length of their works."""

    def __init__(self, texts: Sequence[Text]) -> None:
        grouped = defaultdict(list)
        for text in texts:
            grouped[text.language, text.genre].append(text)
        self.kinds: tuple[list[tuple[str, Works]], ...] = [], [], []  # as `_SHARES`
        for (language, _), group in grouped.items():
            works = {author: written for author, written in whole_works(group).items() if len(written) > 1}
            if len(works) >= _LEAST_AUTHORS:
                is_short = np.median([len(work) for written in works.values() for work in written]) < _BOOK
                if language == ENGLISH or not is_short:
                    self.kinds[int(is_short) if language == ENGLISH else 2].append((language, works))

    def draw(self, count: int, rng: Rng, *, posts: bool = True) -> tuple[str, Works]:
        """A language, and up to so many authors of one genre with their works in a random order."""
        shares = np.multiply(_SHARES, [bool(kind) for kind in self.kinds]) * [1, posts, 1]
        kind = self.kinds[rng.choice(3, p=shares / shares.sum())]
        language, works = kind[rng.integers(len(kind))]
        authors = rng.permutation(list(works))[:count].tolist()
        return language, {a: [works[a][at] for at in rng.permutation(len(works[a]))] for a in authors}


def open_set_rows(genres: Genres, model: Model, rng: Rng) -> Rows:
    """One attribution, in which as many texts are by strangers as by the candidates."""
    count = int(rng.choice([3, 3, 3, 3, 4, 4, 6, 10, 16, 30]))
    language, works = genres.draw(count + min(count + 2, 8), rng)
    names, words = list(works)[: min(count, len(works) - 4)], int(rng.choice([300, 1000, 2500, 2500]))
    known = [(name, work[:30_000]) for name in names for work in works[name][1:13]]
    candidates = Candidates.of(
        [work for _, work in known], [a for a, _ in known], [*map(str, range(len(known)))]
    )
    asked = [*names[:8], *list(works)[len(names) :][: len(names)]]
    texts = ["\n".join(passage(works[author][0], words, rng)) for author in asked]
    evidence = Attributor(candidates, model, False, None, language, silent).assess(texts).evidence
    assert evidence is not None
    present = np.isin(asked, names)
    return evidence.baseline, evidence.features, present, len(asked) / 2 / np.bincount(present)[present * 1]


def join_rows(genres: Genres, model: Model, rng: Rng) -> Rows:
    """One collection's joins. The target is the share of the pairs across each that have one author."""
    language, works = genres.draw(int(rng.choice([1, 2, 3, 5, 8, 12, 16])), rng)
    words, most = int(rng.choice([1000, 2500, 5000])), rng.choice([1, 3, 3, 4, 8]) if len(works) > 1 else 8
    chosen = [(work, author) for author, written in works.items() for work in written[:most]]
    if len(works) <= 3 and rng.random() < 0.5:  # a few authors with many chapters each
        words, chosen = 1000, [(w[at % len(w)], author) for author, w in works.items() for at in range(10)]
    texts, authors = ["\n".join(passage(work, words, rng)) for work, _ in chosen], [a for _, a in chosen]
    distances = style_table(texts, model.extractor, language == ENGLISH, silent).distances()
    tree, same = Tree.of(distances), np.equal.outer(authors, authors)
    found = joins.Joins.of(tree, distances, texts, model, silent)
    shares = [same[np.ix_(*sides)].mean() for sides in tree.sides]
    return found.baseline, found.features, shares, np.ones(len(shares))


def spliced_documents(
    genres: Genres, model: Model, rng: Rng, progress: Progress
) -> Iterator[tuple[Boundaries, int | None, bool]]:
    """Each with its splice, and whether two authors wrote it. A quarter join two works of one author."""
    for number in range(_SPLICES):
        first, second = genres.draw(2, rng, posts=False)[1].values()
        words = rng.choice([500, 1000, 1600, 2500, 6000], p=[0.2, 0.25, 0.35, 0.15, 0.05])
        trial = splice(first[0], (first[1], second[0], None, second[0])[number % 4], int(words), rng)
        boundaries = Boundaries(trial.paragraphs, model)
        places = allowed(boundaries, 0, len(trial.paragraphs))
        if len(places) and trial.change in (None, *places):
            yield boundaries, trial.change, number % 2 == 1
        progress("Splices", number + 1, _SPLICES)


def fit_segmentation(genres: Genres, model: Model, progress: Progress) -> dict[str, dict[str, float]]:
    """First where a change is, given that there is one; then whether the likeliest place is one."""
    documents = [
        (boundaries, (0, size, allowed(boundaries, 0, size)), change, changed)
        for boundaries, change, changed in spliced_documents(
            genres, model, np.random.default_rng(0), progress
        )
        for size in [len(boundaries.paragraphs)]
    ]
    spliced = [(b.features(*span), span[2] == change) for b, span, change, changed in documents if changed]

    def loss(weights: Doubles) -> float:
        return weights @ weights / 200 - sum(log_softmax(rows @ weights)[at].sum() for rows, at in spliced)

    placing = _named(FEATURES, minimize(loss, np.zeros(len(FEATURES))).x)
    placed, rows = replace(model, tasks={"placing": placing}), list[Rows]()
    for boundaries, span, _, changed in documents:
        boundaries.model = placed
        best = ChangePoint.among(boundaries, *span)
        baseline = best.log_odds(np.zeros(len(CHANGE_FEATURES)), boundaries.starts[-1])
        cost = _FALSE_CHANGE_COSTS[int(best.features[CHANGE_FEATURES.index("word lists")])]
        rows.append(([baseline], best.features[None], [changed], [1 if changed else cost]))
    return {"placing": placing, "changing": _named(CHANGE_FEATURES, fit_logistic(rows))}


def fit_logistic(trials: Sequence[Rows]) -> Doubles:
    """A logistic regression on top of baseline log odds, which scikit-learn's cannot take."""
    baseline, features, targets, sample_weight = map(np.concatenate, zip(*trials, strict=True))

    def loss(weights: Doubles) -> float:
        log_odds = baseline + features @ weights
        return float(sample_weight @ (np.logaddexp(0, log_odds) - targets * log_odds) + weights @ weights / 6)

    return minimize(loss, np.zeros(features.shape[1])).x


def fit_tasks(
    texts: Sequence[Text], model: Model, progress: Progress = silent
) -> dict[str, dict[str, float]] | None:
    """From authors that the model was not trained on. None without enough English books and posts."""
    genres = Genres(texts)
    if not all(genres.kinds[:2]):
        return None
    tasks = fit_segmentation(genres, model, progress)
    for task, names, draw, count in (
        ("open set", calibration.FEATURES, open_set_rows, _OPEN_SETS),
        ("joins", joins.FEATURES, join_rows, _COLLECTIONS),
    ):
        rng, trials = np.random.default_rng(0), list[Rows]()
        while len(trials) < count:
            trials.append(draw(genres, model, rng))
            progress(f"Trials for the {task}", len(trials), count)
        tasks[task] = _named(names, fit_logistic(trials))
    return tasks


def _named(names: Sequence[str], weights: Doubles) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))
