import pytest

import samehand


@pytest.fixture(scope="package")
def writers(write_as):
    """Three texts by each of twelve made-up writers."""
    return {f"Writer {n}": [write_as(n, 350, seed) for seed in range(3)] for n in range(1, 13)}


@pytest.fixture(scope="package")
def population(writers):
    return samehand.Population(writers)


@pytest.fixture(scope="package")
def case(write_as):
    """A questioned text by one made-up writer, and two known ones by another or the same."""
    return lambda first, second: (write_as(first, 350, 7), [write_as(second, 350, seed) for seed in (8, 9)])
