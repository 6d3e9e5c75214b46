import json
from itertools import combinations
from statistics import mean, stdev

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from samehand import SamehandError
from samehand.stylometry import DeltaSettings, PrincipalComponents, delta_cluster
from samehand.stylometry.settings import parse_mfw
from samehand.tasks.clustering.tree import Tree


@pytest.fixture(scope="module")
def corpus(write_as):
    return {f"{name}{n}": write_as(writer, 600, n) for writer, name in enumerate("abc") for n in range(3)}


def by_formula(table, distance):
    """One term at a time, as stylo's dist.delta, dist.eder, dist.wurzburg and dist.minmax define them."""
    n = len(table[0])
    columns = list(zip(*table, strict=True))
    z = [
        [(f - mean(column)) / stdev(column) for f, column in zip(row, columns, strict=True)] for row in table
    ]
    formula = {
        "burrows": lambda a, b: sum(abs(a[i] - b[i]) for i in range(n)) / n,
        "eder": lambda a, b: sum(abs(a[i - 1] - b[i - 1]) * (n - i + 2) / n for i in range(1, n + 1)),
        "cosine": lambda a, b: 1 - np.dot(a, b) / np.sqrt(np.dot(a, a) * np.dot(b, b)),
        "minmax": lambda a, b: 1 - sum(map(min, a, b, strict=False)) / sum(map(max, a, b, strict=False)),
    }[distance]
    return squareform([formula(a, b) for a, b in combinations(table if distance == "minmax" else z, 2)])


@pytest.mark.parametrize("distance", ["burrows", "eder", "cosine", "minmax"])
def test_distances_follow_their_formulas_from_the_exported_table(corpus, distance):
    result = delta_cluster(corpus, DeltaSettings(30, distance=distance))
    table = [result.frequency_table()[name] for name in corpus]
    assert result.distances == pytest.approx(by_formula(table, distance), abs=1e-9)

    classifier = DeltaSettings(30, distance=distance).classifier().fit([*corpus.values()], [*corpus])
    assert classifier.distances([*corpus.values()]) == pytest.approx(result.distances, abs=1e-9)


def test_each_tree_of_a_range_is_that_of_its_own_number_of_words(corpus):
    result = delta_cluster(corpus, DeltaSettings([3, 6, 40], distance="eder"))
    alone = [delta_cluster(corpus, DeltaSettings(count, distance="eder")) for count in (3, 6, 40)]
    branches = [
        {frozenset(tree.documents[t] for t in texts) for texts in tree.tree.members[9:-1]} for tree in alone
    ]
    shares = {
        branch: mean(branch in tree_branches for tree_branches in branches)
        for branch in set().union(*branches)
    }
    expected = {branch: share for branch, share in shares.items() if share > 0.5}
    assert len(expected) < len(shares)
    assert {frozenset(texts): share for texts, share in result.branches} == pytest.approx(expected)
    assert result.distances == pytest.approx(sum(tree.distances for tree in alone) / 3)
    assert sum(result.edges()["Weight"]) == sum(sum(tree.edges()["Weight"]) for tree in alone)


@pytest.mark.parametrize(("features", "size"), [("words", 1), ("characters", 3)])
def test_a_consensus_has_a_branch_for_each_writer(corpus, features, size):
    result = delta_cluster(corpus, DeltaSettings(range(40, 121, 20), features=features, ngram_size=size))
    found = json.loads(json.dumps(result.to_dict()))["consensus"]
    assert found["trees"] == 5
    assert {(f"{name}0", f"{name}1", f"{name}2") for name in "abc"} <= {
        tuple(sorted(branch["documents"])) for branch in found["branches"] if branch["support"] == 1
    }


def test_a_range_beyond_the_vocabulary_counts_no_tree_twice():
    result = delta_cluster(["a b c a", "a b b c", "c c a b"], DeltaSettings([100, 200]))
    assert len(result.each) == 1
    assert "only 3 different words" in str(result)
    assert "gives one tree" in str(result)


def test_ward_d_updates_the_distances_unsquared():
    # By Lance and Williams: ((1 + 1) * 4 + (1 + 1) * 6 - 1 * 1) / 3.
    distances = squareform([1.0, 4, 6])
    assert Tree.of(distances, "ward.D").joins[:, 2] == pytest.approx([1, 19 / 3])
    assert Tree.of(distances, "ward.D2").joins[:, 2] == pytest.approx([1, (103 / 3) ** 0.5])


def test_the_components_are_the_eigenvectors_of_the_correlation_matrix(corpus):
    result = delta_cluster(corpus, DeltaSettings(20, distance="minmax"))
    values, vectors = np.linalg.eigh(np.corrcoef(result.frequencies.T))
    assert result.components.explained == pytest.approx(values[:-3:-1] / 20)
    assert np.abs(result.components.loadings) == pytest.approx(np.abs(vectors[:, :-3:-1]))
    assert result.components.scores.var(0, ddof=1) == pytest.approx(values[:-3:-1])


@pytest.mark.parametrize(("table", "explained"), [([[1.0], [-1]], (1, 0)), ([[0.0, 0], [0, 0]], (0, 0))])
def test_a_missing_component_is_zero(table, explained):
    found = PrincipalComponents.of(np.array(table), "ab"[: len(table[0])])
    assert found.explained == pytest.approx(explained)
    assert not found.scores[:, 1].any()


@pytest.mark.parametrize(
    ("text", "step", "counts"),
    [
        ("500", None, [500]),
        ("100-400", None, [100, 200, 300, 400]),
        ("10-50", None, [10, 20, 30, 40, 50]),
        ("50-150", 50, [50, 100, 150]),
    ],
)
def test_a_range_is_read_with_both_ends(text, step, counts):
    assert list(parse_mfw(text, step)) == counts


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mfw": "100-1000"}, "whole numbers"),
        ({"mfw": []}, "at least one"),
        ({"mfw": 1.5}, "whole numbers"),
        ({"mfw": range(1, 10**9)}, "at most 100 trees"),
        ({"distance": "euclid"}, "burrows, cosine, eder, minmax"),
        ({"features": "tags"}, "words or characters"),
        ({"ngram_size": 0}, "from 1 to 10"),
        ({"linkage": "nj"}, "ward.D"),
        ({"consensus": 0.4}, "0.5 to 1"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(SamehandError, match=message):
        DeltaSettings(**settings)
