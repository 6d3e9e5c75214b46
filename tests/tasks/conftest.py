import polars as pl
import pytest


@pytest.fixture(scope="session")
def class_essays(write_as):
    """Four texts by each of three made-up writers."""
    names = "Ann", "Ben", "Cy"
    return {name: [write_as(writer, 300, seed) for seed in range(4)] for writer, name in enumerate(names)}


@pytest.fixture(scope="session")
def table(shared_data):
    return lambda name: pl.read_parquet(shared_data / f"{name}.parquet")
