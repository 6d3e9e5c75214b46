import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
import pytest

from samehand.web.examples import examples


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Run `samehand serve` on a free loopback port, with a temporary folder and a log of its own."""

    @contextmanager
    def serve(**environment):
        scratch, log = tmp_path_factory.mktemp("scratch"), tmp_path_factory.mktemp("log") / "stderr"
        environment = os.environ | {"SAMEHAND_TOKEN": "", "TMPDIR": str(scratch)} | environment
        line = [sys.executable, "-m", "samehand", "serve", "--port", "0"]
        with (
            log.open("w") as stderr,
            subprocess.Popen(
                line, stdout=subprocess.PIPE, stderr=stderr, text=True, env=environment
            ) as process,
        ):
            try:
                found = re.search(r"(http://[^/]+)\S*", process.stdout.readline())
                assert found, log.read_text()
                with httpx2.Client(base_url=found[1], timeout=60, trust_env=False) as client:
                    yield SimpleNamespace(
                        link=found[0], url=found[1], client=client, scratch=scratch, log=log, process=process
                    )
            finally:
                process.terminate()

    return serve


@pytest.fixture(scope="session")
def server(serving):
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def samples():
    """Each task's first example: its fields' files by name."""
    return {example.task: example.inputs for example in reversed(examples())}


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        for _ in range(1200):
            if found := condition():
                return found
            time.sleep(0.05)
        pytest.fail("It never happened.")

    return wait
