"""The majority-rule consensus of several trees (Margush and McMorris 1981)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from samehand.tasks.clustering.tree import Tree, newick_name


@dataclass(frozen=True, eq=False)
class ConsensusTree:
    """Nodes below `size` are texts. Node `size + i` is a branch with `children[i]`; the last is the root."""

    size: int
    children: list[list[int]]
    support: list[float]  # the share of the trees that have each branch

    @classmethod
    def of(cls, trees: Sequence[Tree], strength: float = 0.5) -> ConsensusTree:
        """The branches that more than half of the trees have, and at least the share `strength`."""
        size, found = trees[0].size, Counter(branch for tree in trees for branch in tree.branches())
        shares = {branch: count / len(trees) for branch, count in found.items()}
        kept = [branch for branch, share in shares.items() if share > 0.5 and share >= strength]
        # Two such branches are both in some tree, so one holds the other or they are apart.
        kept.sort(key=lambda branch: (branch.bit_count(), branch))
        children, highest = [], list(range(size))
        for node, branch in enumerate(kept, size):
            texts = [text for text in range(size) if branch >> text & 1]
            children.append(list(dict.fromkeys(highest[text] for text in texts)))
            for text in texts:
                highest[text] = node
        return cls(size, children, [shares[branch] for branch in kept])

    @cached_property
    def members(self) -> list[list[int]]:
        """The texts under each node."""
        members = [[leaf] for leaf in range(self.size)]
        for children in self.children:
            members.append([text for child in children for text in members[child]])
        return members

    def newick(self, names: Sequence[str]) -> str:
        """Branches carry their percentages, and have no lengths."""
        parts = dict(enumerate(map(newick_name, names)))
        for node, (children, share) in enumerate(zip(self.children, self.support, strict=True), self.size):
            parts[node] = f"({','.join(parts.pop(child) for child in children)}){share * 100:.0f}"
        return parts.popitem()[1] + ";\n"
