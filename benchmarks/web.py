"""The server's latency and memory: python -m benchmarks.web [--seconds N]

It starts its own server on a loopback port, sends it invented texts, and stops it. Needs psutil.
"""

import csv
import io
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import permutations

import httpx2
import numpy as np
import psutil

from benchmarks.tables import figure, header, parser_for, remark, row
from samehand.web.examples import examples

CLIENTS = 50
_PAGE = 500  # words
_JOB_ROWS = 100_000
_MOST_REQUESTS = 5_000  # of one client

INPUTS = {example.task: example.inputs for example in examples()}


def pairs_of_pages() -> list[tuple[str, str]]:
    words = " ".join(INPUTS["cluster"]["texts"].values()).split(" ")
    pages = [" ".join(words[start : start + _PAGE]) for start in range(0, len(words) - _PAGE, _PAGE)]
    return list(permutations(pages, 2))


@contextmanager
def serving() -> Iterator[tuple[int, psutil.Process]]:
    line = [sys.executable, "-m", "samehand", "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, env=os.environ | {"SAMEHAND_TOKEN": ""}) as process:
        try:
            found = re.search(rb"127\.0\.0\.1:(\d+)", process.stdout.readline() if process.stdout else b"")
            if not found:
                sys.exit("The server did not start.")
            yield int(found[1]), psutil.Process(process.pid)
        finally:
            process.terminate()


def ask(port: int, seconds: float, *, explain: bool = False) -> list[float]:
    """One client's waits in milliseconds, with NaN for an error. `http.client` is the lightest client."""
    questions = [
        {"questioned": first, "known": [second], "explain": explain} for first, second in pairs_of_pages()
    ]
    bodies, waits, end = (
        [json.dumps(question).encode() for question in questions],
        [],
        time.monotonic() + seconds,
    )
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        while time.monotonic() < end and len(waits) < _MOST_REQUESTS:
            start, body = time.perf_counter(), bodies[len(waits) % len(bodies)]
            try:
                connection.request("POST", "/api/compare", body, {"Content-Type": "application/json"})
                answered = "verdict" in json.load(connection.getresponse())
            except OSError, HTTPException, ValueError:
                answered = False
                connection.close()
            waits.append(1000 * (time.perf_counter() - start) if answered else np.nan)
    return waits


@contextmanager
def long_job(port: int) -> Iterator[Callable[[], str]]:
    """Fit and predict a large table. Yields a function that gives the job's state."""
    train = INPUTS["predict"]["train"]["train.csv"]
    texts, test = [row["TEXT"] for row in csv.DictReader(io.StringIO(train))], io.StringIO()
    csv.writer(test).writerows([("ID", "TEXT"), *((n, texts[n % len(texts)]) for n in range(_JOB_ROWS))])
    files = {"train": ("train.csv", train), "test": ("test.csv", test.getvalue())}
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=60, trust_env=False) as client:
        job = f"/jobs/{client.post('/predict', files=files).json()['id']}"
        time.sleep(3)  # until it is past its imports
        yield lambda: client.get(job).json()["state"]
        client.post(f"{job}/cancel")


def show(load: str, waits: list[float], seconds: float) -> None:
    middle, slow = np.nanpercentile(waits, [50, 99])
    counts = f"{len(waits):,}", np.isnan(waits).sum(), f"{len(waits) / seconds:.0f}"
    row(load, *counts, f"{middle:.1f} ms", f"{slow:.1f} ms")


def main(seconds: float) -> None:
    brief = seconds / 12
    header("`POST /api/compare`", "Load", "Requests", "Errors", "A second", "Median", "99th percentile")
    with serving() as (port, server):
        ask(port, 1)
        show("One client", ask(port, brief), brief)
        show("One client, with `explain`", ask(port, brief, explain=True), brief)
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients, memory = [pool.submit(ask, port, seconds) for _ in range(CLIENTS)], []
            for _ in range(6):
                time.sleep(seconds / 6)
                memory.append(f"{server.memory_info().rss / 1e6:.0f}")
        show(
            f"{CLIENTS} clients for {seconds:g} s",
            [w for client in clients for w in client.result()],
            seconds,
        )
        with long_job(port) as state:
            waits = ask(port, brief)
            if state() != "running":
                sys.exit("The long job ended too soon to be measured against.")
            show(f"One client, while a job of {_JOB_ROWS:,} pairs runs", waits, brief)
    remark(f"The server's memory under {CLIENTS} clients, every {seconds / 6:.2g} s: {', '.join(memory)} MB.")


if __name__ == "__main__":
    parser = parser_for("benchmarks.web", __doc__)
    parser.add_argument(
        "--seconds", type=int, default=60, choices=range(6, 301), metavar="N", help="of 50 clients"
    )
    arguments = parser.parse_args()
    with figure("web", f"python -m benchmarks.web --seconds {arguments.seconds}", arguments.write):
        main(arguments.seconds)
