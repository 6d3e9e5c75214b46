import json

import numpy as np
import pytest

from samehand.errors import SamehandError
from samehand.files import is_answers_file, write_answers


def test_answers_txt_keeps_every_digit_and_says_one_half_for_no_answer(tmp_path):
    write_answers(tmp_path / "answers.txt", ["EN1", "EN2"], np.array([0.5004, np.nan]))
    assert (tmp_path / "answers.txt").read_bytes() == b"EN1 0.5004\nEN2 0.5\n"


def test_answers_jsonl_has_an_id_and_a_value(tmp_path):
    write_answers(tmp_path / "answers.jsonl", ["007", "b"], [0.25, None])
    lines = (tmp_path / "answers.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == [{"id": "007", "value": 0.25}, {"id": "b", "value": 0.5}]


def test_an_id_that_the_format_cannot_hold_is_refused(tmp_path):
    with pytest.raises(SamehandError, match="has a space"):
        write_answers(tmp_path / "answers.txt", ["a", "b c"], [1, 1])
    assert not list(tmp_path.iterdir())


def test_answers_files_are_known_by_name():
    names = ["out/answers.txt", "run2-Answers.jsonl", "answers.csv", "scores.jsonl"]
    assert list(map(is_answers_file, names)) == [True, True, False, False]
