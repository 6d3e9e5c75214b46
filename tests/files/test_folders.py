import sys

import pytest

from samehand.files import document_paths


def test_files_come_sorted_without_hidden_and_system_ones(save, tmp_path):
    clutter = [
        ".DS_Store",
        "b/._one.txt",
        "b/Thumbs.db",
        "b/~$one.docx",
        "__MACOSX/x.txt",
        ".git/x",
        "a.txt~",
    ]
    for name in ["c.txt", "b/deep/two.md", "b/a.txt", *clutter]:
        save(name, "Words.")
    found = [path.relative_to(tmp_path).as_posix() for path in document_paths(tmp_path)]
    assert found == ["b/a.txt", "b/deep/two.md", "c.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_a_link_back_up_is_not_followed(save, tmp_path):
    path = save("a/one.txt", "Words.")
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert document_paths(tmp_path) == [path]
