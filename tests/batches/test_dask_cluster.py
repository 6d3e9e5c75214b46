"""Against a real scheduler and two worker processes, on loopback."""

import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack

import polars as pl
import pytest

import samehand
from samehand.analysis.prediction import predictions
from samehand.analysis.systems import choose_systems
from samehand.files.streams import stream_pairs

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as running:

        def start(*arguments):
            line = [
                sys.executable,
                "-m",
                "dask",
                *map(str, arguments),
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ]
            line += ["--dashboard-address", "127.0.0.1:0"]
            process = running.enter_context(subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        start("scheduler", "--port", 0, "--scheduler-file", "scheduler.json")
        for _ in range(600):
            if (folder / "scheduler.json").exists() and (folder / "scheduler.json").stat().st_size:
                break
            time.sleep(0.1)
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        workers = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


@pytest.fixture
def shards(tmp_path, write_as):
    folder = tmp_path / "shards"
    folder.mkdir()
    for shard in range(24):
        rows = range(10 * shard, 10 * shard + 10)
        first, second = ([write_as(row % 7, 60, row + side) for row in rows] for side in (0, 999))
        table = {"ID": rows, "TEXT1": first, "TEXT2": second, "body": first}
        pl.DataFrame(table).write_parquet(folder / f"part.{shard}.parquet")
    (folder / "_SUCCESS").touch()
    return folder


def test_the_commands_write_the_same_files_on_a_cluster(cluster, shards, run, tmp_path):
    for place, options in ("here", []), ("there", ["--scheduler", cluster[0]]):
        for command, output, *more in ("predict", ".csv", "--scores"), ("index", ""), ("embed", ".parquet"):
            done = run(command, shards, "-o", place + output, *(more or ["--text-column", "body"]), *options)
            notes = [line for line in done.stderr.splitlines() if not re.fullmatch(r".*: \d+ of \d+", line)]
            assert (done.returncode, len(notes)) == (0, 1), done.stderr

    def files(place):
        paths = [*tmp_path.glob(f"{place}.*"), *(tmp_path / place).glob("*.*")]
        return [path.read_bytes() for path in sorted(paths)]

    assert files("here") == files("there")
    assert pl.read_csv(tmp_path / "there.csv")["ID"].to_list() == list(range(240))


def test_no_row_is_lost_or_doubled_when_a_worker_is_killed(cluster, shards):
    address, workers = cluster
    (system,) = choose_systems()

    def rows(scheduler):
        for done, part in enumerate(predictions(system, stream_pairs(shards).parts, scheduler)):
            if scheduler and done == 11:
                workers[0].kill()
            yield from zip(part.pairs.ids, part.log10_lr, strict=True)

    assert list(rows(address)) == list(rows(None))
    assert workers[0].wait(5) != 0


def test_a_bad_address_is_named(prose):
    with pytest.raises(samehand.SamehandError, match="no Dask scheduler"):
        samehand.embed([prose.known], scheduler="nonsense://127.0.0.1:1")
