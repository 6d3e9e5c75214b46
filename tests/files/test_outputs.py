import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from samehand.errors import SamehandError
from samehand.files import check_folder, check_output, replacing_file, replacing_folder

MARKER = "model.json"
MISHAPS = [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), SamehandError)]


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_an_output_replaces_an_earlier_one(save, tmp_path):
    with replacing_file(save("out.csv", "old")) as stream:
        stream.write(b"new")
    assert contents(tmp_path) == {"out.csv": "new"}


@pytest.mark.parametrize(("mishap", "seen"), MISHAPS)
def test_an_interrupted_file_leaves_the_old_one_and_no_draft(save, tmp_path, mishap, seen):
    with pytest.raises(seen), replacing_file(save("out.csv", "old")) as stream:
        stream.write(b"half")
        raise mishap
    assert contents(tmp_path) == {"out.csv": "old"}


def test_an_input_is_protected_under_any_name(save, tmp_path):
    source = save("data/in.csv", "precious")
    os.link(source, tmp_path / "alias.csv")
    for path in (source, tmp_path / "data" / ".." / "data" / "in.csv", tmp_path / "alias.csv"):
        with pytest.raises(SamehandError, match="also an input"):
            check_output(path, [source])
    with pytest.raises(SamehandError, match="also an input"):
        check_output(source, [source.parent])


def test_the_file_on_standard_input_is_protected(save, monkeypatch):
    source = save("in.csv", "precious")
    with source.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        with pytest.raises(SamehandError, match="also an input"):
            check_output(source)
        check_output(save("other.csv", "old"))


def test_a_new_file_is_refused_inside_an_input_folder(save, tmp_path):
    folder = save("texts/Ann/a.txt", "Rain.").parent
    with pytest.raises(SamehandError, match="inside the input folder"):
        check_output(folder / "report.html", [tmp_path / "texts"])
    check_output(tmp_path / "report.html", [tmp_path / "texts"])


def test_the_drafts_of_a_killed_run_go_with_the_next_output_and_a_live_one_stays(tmp_path):
    script = (
        "import os\nfrom samehand.files import replacing_file, replacing_folder\n"
        "with replacing_file('a.csv'), replacing_folder('model', marker='m') as draft:\n"
        "    (draft / 'm').touch()\n    os._exit(9)"
    )
    assert subprocess.call([sys.executable, "-c", script], cwd=tmp_path) == 9
    assert len(list(tmp_path.glob("*.tmp"))) == 2
    with replacing_file(tmp_path / "b.csv") as slow:
        with replacing_file(tmp_path / "c.csv") as quick:
            quick.write(b"c")
        slow.write(b"b")
    assert contents(tmp_path) == {"b.csv": "b", "c.csv": "c"}
    assert len(list(tmp_path.iterdir())) == 2


def test_a_rename_that_fails_at_first_is_tried_again(save, tmp_path, failing_renames):
    failing_renames(2)
    with replacing_file(save("out.csv", "old")) as stream:
        stream.write(b"new")
    failing_renames(2)
    with replacing_folder(save("model/model.json", "old").parent, marker=MARKER) as draft:
        (draft / MARKER).write_text("new")
    assert contents(tmp_path) == {"out.csv": "new", "model/model.json": "new"}


def test_finished_work_that_cannot_be_renamed_is_kept_and_named(save, tmp_path, failing_renames):
    folder = save("model/model.json", "old").parent
    failing_renames(99)
    with pytest.raises(SamehandError) as caught, replacing_folder(folder, marker=MARKER) as draft:
        (draft / MARKER).write_text("new")
    assert draft.name in str(caught.value)
    assert contents(tmp_path) == {"model/model.json": "old", f"{draft.name}/model.json": "new"}


def test_a_folder_or_a_missing_parent_is_refused_early(tmp_path):
    with pytest.raises(SamehandError, match="is a folder"):
        check_output(tmp_path)
    with pytest.raises(SamehandError, match="there is no folder"):
        check_output(tmp_path / "absent" / "out.csv")


@pytest.mark.parametrize("exists", [False, True])
def test_a_new_or_empty_folder_is_filled(tmp_path, exists):
    if exists:
        (tmp_path / "model").mkdir()
    with replacing_folder(tmp_path / "model", marker=MARKER) as draft:
        (draft / MARKER).write_text("new")
    assert contents(tmp_path) == {"model/model.json": "new"}


def test_replacing_our_folder_keeps_what_a_user_put_there(save, tmp_path):
    before = {"model/model.json": "old", "model/notes.txt": "mine", "model/parts/plot.svg": "mine"}
    for name, text in before.items():
        save(name, text)
    with replacing_folder(tmp_path / "model", marker=MARKER) as draft:
        (draft / MARKER).write_text("new")
        (draft / "parts").mkdir()
        (draft / "parts" / "weights").write_text("new")
    assert contents(tmp_path) == before | {"model/model.json": "new", "model/parts/weights": "new"}


@pytest.mark.parametrize(("mishap", "seen"), MISHAPS)
def test_an_interrupted_folder_leaves_the_old_one_and_no_draft(save, tmp_path, mishap, seen):
    folder = save("model/model.json", "old").parent
    with pytest.raises(seen), replacing_folder(folder, marker=MARKER) as draft:
        (draft / MARKER).write_text("half")
        raise mishap
    assert contents(tmp_path) == {"model/model.json": "old"}


def test_an_interruption_during_the_swap_puts_the_old_folder_back(save, tmp_path, monkeypatch):
    folder, rename = save("model/model.json", "old").parent, Path.rename

    def interrupted(path, target):
        if path == draft:
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), replacing_folder(folder, marker=MARKER) as draft:
        (draft / MARKER).write_text("new")
    assert contents(tmp_path) == {"model/model.json": "old"}


def test_an_unrelated_folder_a_file_an_input_and_the_working_folder_are_refused(save, monkeypatch):
    thesis, model = save("work/thesis.txt", "mine"), save("model/model.json", "old")
    with pytest.raises(SamehandError, match="not empty"):
        check_folder(thesis.parent, marker=MARKER)
    with pytest.raises(SamehandError, match="not a folder"):
        check_folder(thesis, marker=MARKER)
    with pytest.raises(SamehandError, match="is an input"):
        check_folder(model.parent, marker=MARKER, inputs=[model.parent])
    monkeypatch.chdir(model.parent)
    with pytest.raises(SamehandError, match="working folder"):
        check_folder(".", marker=MARKER)
