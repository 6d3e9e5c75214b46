"""Time and memory of a call or of a whole process. Needs psutil, and Linux or macOS."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median

import psutil

_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3  # of ru_maxrss
# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def process(*arguments: object, runs: int = 3) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a fresh Python process, together with its workers."""
    times, peaks = [], []
    for _ in range(runs):
        line = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as launcher:
            while launcher.poll() is None:
                with suppress(psutil.Error):
                    family = psutil.Process(launcher.pid).children(recursive=True)
                    peaks.append(sum(member.memory_info().rss for member in family) / 1e6)
                time.sleep(0.25)
            if launcher.returncode:
                sys.exit(f"This failed: python {' '.join(map(str, arguments))}")
            taken, largest = map(float, launcher.stdout.read().split())
        times.append(taken)
        peaks.append(largest / _MEGABYTE)
    return median(times), max(peaks)


def command(*arguments: object, runs: int = 1) -> tuple[float, float]:
    return process("-m", "samehand", *arguments, runs=runs)


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)
