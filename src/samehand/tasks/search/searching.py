"""Narrow the texts by their keys, sketches and profiles, and compare the best as `compare` does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.features.extractor import TextFeatures
from samehand.files import Collection
from samehand.files.inputs import display_name
from samehand.files.parts import in_parts
from samehand.progress import Progress
from samehand.tasks.search.chance import stranger_rate
from samehand.tasks.search.hits import Hit, Hits
from samehand.tasks.search.segments import Record
from samehand.tasks.search.sketches import is_foreign, query_keys
from samehand.tasks.search.snapshot import Rows, Snapshot
from samehand.threads import in_batches
from samehand.verifier import findings
from samehand.verifier.calibration import Doubles
from samehand.verifier.comparison import verdict
from samehand.verifier.model import Model, probability
from samehand.verifier.pairs import DUPLICATE, Pair, PairFeatures, characters, tokenize_pairs

Pools = Callable[[int], Rows]  # from a candidate to the rows of its texts

# Chosen on passages of the training data, for the share of the exact top ten that is found.
_NEAREST, _ONE_IN = 2_000, 40  # texts whose sketches are weighed for a query: so many, or this share
_CANDIDATES, _FOREIGN = 40, 300  # those that are then profiled, for English and for another language
_FOR_EACH_HIT = 3  # candidates at least
_CANDIDATE_TEXT = 600_000  # bytes; long texts have fewer candidates
_AUTHOR_TEXT = 500_000  # bytes that are pooled of one author
_QUERIES_TEXT, _QUERY = 400_000, 3_000  # characters that are searched together, and what each query adds


@dataclass(frozen=True)
class _Compared:
    records: Sequence[Record]
    log10_lr: float
    pair: PairFeatures
    copies: Sequence[Record] = ()  # of the query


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
            candidates, pool = (_authors if by_author else _texts)(index, profiles, _FOR_EACH_HIT * top)
            hopes, foreign = _weighed(index, profiles, candidates, pool), is_foreign(profiles)
            for at, (query, doubts) in enumerate(zip(names, _doubts(profiles, model), strict=True)):
                pools = list(map(pool, candidates[at]))
                # Profiles say nothing of another language, so there every candidate is compared.
                compared = _best(index, texts[at], pools, hopes[at], len(pools) if foreign[at] else top)
                hits += [_hit(query, own, searched, model) for own in compared[:top]]
                copies += [(query, record.document) for own in compared for record in own.copies]
                cautions += [(query, doubt) for doubt in doubts]
            done += len(batch)
            progress("Searching", done, total)
    return Hits(tuple(hits), searched, by_author, tuple(copies), tuple(cautions))


def _texts(index: Snapshot, queries: TextFeatures, least: int) -> tuple[list[Rows], Pools]:
    """Each query's candidates, and the text of each."""
    model, candidates = index.model, []
    nearest = index.nearest_texts.find(query_keys(queries), max(_NEAREST, len(index) // _ONE_IN, least))
    for query, (products, rows, foreign) in enumerate(zip(*nearest, is_foreign(queries), strict=True)):
        own = queries[query : query + 1]
        rows = rows[np.argsort(-(products if foreign else index.sketches.weigh(own, rows, products, model)))]
        affordable = np.searchsorted(np.cumsum(index.sizes(rows)), _CANDIDATE_TEXT // model.extractor.effort)
        candidates.append(rows[: max(min(affordable, _FOREIGN if foreign else _CANDIDATES), least)])
    return candidates, lambda row: np.array([row])


def _authors(index: Snapshot, queries: TextFeatures, least: int) -> tuple[list[Rows], Pools]:
    """Each query's candidate authors, and the texts of each."""

    def pool(author: int) -> Rows:
        rows = index.authors[author]
        return rows[: np.searchsorted(np.cumsum(index.sizes(rows)), _AUTHOR_TEXT) + 1]

    count = max(_CANDIDATES // index.model.extractor.effort, least)
    return list(index.nearest_authors.find(query_keys(queries), count)[1]), pool


def _weighed(index: Snapshot, queries: TextFeatures, candidates: list[Rows], pool: Pools) -> list[Doubles]:
    """Ratios from profiles. A candidate is profiled once, however many of the queries have it."""
    model, sizes = index.model, list(map(len, candidates))
    askers, asked = np.repeat(np.arange(len(queries)), sizes), np.concatenate(candidates)
    ratios = np.zeros(len(asked))

    def weigh(batch: list[int]) -> None:
        own = np.flatnonzero((asked >= batch[0]) & (asked <= batch[-1]))
        known = _profiles([[record.text for record in index.records(pool(one))] for one in batch], model)
        pairs = PairFeatures.between(queries[askers[own]], known[np.searchsorted(batch, asked[own])])
        ratios[own] = model.ratios(pairs).log10_lr

    def size(one: int) -> int:
        return model.extractor.effort * int(index.sizes(pool(one)).sum())

    list(in_batches(weigh, np.unique(asked).tolist(), size))
    return np.split(ratios, np.cumsum(sizes)[:-1])


def _best(index: Snapshot, query: str, pools: Sequence[Rows], hopes: Doubles, top: int) -> list[_Compared]:
    """Compare in full until the `top` are all compared: profiles know nothing of copied runs."""
    compared: dict[int, _Compared] = {}
    while best := [at for at in np.argsort(-hopes, kind="stable")[:top].tolist() if at not in compared]:
        own = list(_compared(query, [index.records(pools[at]) for at in best], index.model))
        compared.update(zip(best, own, strict=True))
        hopes[best] = [one.log10_lr for one in own]
    return sorted(compared.values(), key=lambda own: (-own.log10_lr, own.records[0].document))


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


def _doubts(queries: TextFeatures, model: Model) -> Iterator[list[str]]:
    """What would hold back any ratio of each query's."""
    trust = model.calibration.trust(PairFeatures.alone(queries))[:, 0]
    for own, words, foreign in zip(trust, queries.words.tolist(), is_foreign(queries), strict=True):
        if foreign:
            yield ["It does not read as English, and candidates in other languages are found less surely."]
        else:
            yield findings.novelty_of_one(own, words)


def _hit(query: str, own: _Compared, searched: int, model: Model) -> Hit:
    first, ratio = own.records[0], own.log10_lr
    return Hit(
        query=query,
        document=first.document,
        author=first.author or None,
        log10_lr=ratio,
        verdict=verdict(max(ratio - np.log10(searched), 0) if ratio > 0 else ratio),
        probability=float(probability(ratio, 1 / (searched + 1))),
        chance_hits=searched * stranger_rate(model, ratio, own.pair),
        copied=float(own.pair.copied[0]),
        documents=len(own.records),
    )
