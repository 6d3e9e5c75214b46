import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from samehand.features.lookup import HashTable

hashes = st.integers(0, 2**64 - 1)


@settings(derandomize=True, deadline=None)
@given(st.sets(hashes), st.lists(hashes))
def test_it_finds_what_a_dictionary_would(stored, others):
    table, keys = sorted(stored), [*others, *stored]
    found, rows = HashTable(np.array(table, np.uint64)).find(np.array(keys, np.uint64))
    assert dict(zip(found, rows, strict=True)) == {
        at: table.index(key) for at, key in enumerate(keys) if key in stored
    }
