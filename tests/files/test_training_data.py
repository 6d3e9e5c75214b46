import pytest

from samehand.errors import SamehandError
from samehand.files import read_training_data


@pytest.mark.parametrize(
    "content",
    [
        "TEXT,LABEL\na [SNIPPET] b,1\n",
        "text1,text2,label\na,b,1\n",
        "text,label,author\na [SNIPPET] b,1,Ann\n",
    ],
)
def test_labelled_pairs_are_recognised_even_on_standard_input(stdin, content):
    stdin(content.encode())
    assert read_training_data("-").labels == [1]


def test_texts_with_authors_are_recognised_even_with_a_label_column(save):
    assert read_training_data(save("a.csv", "text,author,label\nRain.,Ann,1\n")).authors == ["Ann"]


def test_a_pan_folder_is_not_taken_for_folders_of_authors(save, tmp_path):
    for name in ("pan/P1/unknown.txt", "pan/P1/known01.txt", "people/Ann/a.txt"):
        save(name, "Rain.")
    save("pan/truth.txt", "P1 Y")
    assert read_training_data(tmp_path / "pan").labels == [1]
    assert read_training_data(tmp_path / "people").authors == ["Ann"]


@pytest.mark.parametrize(("row", "missing"), [("Rain.", "LABEL or author"), ("a [SNIPPET] b", "LABEL")])
def test_labels_or_authors_are_required(save, row, missing):
    with pytest.raises(SamehandError, match=f"no {missing} column"):
        read_training_data(save("a.csv", f"text\n{row}\n"))
