import csv
import json
import subprocess
import sys

import numpy as np
import openpyxl
import polars as pl
import pytest

from samehand.errors import SamehandError
from samehand.files import check_table_output, write_table
from samehand.files.tables import write_parts

ORDINARY = ["007", "-5", "+44", "-0.25", "-1e-05", "@ann", "-x7Kq"]
FORMULAS = ["=1+1", " =A1", "+SUM(A1)", "-2+3", "@SUM(A1)"]


def test_a_submission_is_plain_csv(tmp_path, capsys):
    columns = {"ID": ["007", "b"], "LABEL": np.array([1, 0]), "LOG10_LR": np.array([-0.5, np.nan])}
    write_table(tmp_path / "out.csv", columns)
    write_table("-", columns)
    assert (tmp_path / "out.csv").read_bytes() == b"ID,LABEL,LOG10_LR\n007,1,-0.5\nb,0,\n"
    assert capsys.readouterr().out == (tmp_path / "out.csv").read_text()


def test_in_csv_only_formulas_are_marked_as_text(tmp_path):
    write_table(tmp_path / "out.csv", {"ID": ORDINARY + FORMULAS})
    with (tmp_path / "out.csv").open(newline="") as stream:
        cells = [row["ID"] for row in csv.DictReader(stream)]
    assert cells == ORDINARY + ["'" + formula for formula in FORMULAS]


def test_references_and_names_after_a_sign_stay_text(tmp_path):
    references, names = ["-A1", "+b22", "@A1", "-1-A1"], ["-Ida", "+x7Kq"]
    write_table(tmp_path / "out.csv", {"ID": references + names, "author": references + names})
    rows = [line.split(",") for line in (tmp_path / "out.csv").read_text().splitlines()[1:]]
    assert rows == [[f"'{cell}"] * 2 for cell in references] + [[name, f"'{name}"] for name in names]


def test_accents_get_a_byte_order_mark_but_not_in_a_submission_or_a_pipe(tmp_path, capsys):
    write_parts(tmp_path / "out.csv", [{"author": ["Ida"]}, {"author": ["Zoë"]}])
    assert (tmp_path / "out.csv").read_bytes() == "author\nIda\nZoë\n".encode("utf-8-sig")
    write_table(tmp_path / "out.csv", {"ID": ["é1"], "LABEL": [1]})
    assert (tmp_path / "out.csv").read_bytes() == "ID,LABEL\né1,1\n".encode()
    write_table("-", {"author": ["Zoë"]})
    assert capsys.readouterr().out == "author\nZoë\n"


def test_in_excel_every_name_is_exact_and_is_text(tmp_path):
    names = ORDINARY + FORMULAS
    write_table(tmp_path / "out.xlsx", {"ID": [*names, "bell\a"], "P": [-0.5] * (len(names) + 1)})
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [(name.value, name.data_type) for name, _ in rows] == [(n, "s") for n in [*names, "bell_x0007_"]]
    assert {score.value for _, score in rows} == {-0.5}


def test_json_lines_and_parquet_keep_types(tmp_path):
    columns = {"ID": ["=1"], "LABEL": np.array([True]).astype(np.int8), "P": np.array([0.5], np.float32)}
    write_table(tmp_path / "out.jsonl", columns)
    write_table(tmp_path / "out.parquet", columns)
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"ID": "=1", "LABEL": 1, "P": 0.5}
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [("=1", 1, 0.5)]


def test_controls_do_not_reach_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    write_table("-", {"ID": ["\x1b[2J"]})
    assert capsys.readouterr().out == "ID\n\\x1b[2J\n"


def test_what_excel_would_cut_short_is_refused(tmp_path):
    with pytest.raises(SamehandError, match="32,767 characters"):
        write_table(tmp_path / "out.xlsx", {"text": ["a" * 40_000]})
    assert not list(tmp_path.iterdir())


def test_an_unknown_extension_or_an_input_is_refused(save, tmp_path):
    with pytest.raises(SamehandError, match="which format"):
        check_table_output(tmp_path / "out.docx")
    source = save("in.csv", "precious")
    with pytest.raises(SamehandError, match="also an input"):
        write_table(source, {"ID": ["1"]}, inputs=[source])
    assert source.read_text() == "precious"


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on a file's size")
def test_a_disk_that_fills_gives_a_message_and_no_file_in_every_format(tmp_path):
    code = """
import os, resource
from samehand.files import write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
for suffix in ("csv", "xlsx", "jsonl", "parquet"):
    try:
        write_table(f"out.{suffix}", {"ID": [os.urandom(20).hex() for _ in range(2000)]})
    except ValueError as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout.count("Nothing was written"), done.stderr) == (4, "")
    assert not list(tmp_path.iterdir())
