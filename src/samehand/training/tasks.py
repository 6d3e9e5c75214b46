"""Fit the few weights by which cluster and segment decide."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from samehand.progress import Progress, silent
from samehand.tasks.clustering import joins
from samehand.tasks.clustering.distances import style_table
from samehand.tasks.clustering.tree import Tree
from samehand.tasks.segmentation import boundaries
from samehand.tasks.segmentation import change_points as changes
from samehand.training.trials import Splice, passage, splice, whole_works
from samehand.verifier.authors import Text
from samehand.verifier.calibration import Doubles
from samehand.verifier.model import Model

Works = dict[str, list[str]]  # by author
Rng = np.random.Generator

_COLLECTIONS, _SPLICES = 90, 490
_BOOK = 10_000  # characters in a genre's usual work


def by_genre(texts: Sequence[Text]) -> tuple[list[Works], list[Works]]:
    """The genres of long works, and those of short ones, that have authors enough."""
    genres = defaultdict(list)
    for text in texts:
        genres[text.genre].append(text)
    found = [works for works in map(whole_works, genres.values()) if len(works) >= 14]
    long = [np.median([len(work) for own in works.values() for work in own]) > _BOOK for works in found]
    books, posts = (
        [w for w, is_long in zip(found, long, strict=True) if is_long == kind] for kind in (True, False)
    )
    return books, posts


def some_authors(books: list[Works], posts: list[Works], count: int, rng: Rng) -> Works:
    """Authors with several works: of one genre, or now and then of all the books. Posts are joined."""
    draw = rng.random()
    if draw < 0.25:
        own = posts[rng.integers(len(posts))]
        works = {a: ["\n".join(own[a][at::3]) for at in range(min(len(own[a]), 3))] for a in own}
    else:
        works = (
            books[rng.integers(len(books))]
            if draw < 0.75
            else {a: w for own in books for a, w in own.items()}
        )
    chosen = rng.permutation([author for author, own in works.items() if len(own) > 1])[:count]
    return {author: works[author] for author in chosen.tolist()}


def draw_collection(books: list[Works], posts: list[Works], rng: Rng) -> tuple[list[str], list[str]]:
    """Texts and their authors: from one author to many, and from one text each to several."""
    works = some_authors(books, posts, int(rng.choice([1, 2, 3, 5, 8, 12, 16])), rng)
    words, most = int(rng.choice([1000, 2500, 5000])), rng.choice([1, 3, 3, 4, 8]) if len(works) > 1 else 8
    chosen = [(own[at], a) for a, own in works.items() for at in rng.permutation(len(own))[:most]]
    if len(works) <= 3 and rng.random() < 0.5:  # a few authors with many chapters each
        words, chosen = 1000, [(own[at % len(own)], a) for a, own in works.items() for at in range(10)]
    return ["\n".join(passage(text, words, rng)) for text, _ in chosen], [author for _, author in chosen]


def join_trials(
    books: list[Works], posts: list[Works], model: Model, rng: Rng, progress: Progress
) -> Iterator[tuple[joins.Joins, Doubles]]:
    """For each collection: its joins, and the share of pairs across each with one author."""
    for done in range(_COLLECTIONS):
        texts, authors = draw_collection(books, posts, rng)
        distances = style_table(texts, model.extractor, True, silent).distances()
        tree, same = Tree.of(distances), np.equal.outer(authors, authors)
        shares = [
            same[np.ix_(tree.members[left], tree.members[right])].mean() for left, right in tree.children
        ]
        yield joins.Joins.of(tree, distances, texts, model, silent), np.array(shares)
        progress("Collections", done + 1, _COLLECTIONS)


def fit_joins(trials: Sequence[tuple[joins.Joins, Doubles]]) -> Doubles:
    signs = np.concatenate([np.where(shares > 0.5, 1, -1) for _, shares in trials])

    def loss(weights: Doubles) -> float:
        gains = np.concatenate([own.gains(weights) for own, _ in trials])
        return float(np.logaddexp(0, -signs * gains).sum() + weights @ weights / 6)

    return minimize(loss, np.zeros(len(joins.FEATURES))).x


def draw_splices(books: list[Works], count: int, rng: Rng) -> Iterator[tuple[Splice, bool]]:
    """With whether two authors wrote each. One in seven joins two works of one author."""
    for number in range(count):
        works = books[rng.integers(len(books))]
        kind, words = (
            number % 7,
            rng.choice([500, 1000, 1600, 1600, 2500, 6000], p=[0.15, 0.2, 0.25, 0.2, 0.12, 0.08]),
        )
        first, second = rng.permutation([a for a, own in works.items() if len(own) > (kind == 0)])[:2]
        own, others = (rng.permutation(np.array(works[author], object)) for author in (first, second))
        yield (
            splice(own[0], own[1] if kind == 0 else others[0] if kind % 2 else None, int(words), rng),
            kind % 2 == 1,
        )


def splice_trials(
    books: list[Works], model: Model, rng: Rng, progress: Progress
) -> Iterator[tuple[Doubles, Doubles, int, int | None, bool]]:
    """For each document: its boundaries' features, which have room, its words, the splice, and the answer."""
    for done, (trial, changed) in enumerate(draw_splices(books, _SPLICES, rng), 1):
        read, size = boundaries.Boundaries(trial.paragraphs, model), len(trial.paragraphs)
        room = changes.allowed(read, 0, size)
        if np.isfinite(room).any() and (trial.change is None or room[trial.change - 1] == 0):
            yield read.features(0, size)[0], room, read.starts[-1], trial.change, changed
        progress("Splices", done, _SPLICES)


def fit_splices(trials: Sequence[tuple[Doubles, Doubles, int, int | None, bool]]) -> tuple[Doubles, Doubles]:
    spliced = [
        (features, room, change - 1) for features, room, _, change, changed in trials if change and changed
    ]

    def loss(weights: Doubles) -> float:
        return float(
            weights @ weights / 20 - sum(log_softmax(f @ weights + room)[at] for f, room, at in spliced)
        )

    placing = minimize(loss, np.zeros(len(boundaries.FEATURES))).x
    best = [features[changes.best_place(features, room, placing)[0]] for features, room, *_ in trials]

    def cost(weights: Doubles) -> float:
        """The three kinds of document weigh the same, so that a new story is not taken for a new author."""
        total = weights @ weights / 6
        for features, (_, _, words, change, changed) in zip(best, trials, strict=True):
            odds = changes.change_odds(features, words, weights)
            total += np.logaddexp(0, -odds if changed else odds) * (3 if change and not changed else 1)
        return float(total)

    return placing, minimize(cost, np.zeros(len(placing) + 1)).x


def fit_tasks(
    texts: Sequence[Text], model: Model, progress: Progress = silent
) -> dict[str, dict[str, float]] | None:
    """From authors that the model was not trained on. None without enough of books, and of posts."""
    books, posts = by_genre(texts)
    if not books or not posts:
        return None
    rng = np.random.default_rng
    placing, changing = fit_splices(list(splice_trials(books, model, rng(0), progress)))
    fitted = {
        "joins": (joins.FEATURES, fit_joins(list(join_trials(books, posts, model, rng(0), progress)))),
        "placing": (boundaries.FEATURES, placing),
        "changing": ((*boundaries.FEATURES, "offset"), changing),
    }
    return {
        task: dict(zip(names, values.round(3).tolist(), strict=True))
        for task, (names, values) in fitted.items()
    }
