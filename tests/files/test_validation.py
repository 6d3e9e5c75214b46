import openpyxl
import pytest

from samehand.errors import SamehandError
from samehand.files import read_collection, read_pairs
from samehand.files.streams import stream_pairs


@pytest.mark.parametrize("read", [read_pairs, lambda path: list(stream_pairs(path).parts)])
def test_one_fault_in_many_rows_takes_a_few_lines_and_hides_no_other(save, read):
    cells = {500: "a [SNIPPET] b", 700: "[SNIPPET] b"}
    rows = [f"{row},{cells.get(row, 'No marker.')}" for row in range(2, 1000)]
    with pytest.raises(SamehandError) as caught:
        read(save("a.csv", "\n".join(["ID,TEXT", *rows, "500,a [SNIPPET] b"])))
    message = str(caught.value)
    assert len(message.splitlines()) < 12
    assert "993 more rows: 5-499, 501-699, 701-999." in message
    assert 'row 700 (ID "700"): the first' in message and 'row 1000: duplicate ID "500"' in message


def test_files_with_one_fault_are_grouped(save, tmp_path):
    for number in range(10, 60):
        save(f"{number}.txt", "")
    with pytest.raises(SamehandError, match="The same for 47 more") as caught:
        read_collection(tmp_path)
    assert len(str(caught.value).splitlines()) == 4


@pytest.mark.parametrize("error", ["#N/A", "#NAME?", "#REF!", "#DIV/0!", "#WERT!", "Err:502"])
def test_a_spreadsheets_error_is_no_text_id_or_author(save, tmp_path, error):
    book = openpyxl.Workbook()
    for row in (
        ["ID", "TEXT1", "TEXT2"],
        [1, error, "b"],
        [2, "a", error],
        [error, "a", "b"],
        [4, "#rain!", "NA"],
    ):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    faults = read_pairs(tmp_path / "a.xlsx", keep_going=True).bad_rows
    assert list(faults) == [0, 1, 2] and all("spreadsheet error" in fault for fault in faults.values())
    path = save("a.csv", f"author,text\nIda,{error}\n{error},Rain.\nOli,Sun.\n")
    assert list(read_collection(path, authors=True, keep_going=True).bad_rows) == [0, 1]
    assert read_collection(path, keep_going=True).authors is None
