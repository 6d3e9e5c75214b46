"""Cluster texts by Delta: one tree, or the consensus of the trees over a range of most frequent words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any

from scipy.spatial.distance import squareform

from samehand.array_types import Doubles
from samehand.progress import Progress, silent
from samehand.recipes.delta import Distance, NgramFrequencies, deltas, eder_weights
from samehand.stylometry.components import PrincipalComponents
from samehand.stylometry.settings import DeltaSettings
from samehand.tasks.clustering.cluster import Clustering, check_count, cluster
from samehand.tasks.clustering.consensus import ConsensusTree
from samehand.tasks.clustering.distances import StyleTable
from samehand.tasks.clustering.tree import Tree
from samehand.tasks.printing import counted
from samehand.tasks.texts import as_collection, distinct, reading_notes
from samehand.text.ngrams import ngram_name
from samehand.verifier.storage import ModelSource

_LISTED = 30  # branches; a picture shows the rest


@dataclass(frozen=True, eq=False, kw_only=True)
class DeltaClustering(Clustering):
    """With a `consensus`, `distances` is the mean over the range, and `tree` is the tree of that mean."""

    settings: DeltaSettings
    counter: NgramFrequencies = field(repr=False)
    frequencies: Doubles = field(repr=False)  # one row a text, one column for each of `counter.words_`
    consensus: ConsensusTree | None = field(repr=False)
    each: list[Doubles] = field(repr=False)  # the condensed distances of each tree in the consensus

    @cached_property
    def components(self) -> PrincipalComponents:
        return PrincipalComponents.of(self.counter.z_scores(self.frequencies), self.counter.words_)

    @property
    def leaves(self) -> list[int]:
        """The texts in the order of the tree that is drawn."""
        return (self.consensus or self.tree).members[-1]

    @property
    def branches(self) -> list[tuple[list[str], float]]:
        """The texts and support of each branch of the consensus, from the smallest. The root is left out."""
        if not (tree := self.consensus):
            return []
        inner = zip(tree.members[tree.size : -1], tree.support, strict=False)
        return [([self.documents[text] for text in members], share) for members, share in inner]

    def newick(self) -> str:
        return self.consensus.newick(self.documents) if self.consensus else super().newick()

    def frequency_table(self) -> dict[str, Sequence[Any]]:
        return frequency_table(self.counter.words_, self.documents, self.frequencies)

    def edges(self) -> dict[str, Sequence[Any]]:
        """Over a range the weights add up, which gives the consensus network (Eder 2017)."""
        if not self.consensus:
            return super().edges()
        links: Counter[tuple[str, str]] = Counter()
        for condensed in self.each:
            tree_edges = replace(self, distances=squareform(condensed), consensus=None).edges()
            links.update(
                dict(
                    zip(
                        zip(tree_edges["Source"], tree_edges["Target"], strict=True),
                        tree_edges["Weight"],
                        strict=True,
                    )
                )
            )
        source, target = zip(*links, strict=True)
        kinds = ["Undirected"] * len(links)
        return {"Source": source, "Target": target, "Type": kinds, "Weight": [*links.values()]}

    def to_dict(self) -> dict[str, Any]:
        branches = [{"documents": texts, "support": share} for texts, share in self.branches]
        places = {"explained": self.components.explained, "scores": self.components.scores.tolist()}
        consensus = {"trees": len(self.each), "branches": branches} if self.consensus else None
        return super().to_dict() | {"consensus": consensus, "components": places}

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        if self.consensus:
            found = self.branches
            what = "with the share that have each branch:" if found else "which agree on no branch."
            yield f"Consensus of {counted(len(self.each), 'tree')}, {what}"
            for texts, share in found[:_LISTED]:
                yield f"  {share:4.0%}: " + ", ".join(texts[:12]) + _more(len(texts) - 12)
            yield from [f" {_more(len(found) - _LISTED)}; --picture draws them all."] * (len(found) > _LISTED)


@dataclass(frozen=True, kw_only=True)
class _RangeTable(StyleTable):
    """Its bootstrap trees come from each number of most frequent words, and not from resampled features."""

    each: list[Doubles]

    def distances(self) -> Doubles:
        return squareform(sum(self.each) / len(self.each))

    def resampled(self, count: int) -> Iterator[Doubles]:
        return map(squareform, self.each)


def delta_cluster(
    texts: Any,
    settings: DeltaSettings | None = None,
    *,
    model: ModelSource = None,
    progress: Progress = silent,
) -> DeltaClustering:
    """As `cluster`, with a tree by Delta. The model only decides which branches are one author's."""
    settings = settings or DeltaSettings()
    read = as_collection(texts, "text")
    given = settings.sampled(read)
    check_count(given)
    counter = settings.counter()
    frequencies = counter.fit_frequencies(given.texts)
    values = counter.scaled(frequencies, settings.distance)
    counts = sorted({min(count, len(counter.words_)) for count in settings.counts})

    each: list[Doubles] = []
    table, consensus = replace(_table(values, settings.distance), linkage=settings.linkage), None
    if len(settings.counts) > 1:
        for count in counts:
            each.append(squareform(_table(values[:, :count], settings.distance).distances()))
            progress("Building the trees", len(each), len(counts))
        table = _RangeTable(values, linkage=settings.linkage, each=each)
        trees = [Tree.of(squareform(condensed), settings.linkage) for condensed in each]
        consensus = ConsensusTree.of(trees, settings.consensus)

    found = cluster(given, model=model, features=replace(table, name=str(settings)), progress=progress)
    found = replace(
        found, cautions=(*found.cautions, *_cautions(settings, counts), *reading_notes(texts, read))
    )
    return DeltaClustering(
        **{part.name: getattr(found, part.name) for part in fields(found)},
        settings=settings,
        counter=counter,
        frequencies=frequencies,
        consensus=consensus,
        each=each,
    )


def frequency_table(
    words: Sequence[str], documents: Sequence[str], frequencies: Doubles
) -> dict[str, Sequence[Any]]:
    """As stylo writes it: one row a word, one column a text, in percent."""
    return dict(zip(distinct(["(word)", *documents]), [words, *frequencies.tolist()], strict=True))


def _table(values: Doubles, distance: Distance) -> StyleTable:
    if distance != "eder":
        return StyleTable(values, partial(deltas, distance=distance))
    # The weights go into the values, so that a feature keeps its own when the features are resampled.
    width = values.shape[1]
    return StyleTable(values * eder_weights(width) * width, partial(deltas, distance="burrows"))


def _cautions(settings: DeltaSettings, counts: list[int]) -> Iterator[str]:
    if counts[-1] < settings.counts[-1]:
        kind = ngram_name(settings.features, settings.ngram_size)
        yield f"There are only {counts[-1]:,} different {kind} to count, and not {settings.counts[-1]:,}."
    if len(counts) == 1 < len(settings.counts):
        yield "The whole range gives one tree, so the support of its branches means nothing."


def _more(count: int) -> str:
    return f" and {count:,} more" if count > 0 else ""
