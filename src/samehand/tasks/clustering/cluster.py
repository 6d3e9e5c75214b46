"""Which of these texts have one author?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.special import expit

from samehand.array_types import Doubles
from samehand.errors import SamehandError
from samehand.features.multilingual.identification import ENGLISH, language_name
from samehand.files import Collection
from samehand.progress import Progress, silent
from samehand.tasks.clustering.distances import StyleTable, style_table
from samehand.tasks.clustering.joins import FEATURES, Joins
from samehand.tasks.clustering.tree import Tree
from samehand.tasks.printing import Printed, counted
from samehand.tasks.ratios import task_weights
from samehand.tasks.texts import (
    CHARACTERS,
    as_collection,
    languages_of,
    main_language,
    path_name,
    reading_notes,
    without_copies,
)
from samehand.text import normalise
from samehand.verifier.storage import ModelSource, load_model

MOST_TEXTS = 2000
_REPLICATES = 100
_NEIGHBOURS = 3  # of each text in the network, as in stylo's
_FEW_WORDS, _FEW_TEXTS = 100, 6
_NEVER = -1e6
_SUREST = 0.99


@dataclass(frozen=True, eq=False)
class Clustering(Printed):
    documents: tuple[str, ...]
    clusters: tuple[int, ...]  # each text's group, from 1
    distances: Doubles = field(repr=False)
    tree: Tree = field(repr=False)
    support: tuple[float, ...] = field(repr=False)  # of each of the tree's joins
    chances: tuple[float, ...] = field(repr=False)  # that each join's two branches have one author
    cautions: tuple[str, ...]
    method: str
    path: str
    model: str

    @property
    def groups(self) -> list[list[str]]:
        groups: list[list[str]] = [[] for _ in range(max(self.clusters))]
        for document, number in zip(self.documents, self.clusters, strict=True):
            groups[number - 1].append(document)
        return groups

    @property
    def group_support(self) -> list[float | None]:
        """The bootstrap support of each group's branch; None for a text by itself."""
        return [values[-1] if values else None for values in self._by_group(self.support)]

    @property
    def group_confidence(self) -> list[float | None]:
        """The chance of one author at each group's weakest join; None for a text by itself."""
        return [min(values, default=None) for values in self._by_group(self.chances)]

    def _by_group(self, by_join: Sequence[float]) -> list[list[float]]:
        """The values of the joins inside each group, lowest join first."""
        inner: list[list[float]] = [[] for _ in range(max(self.clusters))]
        for members, value in zip(self.tree.members[self.tree.size :], by_join, strict=True):
            if len({self.clusters[member] for member in members}) == 1:
                inner[self.clusters[members[0]] - 1].append(value)
        return inner

    @property
    def map(self) -> Doubles:
        """Two coordinates for each text, by classical scaling of the distances (Torgerson 1952)."""
        squares, size = self.distances**2, len(self.documents)
        centred = squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares
        values, vectors = eigh(centred / 2, subset_by_index=(size - 2, size - 1))
        return (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]

    def newick(self) -> str:
        return self.tree.newick(self.documents, self.support)

    def table(self) -> dict[str, Sequence[Any]]:
        """The columns of `cluster -o`."""
        return {"document": self.documents, "cluster": self.clusters}

    def distance_table(self) -> dict[str, Sequence[Any]]:
        return {"(document)": self.documents} | dict(
            zip(self.documents, self.distances.round(6).tolist(), strict=True)
        )

    def edges(self) -> dict[str, Sequence[Any]]:
        """Gephi's edge table. Each text gives 3, 2 and 1 to its nearest neighbours (after Eder 2017)."""
        links: dict[tuple[int, int], int] = {}
        for text, row in enumerate(self.distances):
            near = [other for other in np.argsort(row, kind="stable").tolist() if other != text]
            for rank, other in enumerate(near[:_NEIGHBOURS]):
                link = min(text, other), max(text, other)
                links[link] = links.get(link, 0) + _NEIGHBOURS - rank
        source, target = ([self.documents[link[end]] for link in links] for end in (0, 1))
        return {
            "Source": source,
            "Target": target,
            "Type": ["Undirected"] * len(links),
            "Weight": [*links.values()],
        }

    def to_dict(self) -> dict[str, Any]:
        plain = "documents", "clusters", "group_confidence", "group_support", "cautions", "method", "path"
        return {name: getattr(self, name) for name in plain} | {"model": self.model, "newick": self.newick()}

    @property
    def headline(self) -> str:
        return f"{counted(len(self.documents), 'text')} in {counted(max(self.clusters), 'group')}."

    def lines(self) -> Iterator[str]:
        yield f"{self.headline} Method: {self.method}. Path: {self.path}."
        rows = zip(self.groups, self.group_confidence, self.group_support, strict=True)
        for number, (group, chance, share) in enumerate(rows, 1):
            sure = "" if chance is None else f" (confidence {chance:.0%}; branch support {share:.0%})"
            yield f"  {number}{sure}: " + ", ".join(group)
        if len(self.groups) < len(self.documents):
            yield "Confidence is the chance of one author. Support is only how steady the branch is."
        yield from (f"Caution: {caution}" for caution in self.cautions)


def cluster(
    texts: Any,
    *,
    model: ModelSource = None,
    features: StyleTable | None = None,
    progress: Progress = silent,
) -> Clustering:
    """Group texts by author, without being told how many authors there are.

    `texts` is a list, a mapping from names to texts, or the `Path` of a folder or table. The tree is built
    from `features`, such as Delta's z-scores, if they are given.
    """
    given, chosen = as_collection(texts, "text"), load_model(model)
    check_count(given)
    codes = languages_of(given.texts, chosen.extractor)
    language = main_language(codes)
    table = features or style_table(given.texts, chosen.extractor, language == ENGLISH, progress)
    distances = table.distances()
    tree = Tree.of(distances, table.linkage)
    joins = Joins.of(tree, distances, given.texts, chosen, progress)
    gains = joins.log_odds(task_weights(chosen, "joins", FEATURES))

    plain = [normalise(text) for text in given.texts]
    for join, members in enumerate(tree.members[tree.size :]):
        if len({plain[member] for member in members}) == 1:
            gains[join] = -_NEVER / MOST_TEXTS
        elif (
            len({codes[member] for member in members}) > 1
            or min(len(plain[m]) for m in members) < 25 * CHARACTERS
        ):
            gains[join] = _NEVER
    trees = []
    for drawn in table.resampled(_REPLICATES):
        trees.append(Tree.of(drawn, table.linkage))
        progress("Bootstrapping the tree", len(trees), _REPLICATES)
    return Clustering(
        documents=tuple(given.documents),
        clusters=tuple(tree.cut(gains).tolist()),
        distances=distances,
        tree=tree,
        support=tuple(tree.support(trees).tolist()),
        chances=tuple(expit(gains).clip(0, _SUREST).tolist()),
        cautions=(*_cautions(given.documents, plain, codes, joins.trust), *reading_notes(texts, given)),
        method=table.name,
        path=path_name(language),
        model=chosen.name,
    )


def check_count(texts: Collection) -> None:
    if not 2 <= len(texts) <= MOST_TEXTS:
        raise SamehandError(
            f"{texts.name}: there {'is 1 text' if len(texts) == 1 else f'are {len(texts):,} texts'}, and "
            f"clustering takes from 2 to {MOST_TEXTS:,}.\nGive a folder or a table of so many."
        )


def _cautions(
    names: Sequence[str], texts: Sequence[str], codes: Sequence[str], trust: Doubles
) -> Iterator[str]:
    def listed(chosen: Sequence[bool]) -> str:
        found = [name for name, is_chosen in zip(names, chosen, strict=True) if is_chosen]
        return ", ".join(found[:5]) + f" and {len(found) - 5:,} more" * (len(found) > 5)

    if len(set(codes)) > 1:
        spoken = ", ".join(sorted({language_name(code) for code in codes}))
        yield f"The texts are in several languages ({spoken}), which no group mixes. Give one at a time."
    if short := listed([len(text) < _FEW_WORDS * CHARACTERS for text in texts]):
        yield f"Too short to place with any confidence: {short}."
    left = without_copies([text[:20_000] for text in texts])[0]
    if copies := listed([2 * len(rest) < len(text[:20_000]) for rest, text in zip(left, texts, strict=True)]):
        yield f"Mostly a copy of other text, and placed by that and not by style: {copies}."
    if np.median(trust) < 0.5 and not (short or copies):
        yield (
            "The model was not calibrated on such texts, so trust the tree more than the groups, "
            'or adapt it with "samehand train".'
        )
    if len(texts) < _FEW_TEXTS:
        yield 'So few texts make uncertain groups. "samehand compare" says how strong the evidence is.'
