"""A disk cache of embeddings and language models' replies, keyed by a hash of the request."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from samehand.errors import SamehandError

_FORMAT = 1


class Cache:
    """Bytes by key. Each is committed as it is put, so a stopped run loses nothing."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, *key: object) -> bytes | None:
        row = self._connection.execute("SELECT value FROM answers WHERE key = ?", [digest(key)]).fetchone()
        return row[0] if row else None

    def put(self, value: bytes, *key: object) -> None:
        self._connection.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", [digest(key), value])


def digest(value: object) -> bytes:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).digest()


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def opened_cache(name: str) -> Iterator[Cache]:
    folder = Path(os.environ.get("SAMEHAND_CACHE") or user_cache_path("samehand", appauthor=False))
    path = folder / f"{name}-{_FORMAT}.sqlite"
    remedy = "Delete it, or set SAMEHAND_CACHE to a folder that can be written."
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SamehandError(f"{folder}: the cache cannot be made ({error.strerror}).\n{remedy}") from error
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value BLOB)"
            )
            yield Cache(connection)
    except sqlite3.Error as error:
        raise SamehandError(f"{path}: the cache cannot be used ({error}).\n{remedy}") from error
