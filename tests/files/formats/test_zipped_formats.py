import struct

import pytest

from samehand.errors import SamehandError
from samehand.files import read_pairs
from samehand.files.inputs import MEGABYTE
from samehand.files.zips import Archive


def declaring(archive, size):
    """The archive, with its last part said to unpack to this size."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def test_parts_count_together_towards_the_limit(zipped):
    archive = Archive(zipped({"a": bytes(600_000), "b": bytes(600_000)}), "a.epub", "EPUB", MEGABYTE)
    assert len(archive.read("a")) == 600_000
    with pytest.raises(SamehandError, match="too large when unpacked"):
        archive.read("b")


def test_a_part_that_is_larger_than_it_declares_is_damage(zipped):
    archive = Archive(declaring(zipped({"a": bytes(MEGABYTE)}), 10), "a.docx", "Word")
    with pytest.raises(SamehandError, match="not a readable Word file"):
        archive.read("a")


def test_a_workbook_is_refused_before_it_is_unpacked(save, zipped):
    data = declaring(zipped({"xl/worksheets/sheet1.xml": "<x/>"}), 500 * MEGABYTE)
    with pytest.raises(SamehandError, match="too large when unpacked"):
        read_pairs(save("a.xlsx", data))
