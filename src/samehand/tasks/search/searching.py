"""Narrow the texts by their keys, sketches and features, and compare the best as `compare` does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from samehand.array_types import Doubles, Floats
from samehand.comparison.compare import verdict
from samehand.errors import SamehandError
from samehand.explanations import findings
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import TextFeatures
from samehand.files import Collection
from samehand.files.inputs import display_name
from samehand.files.parts import in_parts
from samehand.progress import Progress
from samehand.tasks.search.hits import Hit, Hits
from samehand.tasks.search.segments import Record
from samehand.tasks.search.sketches import is_foreign, query_keys
from samehand.tasks.search.snapshot import Rows, Snapshot
from samehand.threads import in_batches
from samehand.verifier.calibration import OVERLAP
from samehand.verifier.error_rates import like_case
from samehand.verifier.model import Model, probability
from samehand.verifier.pairs import DUPLICATE, Pair, PairFeatures, characters, tokenize_pairs

Pools = Callable[[int], Rows]  # from a candidate to the rows of its texts

# Chosen on forum posts, speeches and blogs, for the hits that are found in a given time.
_NEAREST, _ONE_IN = 2_000, 40  # texts whose sketches are weighed for a query: so many, or this share
_CANDIDATES, _FOREIGN = (100, 200_000), (1500, 2_000_000)  # texts and bytes that are then counted
_AUTHORS, _AUTHOR_TEXT = 40, 500_000  # candidates in a search by author, and the bytes pooled of each
_FOR_EACH_HIT, _SPARE = 3, 2  # candidates at least; and how many more than the hits are compared in full
_SMALLEST_COHORT = 20  # of fewer texts or authors, all are compared, and the ratio alone chooses
_QUERIES_TEXT, _QUERY = 400_000, 3_000  # characters that are searched together, and what each query adds
_STEPS = 8  # lengths to a doubling at which strangers' ratios are looked up


@dataclass(frozen=True)
class _Candidates:
    """Those of one query."""

    numbers: Rows  # of texts, or of authors
    estimates: Doubles  # of their log10 ratios; 0 where the sketches say nothing


@dataclass(frozen=True)
class _Compared:
    records: Sequence[Record]
    log10_lr: float
    pair: PairFeatures
    copies: Sequence[Record] = ()  # of the query
    score: float = 0.0


def search_index(
    index: Snapshot, queries: Iterable[Collection], top: int, by_author: bool, progress: Progress
) -> Hits:
    model, name = index.model, display_name(index.folder)
    if top < 1:
        raise SamehandError(f"The number of hits is {top}.\nAsk for 1 or more.")
    if by_author and not index.authors:
        raise SamehandError(
            f"{name}: its texts have no authors.\nIndex them with their authors, or search by text."
        )
    searched = len(index.authors) if by_author else len(index)
    hits, copies, cautions, done = list[Hit](), list[tuple[str, str]](), list[tuple[str, str]](), 0
    for part in queries:
        named = zip(part.documents, part.cleaned().texts, strict=True)
        total = round((done + len(part)) / part.share)
        for batch in in_parts(named if searched else [], lambda query: len(query[1]) + _QUERY, _QUERIES_TEXT):
            names, texts = zip(*batch, strict=True)
            profiles = _profiles([[text] for text in texts], model)
            found = _best(index, texts, profiles, top, by_author)
            for query, (best, copied), notes in zip(names, found, _cautions(profiles, model), strict=True):
                hits += [_hit(query, compared, searched, model) for compared in best]
                copies += [(query, record.document) for record in copied]
                cautions += [(query, note) for note in notes]
            done += len(batch)
            progress("Searching", done, total)
    return Hits(tuple(hits), searched, by_author, tuple(copies), tuple(cautions))


def _best(
    index: Snapshot, texts: Sequence[str], profiles: TextFeatures, top: int, by_author: bool
) -> Iterator[tuple[list[_Compared], list[Record]]]:
    """For each query, its hits by falling ratio, and the copies of it that were met.

    They are chosen by the sum of the log10 ratio and the score against the cohort.
    """
    least = max(_FOR_EACH_HIT * top, _SMALLEST_COHORT)
    candidates, pool = (_authors if by_author else _texts)(index, profiles, least)
    is_small = len(index.authors if by_author else index) < _SMALLEST_COHORT
    scores = [np.zeros(len(each.numbers)) for each in candidates]
    if not is_small:
        scores = _cohort_scores(index, texts, candidates, pool)
    wanted = _SMALLEST_COHORT if is_small else top + _SPARE
    for text, each, score in zip(texts, candidates, scores, strict=True):
        order, compared = np.argsort(-score - each.estimates, kind="stable"), list[_Compared]()
        # Only a full comparison finds copied runs. They raise the score, which then counts for nothing.
        while more := order[len(compared) :][: wanted - sum(not _overlaps(one) for one in compared)].tolist():
            compared += _compared(text, [index.records(pool(each.numbers[at])) for at in more], index.model)
        scored = [
            replace(one, score=one.log10_lr + float(score[at]) * (not _overlaps(one)))
            for one, at in zip(compared, order, strict=False)
        ]
        best = sorted(scored, key=lambda one: (-one.score, one.records[0].document))[:top]
        best.sort(key=lambda one: -one.log10_lr)
        yield best, [record for one in compared for record in one.copies]


def _overlaps(compared: _Compared) -> bool:
    return bool(compared.pair.copied[0] >= OVERLAP)


def _texts(index: Snapshot, queries: TextFeatures, least: int) -> tuple[list[_Candidates], Pools]:
    candidates = []
    nearest = index.nearest_texts.find(query_keys(queries), max(_NEAREST, len(index) // _ONE_IN, least))
    for query, (products, rows, foreign) in enumerate(zip(*nearest, is_foreign(queries), strict=True)):
        estimates = index.sketches.weigh(queries[query : query + 1], rows, products, index.model)
        count, size = _FOREIGN if foreign else _CANDIDATES
        order = np.argsort(-(products if foreign else estimates))[: max(count, least)]
        order = order[: max(np.searchsorted(np.cumsum(index.sizes(rows[order])), size), least)]
        candidates.append(_Candidates(rows[order], estimates[order] * ~foreign))
    return candidates, lambda row: np.array([row])


def _authors(index: Snapshot, queries: TextFeatures, least: int) -> tuple[list[_Candidates], Pools]:
    def pool(author: int) -> Rows:
        rows = index.authors[author]
        return rows[: np.searchsorted(np.cumsum(index.sizes(rows)), _AUTHOR_TEXT) + 1]

    nearest = index.nearest_authors.find(query_keys(queries), max(_AUTHORS, least))[1]
    return [_Candidates(authors, np.zeros(len(authors))) for authors in nearest], pool


def _cohort_scores(
    index: Snapshot, texts: Sequence[str], candidates: Sequence[_Candidates], pool: Pools
) -> list[Doubles]:
    """A candidate is counted once, however many of the queries have it."""
    cohort, sizes = index.cohort, [len(each.numbers) for each in candidates]
    askers, asked = np.repeat(np.arange(len(texts)), sizes), np.concatenate([c.numbers for c in candidates])
    queries, scores = cohort.vectors([[text] for text in texts]), np.zeros(len(asked))

    def score(batch: list[int]) -> None:
        known = cohort.vectors([[record.text for record in index.records(pool(one))] for one in batch])
        pairs = np.flatnonzero((asked >= batch[0]) & (asked <= batch[-1]))
        scores[pairs] = cohort.scores(queries[askers[pairs]], known[np.searchsorted(batch, asked[pairs])])

    list(in_batches(score, np.unique(asked).tolist(), lambda one: int(index.sizes(pool(one)).sum())))
    return np.split(scores, np.cumsum(sizes)[:-1])


def _profiles(passages: Sequence[Sequence[str]], model: Model) -> TextFeatures:
    return model.extractor.extract(
        TokenizedBatch.of(passages, model.extractor.lexicon), topic=model.weighs_topic
    )


def _compared(query: str, pools: Sequence[Sequence[Record]], model: Model) -> Iterator[_Compared]:
    def sides(pool: Sequence[Record]) -> Pair:
        return [query], [record.text for record in pool]

    def compared(part: list[Sequence[Record]]) -> list[_Compared]:
        batch, copies = tokenize_pairs(list(map(sides, part)), model.extractor)
        pairs, found = PairFeatures.of(batch, model.extractor, topic=model.weighs_topic), []
        for at, (pool, ratio) in enumerate(zip(part, model.ratios(pairs).log10_lr.tolist(), strict=True)):
            rest = [record for row, record in enumerate(pool) if row not in copies.get(at, ())]
            is_copy = len(pool) == 1 and pairs.copied[at] > DUPLICATE
            found.append(
                _Compared(
                    rest,
                    ratio,
                    pairs[at : at + 1],
                    pool if is_copy else [pool[row] for row in copies.get(at, ())],
                )
            )
        return found

    for part in in_batches(compared, pools, lambda pool: model.extractor.effort * characters(sides(pool))):
        yield from part


def _cautions(queries: TextFeatures, model: Model) -> Iterator[list[str]]:
    """What would hold back any ratio of each query's."""
    trust = model.calibration.trust(PairFeatures.alone(queries))[:, 0]
    for row, words, foreign in zip(trust, queries.words.tolist(), is_foreign(queries), strict=True):
        if foreign:
            yield ["It does not read as English, and candidates in other languages are found less surely."]
        else:
            yield findings.novelty_of_one(row, words)


def _hit(query: str, compared: _Compared, searched: int, model: Model) -> Hit:
    first, ratio = compared.records[0], compared.log10_lr
    return Hit(
        query=query,
        document=first.document,
        author=first.author or None,
        log10_lr=ratio,
        verdict=verdict(max(ratio - np.log10(searched), 0) if ratio > 0 else ratio),
        probability=float(probability(ratio, 1 / (searched + 1))),
        chance_hits=searched * _stranger_rate(model, ratio, compared.pair),
        copied=float(compared.pair.copied[0]),
        documents=len(compared.records),
        score=compared.score,
    )


def _stranger_rate(model: Model, log10_lr: float, pair: PairFeatures) -> float:
    """The share among the calibration's strangers of that length, with one more added.

    No true likelihood ratio is reached by more than its inverse of strangers (Royall 2000), and that is all
    that can be said where a model has no record of trials.
    """
    bound = min(10.0**-log10_lr, 1.0)
    if pair.uses_lists[0] or model.calibration.trials is None:
        return bound
    ratios = _strangers(
        model, round(_STEPS * float(np.log2(pair.length[0]))), bool(pair.has_several_texts[0])
    )
    return min(float(len(ratios) - np.searchsorted(ratios, log10_lr) + 1) / (len(ratios) + 1), bound)


@lru_cache(maxsize=128)
def _strangers(model: Model, step: int, several_texts: bool) -> Floats:
    trials = model.calibration.trials
    assert trials is not None
    return np.sort(trials.log10_lr[like_case(trials, 2 ** (step / _STEPS), several_texts) & ~trials.same])
