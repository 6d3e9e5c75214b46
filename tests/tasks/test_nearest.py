import numpy as np
import pytest

from samehand.tasks.search.nearest import Nearest


@pytest.mark.parametrize("shard", [1000, 70])
def test_products_are_exact_and_the_largest_is_found_however_the_keys_are_dealt(monkeypatch, shard):
    monkeypatch.setattr("samehand.tasks.search.nearest._SHARD", shard)
    keys = np.random.default_rng(0).choice(np.array([-127, -3, 0, 127], np.int8), (503, 224))
    exact = keys[:5].astype(np.int64) @ keys.astype(np.int64).T
    nearest = Nearest(np.split(keys, [1, 3, 200]), len(keys))
    products, rows = nearest.find(keys[:5], 20)
    assert (products == np.take_along_axis(exact, rows, 1)).all()
    assert (products.max(1) == exact.max(1)).all()
    assert sorted(nearest.find(keys[:1], 9999)[1][0]) == list(range(503))
