import numpy as np

from samehand.tasks.clustering.consensus import ConsensusTree
from samehand.tasks.clustering.tree import Tree


def tree(*joins):
    return Tree(np.array([[*join, 1, 0] for join in joins], float))


AB_CD, AB_C, AC_BD = tree((0, 1), (2, 3), (4, 5)), tree((0, 1), (4, 2), (5, 3)), tree((0, 2), (1, 3), (4, 5))


def test_only_the_branches_of_a_majority_stay():
    assert ConsensusTree.of([AB_CD, AB_C, AC_BD]).newick("abcd") == "(('a','b')67,'c','d')100;\n"


def test_rival_branches_with_half_each_both_go():
    assert ConsensusTree.of([AB_CD, AC_BD]).newick("abcd") == "('a','b','c','d')100;\n"


def test_a_greater_strength_keeps_fewer():
    trees = [AB_C, AB_C, AB_CD]
    assert ConsensusTree.of(trees).newick("abcd") == "((('a','b')100,'c')67,'d')100;\n"
    assert ConsensusTree.of(trees, 1).newick("abcd") == "(('a','b')100,'c','d')100;\n"
