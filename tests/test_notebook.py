import csv
import os
import sys
from pathlib import Path

import pytest

from samehand.files import write_table

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "submission.ipynb"


def test_the_notebook_goes_from_two_files_to_a_submission(labelled_pairs, tmp_path, monkeypatch):
    nbclient, nbformat, _ = (
        pytest.importorskip(name, reason="needs the dev extra")
        for name in ("nbclient", "nbformat", "ipykernel")
    )
    texts, labels = [" [SNIPPET] ".join(pair) for pair in labelled_pairs[0]], labelled_pairs[1]
    write_table(tmp_path / "train.csv", {"ID": range(90), "TEXT": texts[:90], "LABEL": labels[:90]})
    write_table(tmp_path / "test.csv", {"ID": range(90, 120), "TEXT": texts[90:]})
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(
        notebook, timeout=600, startup_timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    rows = list(csv.DictReader((tmp_path / "submission.csv").read_text().splitlines()))
    assert [row["ID"] for row in rows] == list(map(str, range(90, 120)))
    assert sum(int(row["LABEL"]) == label for row, label in zip(rows, labels[90:], strict=True)) > 20
