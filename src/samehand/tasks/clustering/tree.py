"""A tree of texts: its branches, their support, its best cut, and Newick."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from samehand.array_types import Doubles
from samehand.files import printable

LINKAGES = "ward.D", "ward.D2", "average", "complete", "single"  # by their names in R's hclust


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes below `size` are texts; node `size + i` is row `i` of `joins`, SciPy's linkage matrix."""

    joins: Doubles

    @classmethod
    def of(cls, distances: Doubles, method: str = "ward.D2") -> Tree:
        """By one of the `LINKAGES`."""
        condensed = squareform(distances, checks=False)
        if method != "ward.D":
            return cls(linkage(condensed, method.removesuffix(".D2")))
        # SciPy squares the distances first and R's ward.D does not (Murtagh and Legendre 2014).
        joins = linkage(np.sqrt(condensed), "ward")
        joins[:, 2] **= 2
        return cls(joins)

    @property
    def size(self) -> int:
        return len(self.joins) + 1

    @cached_property
    def children(self) -> list[list[int]]:
        return self.joins[:, :2].astype(int).tolist()

    @cached_property
    def members(self) -> list[list[int]]:
        """The texts under each node."""
        members = [[leaf] for leaf in range(self.size)]
        for left, right in self.children:
            members.append(members[left] + members[right])
        return members

    @cached_property
    def sides(self) -> list[tuple[list[int], list[int]]]:
        """The texts on the two branches of each join."""
        return [(self.members[left], self.members[right]) for left, right in self.children]

    def support(self, others: Iterable[Tree]) -> Doubles:
        """For each join, the share of other trees that have exactly its texts on one branch."""
        trees = [other.branches() for other in others]
        found = Counter(branch for tree in trees for branch in tree)
        return np.array([found[branch] for branch in self.branches()]) / len(trees)

    def branches(self) -> list[int]:
        """Each join's texts, as the bits of a number."""
        masks = [1 << leaf for leaf in range(self.size)]
        for left, right in self.children:
            masks.append(masks[left] | masks[right])
        return masks[self.size :]

    def cut(self, gains: Doubles) -> NDArray[np.intp]:
        """The groups whose joins gain most in all, numbered from 1 in the order of the texts."""
        whole, best, kept = np.zeros((3, 2 * self.size - 1))
        for node, (children, gain) in enumerate(zip(self.children, gains, strict=True), self.size):
            whole[node] = whole[children].sum() + gain
            kept[node] = whole[node] > best[children].sum()
            best[node] = max(whole[node], best[children].sum())
        firsts = np.arange(self.size)
        for node in np.flatnonzero(kept).tolist():
            firsts[self.members[node]] = min(self.members[node])
        return np.unique(firsts, return_inverse=True)[1] + 1

    def newick(self, names: Sequence[str], support: Sequence[float]) -> str:
        """Branches carry their percentages."""
        parts = list(map(newick_name, names))
        heights = np.append(np.zeros(self.size), self.joins[:, 2])
        for node, (children, share) in enumerate(zip(self.children, support, strict=True), self.size):
            inner = ",".join(f"{parts[child]}:{heights[node] - heights[child]:.6f}" for child in children)
            parts[children[0]] = parts[children[1]] = ""
            parts.append(f"({inner}){share * 100:.0f}")
        return parts[-1] + ";\n"


def newick_name(name: str) -> str:
    """In quotes, so that it cannot be read as syntax."""
    return "'" + printable(" ".join(name.split())).replace("'", "''") + "'"
