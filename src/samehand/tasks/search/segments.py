"""A segment: some texts with their keys and sketches, in one safetensors file that never changes."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from samehand.tasks.search.sketches import Sketches

Hashes = NDArray[np.uint64]
Columns = Mapping[str, NDArray[Any]]  # the keys and the sketches
COLUMNS = ("keys", *Sketches.__annotations__)


class Record(NamedTuple):
    document: str
    author: str  # or ""
    text: str


def name_hashes(names: Iterable[str]) -> Hashes:
    """0 for no name."""
    digests = (
        hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest() if name else bytes(8)
        for name in names
    )
    return np.frombuffer(b"".join(digests), "<u8")


def pack(records: Sequence[Record], parts: Sequence[Columns]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    packed = [encode(record).encode(errors="surrogatepass") for record in records]
    arrays: dict[str, NDArray[Any]] = {
        **{name: np.concatenate([part[name] for part in parts]) for name in COLUMNS},
        "bounds": np.cumsum([0, *map(len, packed)], dtype=np.int64),
        "documents": name_hashes(record.document for record in records),
        "authors": name_hashes(record.author for record in records),
        "record_checks": np.array(list(map(zlib.crc32, packed)), np.uint32),
    }
    checks = {
        f"{name}_check": np.array([zlib.crc32(array.data)], np.uint32) for name, array in arrays.items()
    }
    return save({**arrays, **checks, "records": np.frombuffer(b"".join(packed), np.uint8)})


class SegmentFile:
    """The file is mapped, so it can still be read after a writer has deleted it. Damage is a `ValueError`."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        file: Any = safe_open(path, "np")
        self._file, self._records = file, file.get_slice("records")

    def __len__(self) -> int:
        return self._file.get_slice("keys").get_shape()[0]

    def array(self, name: str) -> NDArray[Any]:
        array = self._file.get_tensor(name)
        self._check(array, self._file.get_tensor(f"{name}_check")[0])
        return array

    def columns(self, rows: NDArray[np.bool_] | slice) -> Columns:
        return {name: self.array(name)[rows] for name in COLUMNS}

    def record(self, row: int) -> Record:
        bounds, checks = self._places
        return self._unpacked(self._records[int(bounds[row]) : int(bounds[row + 1])].tobytes(), checks[row])

    def records(self) -> list[Record]:
        data, (bounds, checks) = self._file.get_tensor("records").tobytes(), self._places
        return [
            self._unpacked(data[a:b], check) for (a, b), check in zip(pairwise(bounds), checks, strict=True)
        ]

    @cached_property
    def _places(self) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
        return self.array("bounds"), self.array("record_checks")

    def _unpacked(self, data: bytes, check: int) -> Record:
        self._check(data, check)
        return Record(*json.loads(data.decode(errors="surrogatepass")))

    def _check(self, data: Any, check: int) -> None:
        if zlib.crc32(data) != check:
            raise ValueError(f"{self._name} is not the file that was saved")
