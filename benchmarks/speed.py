"""Whole-process time and memory, each beside its peer in the same run. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import samehand
from benchmarks.verifier import character_grams, header, row
from samehand.files import read_pairs, write_table

_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3  # of ru_maxrss
# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def process(*arguments: object, runs: int = 3) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a fresh Python process."""
    line = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    times, peaks = zip(*(map(float, subprocess.check_output(line).split()) for _ in range(runs)), strict=True)
    return median(times), max(peaks) / _MEGABYTE


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def main(data: Path) -> None:
    header(
        f"Speed on {os.cpu_count()} cores", "Work", "Time", "Memory", "Peer", "Its time", "Its time / ours"
    )

    def show(work: str, ours: tuple[float, float], peer: str, theirs: float) -> None:
        row(work, f"{ours[0]:.2f} s", f"{ours[1]:.0f} MB", peer, f"{theirs:.2f} s", f"{theirs / ours[0]:.2f}")

    contest = read_pairs(data / "pairs/contest-dev.csv")
    long = read_pairs(data / "pairs/crosswork-1000-dev.parquet").questioned
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        predict = "-m", "samehand", "predict", folder / "pairs.csv", "-o", folder / "out.csv"
        for count, runs in (10_000, 3), (100_000, 1):
            # Passages are paired afresh on each round, so that no two rows are the same.
            first = [contest.questioned[at % len(contest)] for at in range(count)]
            second = [contest.known[(at + at // len(contest)) % len(contest)][0] for at in range(count)]
            cells = [f"{a} [SNIPPET] {b}" for a, b in zip(first, second, strict=True)]
            write_table(folder / "pairs.csv", {"ID": range(count), "TEXT": cells})
            peer = (
                "4-gram `fit_transform`",
                seconds(partial(character_grams().fit_transform, first + second), runs),
            )
            show(f"`predict`, {count:,} pairs", process(*predict, runs=runs), *peer)
            if runs > 1:
                show(
                    "The same with `--train`",
                    process(*predict, "--train", data / "pairs/contest-train.csv"),
                    *peer,
                )

        importing = process("-c", "import sklearn.linear_model", runs=7)[0]
        for work, pages in ("two pages", 1), ("two texts of 100,000 words", 100):
            for file, start in ("a.txt", 0), ("b.txt", pages):
                (folder / file).write_text("\n\n".join(long[start : start + pages]), "utf-8")
            ours = process("-m", "samehand", "compare", folder / "a.txt", folder / "b.txt", runs=7)
            show(f"`compare`, {work}", ours, "`import sklearn.linear_model`", importing)

    header("In Python, warm", "Work", "Time")
    samehand.compare(*long[:2])
    each = seconds(lambda: [samehand.compare(*long[at : at + 2]) for at in range(100)]) / 100
    row("`compare`, two texts of 1,000 words", f"{each * 1000:.1f} ms")
    row(f"`embed`, {len(contest):,} passages", f"{seconds(lambda: samehand.embed(contest.questioned)):.2f} s")
    pairs = list(zip(contest.questioned, contest.known, strict=True))
    row(
        f"`Verifier.predict`, {len(pairs):,} pairs",
        f"{seconds(lambda: samehand.Verifier().predict(pairs)):.2f} s",
    )
