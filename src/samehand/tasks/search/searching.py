"""Find candidates by their keys, weigh them by their profiles, and compare the best as `compare` does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from samehand.batches import in_batches
from samehand.errors import SamehandError
from samehand.evidence.profiles import Profiles
from samehand.evidence.reading import Reading
from samehand.files import Collection
from samehand.files.inputs import display_name
from samehand.files.parts import in_parts
from samehand.progress import Progress
from samehand.tasks.search.chance import stranger_rate
from samehand.tasks.search.hits import Hit, Hits
from samehand.tasks.search.keys import is_foreign, keys_of
from samehand.tasks.search.segments import Record
from samehand.tasks.search.snapshot import Snapshot
from samehand.verifier import findings
from samehand.verifier.comparison import DUPLICATE, read_without_copies, verdict
from samehand.verifier.measurements import Measurements, measure
from samehand.verifier.model import Model, probability

_CANDIDATES, _CANDIDATE_TEXT = 500, 600_000  # a query's, unless they have more characters than this
_AUTHORS, _AUTHOR_TEXT = 40, 500_000  # the same by author, and the characters pooled of each
_FOR_EACH_HIT = 3  # candidates at least
_QUERIES_TEXT, _QUERY = (
    200_000,
    3_000,
)  # characters of queries that are searched together, and each one's cost


@dataclass(frozen=True)
class _Compared:
    records: Sequence[Record]
    log10_lr: float
    pair: Measurements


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
            profiles = _profiles(texts, model)
            found = (_authors if by_author else _texts)(index, texts, profiles, top)
            for query, (compared, copied), doubts in zip(names, found, _doubts(profiles, model), strict=True):
                best = sorted(compared, key=lambda own: (-own.log10_lr, own.records[0].document))[:top]
                hits += [_hit(query, own, searched, model) for own in best]
                copies += [(query, record.document) for record in copied]
                cautions += [(query, doubt) for doubt in doubts]
            done += len(batch)
            progress("Searching", done, total)
    return Hits(tuple(hits), searched, by_author, tuple(copies), tuple(cautions))


def _texts(
    index: Snapshot, texts: Sequence[str], queries: Profiles, top: int
) -> Iterator[tuple[list[_Compared], list[Record]]]:
    """For each query, at least `top` texts compared in full, and its copies."""
    model, least = index.model, _FOR_EACH_HIT * top
    records: dict[int, Record] = {}
    candidates = []
    for rows in index.nearest_texts.rows(keys_of(queries, model, queries=True), max(_CANDIDATES, least)):
        rows = rows[: max(np.searchsorted(np.cumsum(index.sizes(rows)), _CANDIDATE_TEXT), least)]
        unread = np.array([row for row in rows.tolist() if row not in records], np.int64)
        records.update(zip(unread.tolist(), index.records(unread), strict=True))
        candidates.append(rows)

    # A text is profiled once, however many of the queries it is a candidate for.
    askers, asked = np.repeat(np.arange(len(texts)), list(map(len, candidates))), np.concatenate(candidates)
    ratios = np.zeros(len(asked))

    def weigh(rows: list[int]) -> None:
        own = np.flatnonzero((asked >= rows[0]) & (asked <= rows[-1]))
        known = _profiles([records[row].text for row in rows], model)[np.searchsorted(rows, asked[own])]
        ratios[own] = model.weigh(Measurements.between(queries[askers[own]], known)).log10_lr

    list(in_batches(weigh, sorted(records), lambda row: len(records[row].text)))
    for query, (rows, foreign) in enumerate(zip(candidates, is_foreign(queries), strict=True)):
        # Profiles know nothing of copied runs or other languages, so a ratio can change when it is compared.
        hopes, compared = np.where(foreign, np.inf, ratios[askers == query]), dict[int, _Compared]()
        while best := [
            at
            for at in np.argsort(-hopes, kind="stable")[: None if foreign else top].tolist()
            if at not in compared
        ]:
            for at, own in zip(
                best, _compared(texts[query], [[records[rows[at]]] for at in best], model), strict=True
            ):
                hopes[at], compared[at] = own.log10_lr, own
        yield (
            list(compared.values()),
            [own.records[0] for own in compared.values() if own.pair.copied[0] > DUPLICATE],
        )


def _authors(
    index: Snapshot, texts: Sequence[str], queries: Profiles, top: int
) -> Iterator[tuple[list[_Compared], list[Record]]]:
    """For each query, the nearest authors compared in full, and the copies that were left out of them."""
    model = index.model
    nearest = index.nearest_authors.rows(
        keys_of(queries, model, queries=True), max(_AUTHORS, _FOR_EACH_HIT * top)
    )
    for text, authors in zip(texts, nearest, strict=True):
        pools = []
        for rows in (index.authors[author] for author in authors):
            pools.append(
                index.records(rows[: np.searchsorted(np.cumsum(index.sizes(rows)), _AUTHOR_TEXT) + 1])
            )
        compared, copies = _compared(text, pools, model), list[Record]()
        for at, own in enumerate(compared):
            if own.pair.copied[0] > DUPLICATE:
                left_out = read_without_copies(text, [record.text for record in own.records], model.profiler)[
                    1
                ]
                copies += [own.records[copy] for copy in left_out] or own.records[:1]
                (compared[at],) = _compared(
                    text, [[r for n, r in enumerate(own.records) if n not in left_out]], model
                )
        yield compared, copies


def _profiles(texts: Sequence[str], model: Model) -> Profiles:
    reading = Reading.of([[text] for text in texts], model.profiler.lexicon)
    return model.profiler.profile(reading, topic=model.weighs_topic)


def _compared(query: str, pools: Sequence[Sequence[Record]], model: Model) -> list[_Compared]:
    pairs = measure([([query], [record.text for record in pool]) for pool in pools], model.profiler)
    ratios = model.weigh(pairs).log10_lr.tolist()
    return [_Compared(pool, ratios[at], pairs[at : at + 1]) for at, pool in enumerate(pools)]


def _doubts(queries: Profiles, model: Model) -> Iterator[list[str]]:
    """What would hold back any ratio of each query's."""
    trust = model.calibration.trust(Measurements.between(queries, queries))[:, 0]
    for own, words, foreign in zip(trust, queries.words.tolist(), is_foreign(queries), strict=True):
        if foreign:
            yield ["It does not read as English, and candidates in other languages are found less surely."]
        else:
            yield findings.doubts_of_one(own, words)


def _hit(query: str, own: _Compared, searched: int, model: Model) -> Hit:
    first, ratio = own.records[0], own.log10_lr
    english = own.pair.foreign is None or not own.pair.foreign["languages"][0, 0]
    return Hit(
        query=query,
        document=first.document,
        author=first.author or None,
        log10_lr=ratio,
        verdict=verdict(max(ratio - np.log10(searched), 0) if ratio > 0 else ratio),
        probability=float(probability(ratio, 1 / (searched + 1))),
        chance_hits=searched * stranger_rate(model, ratio, float(own.pair.length[0]), english=english),
        copied=float(own.pair.copied[0]),
        documents=len(own.records),
    )
