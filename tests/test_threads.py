import pytest

from samehand.threads import in_batches


@pytest.mark.parametrize("count", [0, 1, 7, 500])
def test_every_item_comes_back_once_and_in_order(count):
    parts = in_batches(list, range(count), lambda item: 40_000)
    assert [item for part in parts for item in part] == list(range(count))


def test_it_reads_only_a_little_ahead():
    items = iter(range(10_000))
    next(in_batches(list, items, lambda item: 10**6))
    assert next(items) < 50
