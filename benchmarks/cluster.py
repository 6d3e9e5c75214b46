"""The rates of a Dask cluster's parts, on loopback. Needs the cluster extra."""

import tempfile
import time
from itertools import islice
from pathlib import Path

import psutil

import samehand
from benchmarks.inputs import passages
from benchmarks.tables import header, row
from samehand.files import write_table

POSTS = 200_000


def main(data: Path) -> None:
    import dask.config
    from distributed import LocalCluster

    authors, texts = zip(*islice(passages(data, 60), POSTS), strict=True)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    dask.config.set({"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None})
    with tempfile.TemporaryDirectory() as name, LocalCluster(**options) as cluster:
        write_table(Path(name, "posts.parquet"), {"author": authors, "text": texts})
        me = psutil.Process()

        def clocks() -> list[float]:
            return [
                time.perf_counter(),
                sum(me.cpu_times()[:2]),
                sum(sum(p.cpu_times()[:2]) for p in me.children()),
            ]

        before = clocks()
        samehand.index(Path(name, "posts.parquet"), Path(name, "index"), scheduler=cluster.scheduler_address)
        spent = [(after - start) / POSTS * 1e6 for start, after in zip(before, clocks(), strict=True)]
    header(
        f"`index` of {POSTS:,} posts on two workers, in microseconds a post",
        "Wall",
        "Client and scheduler",
        "Workers",
    )
    row(*(f"{micros:.0f}" for micros in spent))
