"""Small files for the readers' tests. Every text and name in these tests is invented."""

import io
import zipfile

import pytest


@pytest.fixture
def save(tmp_path):
    """Write text (as UTF-8, line ends untouched) or bytes under a temporary folder."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def stdin(monkeypatch):
    return lambda data: monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.fixture(scope="session")
def zipped():
    def pack(parts):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return packed.getvalue()

    return pack


@pytest.fixture(scope="session")
def kinds():
    return lambda prose: {part.kind: part.words for part in prose.left_out}
