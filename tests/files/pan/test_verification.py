import pytest

from samehand.errors import SamehandError
from samehand.files import read_pairs

PAIRS = '{"id": "x", "fandoms": ["F", "G"], "pair": ["a", "b"]}\n{"id": "y", "pair": ["c", "d"]}\n'
TRUTH = '{"id": "y", "same": false, "authors": ["1", "2"]}\n{"id": "x", "same": true}\n'


@pytest.fixture
def problems(save, tmp_path):
    texts = {
        "EN1/unknown": "a",
        "EN1/known02": "c",
        "EN1/known01": "b",
        "EN2/unknown": "d",
        "EN2/known01": "e",
    }
    for name, text in texts.items():
        save(f"{name}.txt", "\ufeff" + text)
    save("contents.json", "{}")
    save("truth.txt", "\ufeffEN2 N\r\nEN1 Y\r\n")
    return tmp_path


def test_problem_folders_give_several_known_texts_and_labels_by_id(problems):
    pairs = read_pairs(problems, labelled=True)
    assert (pairs.ids, pairs.questioned, pairs.labels) == (["EN1", "EN2"], ["a", "d"], [1, 0])
    assert pairs.known == [("b", "c"), ("e",)]
    assert problems / "truth.txt" in pairs.sources


def test_a_problem_that_lacks_a_text_is_named(problems):
    (problems / "EN2" / "unknown.txt").unlink()
    with pytest.raises(SamehandError, match=r'"EN2".*questioned.*empty'):
        read_pairs(problems)


@pytest.mark.parametrize(("name", "truth"), [("pairs", "truth"), ("pan20-small", "pan20-small-truth")])
def test_truth_is_found_beside_the_pairs(save, name, truth):
    save(f"{truth}.jsonl", TRUTH)
    pairs = read_pairs(save(f"{name}.jsonl", PAIRS), labelled=True)
    assert (pairs.ids, pairs.known, pairs.labels) == (["x", "y"], [("b",), ("d",)], [1, 0])


def test_the_folder_of_pairs_jsonl_may_be_named(save):
    assert read_pairs(save("pairs.jsonl", PAIRS).parent).questioned == ["a", "c"]


def test_a_pair_that_the_truth_lacks_is_named(save):
    save("truth.jsonl", TRUTH.splitlines()[0])
    with pytest.raises(SamehandError, match=r'"x".*label is missing'):
        read_pairs(save("pairs.jsonl", PAIRS), labelled=True)


def test_any_other_folder_is_refused(save):
    with pytest.raises(SamehandError, match=r"no pairs\.jsonl"):
        read_pairs(save("essay.txt", "a").parent)
