"""Every text in these tests is invented."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the research data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def prose():
    """Two texts in one voice (`questioned`, `known`) and one in another (`stranger`)."""
    return SimpleNamespace(
        **{path.stem: path.read_text("utf-8") for path in (ROOT / "examples").glob("*.txt")}
    )


@pytest.fixture(scope="session")
def voices():
    """Three texts of about 380 words in each of three invented voices: `analyst`, `blogger` and `diarist`."""
    folder = ROOT / "src" / "samehand" / "example_texts" / "voices"
    return {
        name: [path.read_text("utf-8") for path in sorted((folder / name).glob("*.txt"))]
        for name in ("analyst", "blogger", "diarist")
    }


@pytest.fixture(scope="session")
def write_as(prose):
    """A made-up writer's text: the examples' words, drawn with that writer's own tastes."""
    words, counts = np.unique(" ".join(vars(prose).values()).split(), return_counts=True)

    def write(writer, length, seed):
        tastes = counts * np.random.default_rng(writer).lognormal(0, 1, len(words))
        rng = np.random.default_rng([writer, seed])
        return " ".join(rng.choice(words, length, p=tastes / tastes.sum()))

    return write


@pytest.fixture(scope="session")
def labelled_pairs(write_as):
    """120 pairs by made-up writers, a third of them by one."""
    labels = [int(row % 3 == 0) for row in range(120)]
    pairs = [
        (write_as(row, 90, 0), write_as(row + 1000 * (1 - same), 90, 1)) for row, same in enumerate(labels)
    ]
    return pairs, labels


@pytest.fixture
def failing_renames(monkeypatch):
    """Make so many renames fail, to names that end as given, as they do on Windows while a file is open."""
    state = SimpleNamespace(left=0, ending="")

    def failing(move):
        def moved(source, target):
            if state.left and os.fspath(target).endswith(state.ending):
                state.left -= 1
                raise PermissionError(errno.EACCES, "Access is denied")
            return move(source, target)

        return moved

    for name in "rename", "replace":
        monkeypatch.setattr(Path, name, failing(getattr(Path, name)))
    monkeypatch.setattr("samehand.files.outputs._WAITS", [0] * 5)
    return lambda times, ending="": vars(state).update(left=times, ending=ending)


@pytest.fixture
def run(tmp_path):
    """Run the command in a process of its own, in the test's folder."""

    def command(*arguments, **options):
        line = [sys.executable, "-m", "samehand", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False, **options)

    return command
