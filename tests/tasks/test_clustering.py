from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

import samehand
from samehand import SamehandError
from samehand.tasks.clustering.distances import StyleTable
from samehand.tasks.clustering.tree import Tree


@pytest.fixture(scope="module")
def result(class_essays):
    return samehand.cluster(
        {f"{name} {at}": text for name, own in class_essays.items() for at, text in enumerate(own)}
    )


def test_it_finds_the_writers_and_how_many_there_are(result):
    assert result.clusters == (1,) * 4 + (2,) * 4 + (3,) * 4
    assert min(result.group_support) > 0.9
    assert "12 texts in 3 groups" in str(result)


def test_a_steady_branch_is_no_proof_of_one_author(result):
    doubtful = replace(result, chances=tuple(0.55 if at == 0 else 0.95 for at in range(11)))
    assert sorted(doubtful.group_confidence) == [0.55, 0.95, 0.95]
    assert "confidence 55%; branch support" in str(doubtful)
    assert min(result.group_confidence) > 0.5 > result.chances[-1]


def test_each_writer_gets_a_well_supported_branch(result):
    support = dict(zip(result.tree.branches(), result.support, strict=True))
    for first in 0, 4, 8:
        assert support[0b1111 << first] > 0.9


def test_the_map_and_the_edges_keep_a_writers_texts_together(result):
    apart = np.linalg.norm(result.map[:, None] - result.map, axis=2)
    assert apart[:4, :4].max() < apart[:4, 4:].min()
    edges = result.edges()
    assert [name[:2] for name in edges["Source"]] == [name[:2] for name in edges["Target"]]
    assert sum(edges["Weight"]) == 12 * 6


def test_the_order_of_the_texts_changes_nothing(result, class_essays):
    turned = samehand.cluster([text for own in class_essays.values() for text in own][::-1])
    assert turned.distances[::-1, ::-1] == pytest.approx(result.distances, abs=0.01)
    assert adjusted_rand_score(turned.clusters[::-1], result.clusters) == 1


def test_noise_gets_little_support():
    table = StyleTable(np.random.default_rng(0).normal(size=(20, 500)))
    assert Tree.of(table.distances()).support(map(Tree.of, table.resampled(30)))[:-1].mean() < 0.5


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_keeps_exactly_the_joins_that_gain(seed):
    rng = np.random.default_rng(seed)
    tree, kept = Tree.of(StyleTable(rng.normal(size=(15, 8))).distances()), rng.integers(15)
    assert tree.cut(np.where(np.arange(14) < kept, 1.0, -100.0)).max() == 15 - kept


def test_a_name_cannot_become_newick_syntax():
    tree = Tree.of(np.array([[0, 1.0], [1, 0]]))
    assert tree.newick(["it's (a):1;", "b\n[c]"], [1]) == "('it''s (a):1;':1.000000,'b [c]':1.000000)100;\n"


def test_identical_texts_are_one_group_and_are_called_copies(prose):
    found = samehand.cluster([prose.known] * 3)
    assert found.clusters == (1, 1, 1)
    assert "copy" in found.cautions[0]


def test_texts_of_a_few_words_stay_apart():
    found = samehand.cluster(
        ["It was late, and none of us had eaten.", "It was cold, and none of us had slept.", "!"]
    )
    assert found.clusters == (1, 2, 3)
    assert "Too short" in found.cautions[0]


def test_one_text_is_refused(prose):
    with pytest.raises(SamehandError, match="there is 1 text"):
        samehand.cluster([prose.known])


def test_german_novels_are_grouped_by_the_other_path_and_apart_from_french(table):
    novels = table("benchmarks/novels-multilingual").sort("author")
    german, french = (novels.filter(pl.col("language") == code) for code in ("de", "fr"))
    found = samehand.cluster(german["text"].to_list()[:15] + french["text"].to_list()[:1])
    assert found.path == "language-independent (German)"
    assert adjusted_rand_score(german["author"][:15], found.clusters[:15]) > 0.6
    assert found.clusters[15] not in found.clusters[:15]
