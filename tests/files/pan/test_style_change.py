import json

import pytest

from samehand import SamehandError
from samehand.files.pan.style_change import read_problems, write_solutions


def test_only_a_line_feed_ends_a_paragraph_and_quoted_lines_stay(tmp_path):
    (tmp_path / "problem-10.txt").write_bytes("One\u2028two\rthree.\n> Four.\n".encode())
    (tmp_path / "truth-problem-10.json").write_text('{"authors": 2, "changes": [1]}')
    (tmp_path / "problem-2.txt").write_text("Five.")
    first, second = read_problems(tmp_path)
    assert (first.id, first.changes) == ("2", None)
    assert (second.paragraphs, second.changes) == (["One\u2028two\rthree.", "> Four."], [1])


def test_blank_lines_between_all_paragraphs_are_not_paragraphs(tmp_path):
    (tmp_path / "problem-1.txt").write_text("One.\n\nTwo.\n\nThree.\n")
    assert read_problems(tmp_path)[0].paragraphs == ["One.", "Two.", "Three."]


@pytest.mark.parametrize("truth", ["{", "[]", '{"changes": [2]}', '{"changes": [0, 1]}'])
def test_a_truth_that_does_not_fit_is_named(tmp_path, truth):
    (tmp_path / "problem-1.txt").write_text("One.\nTwo.")
    (tmp_path / "truth-problem-1.json").write_text(truth)
    with pytest.raises(SamehandError, match=r"truth-problem-1\.json"):
        read_problems(tmp_path)


def test_solutions_replace_earlier_ones(tmp_path):
    for changes in [1, 1], [0, 1]:
        write_solutions(tmp_path / "out", {"7": changes})
    assert json.loads((tmp_path / "out" / "solution-problem-7.json").read_text()) == {"changes": [0, 1]}
