import os
import signal
import subprocess
import sys

import pytest

from samehand import SamehandError
from samehand.batches import WorkStopped, parallel_map
from samehand.batches.processes import processes
from samehand.files.inputs import decode

several_cores = pytest.mark.skipif(processes() < 2, reason="needs two cores")


@pytest.mark.parametrize("count", [0, 3, 30])
def test_every_part_comes_back_with_its_result_in_order(count):
    assert list(parallel_map(abs, range(0, -count, -1))) == [(-n, n) for n in range(count)]


def test_it_reads_only_a_little_ahead():
    parts = iter(range(10_000))
    next(parallel_map(abs, parts))
    assert next(parts) < 50


def test_a_workers_error_is_the_callers():
    from functools import partial

    with pytest.raises(SamehandError, match="binary"):
        list(parallel_map(partial(decode, name="x"), [b"text"] * 9 + [bytes(range(32)) * 99]))


@several_cores
def test_a_worker_that_dies_is_named():
    with pytest.raises(WorkStopped, match="worker process was stopped"):
        list(parallel_map(os._exit, [1] * 20))


@several_cores
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_script_needs_no_guard_and_its_workers_end_with_it(tmp_path):
    psutil = pytest.importorskip("psutil")
    (tmp_path / "script.py").write_text(
        "import itertools, time\nfrom samehand.batches import parallel_map\nprint('start', flush=True)\n"
        "for _ in parallel_map(time.sleep, itertools.repeat(0.3)): print('part', flush=True)\n"
    )
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"], stdout=subprocess.PIPE, text=True
    ) as script:
        assert [script.stdout.readline() for _ in range(3)] == ["start\n", "part\n", "part\n"]
        workers = psutil.Process(script.pid).children()
        script.send_signal(signal.SIGKILL)
        assert "start" not in script.stdout.read()  # which ends only when no worker holds the pipe
    assert len(workers) >= 2
