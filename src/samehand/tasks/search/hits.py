"""What a search returns."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, overload

from samehand.comparison.result import Verdict
from samehand.tasks.printing import Printed, counted, percent


@dataclass(frozen=True)
class Hit:
    """A text of the index, or an author's texts pooled, set against one query."""

    query: str
    document: str  # in a search by author, the first of the pooled texts
    author: str | None
    log10_lr: float  # as `compare` gives it
    verdict: Verdict  # `same` needs a ratio of ten times the number searched
    probability: float  # from prior odds of 1 to the number searched
    chance_hits: float  # how many strangers would score as high, at most, in a collection of this size
    copied: float  # the share of words that the two have in common runs, which are left out
    documents: int = 1  # how many were pooled
    score: float = 0.0  # by which it was chosen: `log10_lr` plus its similarity against the collection


@dataclass(frozen=True)
class Hits(Printed, Sequence[Hit]):
    """The best hits of each query in turn, best first."""

    hits: tuple[Hit, ...]
    searched: int  # texts, or authors
    by_author: bool
    copies: tuple[tuple[str, str], ...]  # each query and text that hold one another, which shows no style
    cautions: tuple[tuple[str, str], ...]  # each query that is short or unusual, and why
    reading_notes: tuple[str, ...] = ()  # how the queries were read, and what was left out of them

    def __len__(self) -> int:
        return len(self.hits)

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | Sequence[Hit]:
        return self.hits[at]

    def to_list(self) -> list[dict[str, Any]]:
        return [asdict(hit) for hit in self.hits]

    def table(self) -> dict[str, list[Any]]:
        return {name: [getattr(hit, name) for hit in self.hits] for name in Hit.__annotations__}

    def notes(self) -> Iterator[str]:
        yield from self.reading_notes
        for query, document in self.copies:
            yield f"{query} and {document} are copies, wholly or mostly. Copied text is no evidence of style."
        for query, caution in self.cautions:
            yield f"Caution, {query}: {caution}"
        if any(hit.verdict == "same" for hit in self.hits):
            yield 'A verdict of "same" is not proof, and imitation was not tested.'

    def lines(self) -> Iterator[str]:
        searched = counted(self.searched, "author" if self.by_author else "text")
        for query, hits in groupby(self.hits, lambda hit: hit.query):
            yield f"{query}, against {searched}"
            yield f"  {'log10 LR':>8}  {'By chance':>9}  {'Probability':>11}  {'Verdict':12}  Who or what"
            for hit in hits:
                chance = f"{hit.chance_hits:,.0f}" if hit.chance_hits >= 10 else f"{hit.chance_hits:.2g}"
                figures = (
                    f"{hit.log10_lr:+8.2f}  {chance:>9}  {percent(hit.probability):>11}  {hit.verdict:12}"
                )
                yield f"  {figures}  {self._name(hit)}"
            yield ""
        yield from self.notes()
        if self.hits:
            yield (
                f'"By chance" is how many of {searched} would score as high if all were by strangers of the '
                "query's own genre. Hits are leads, and not proof."
            )
        else:
            yield "The index holds no texts."

    def _name(self, hit: Hit) -> str:
        if self.by_author:
            return f"{hit.author} ({counted(hit.documents, 'text')})"
        return hit.document if hit.author is None else f"{hit.document}, by {hit.author}"
