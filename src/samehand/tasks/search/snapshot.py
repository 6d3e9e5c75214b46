"""An index as it was at one moment, whatever is written to it later."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.errors import SamehandError
from samehand.tasks.search.cohort import Cohort
from samehand.tasks.search.folder import Contents, noticing_damage, read_contents
from samehand.tasks.search.nearest import Nearest
from samehand.tasks.search.segments import Hashes, Record, SegmentFile
from samehand.tasks.search.sketches import Sketches
from samehand.verifier.model import Model
from samehand.verifier.storage import load_model

Rows = NDArray[np.int64]

_COHORT, _COHORT_TEXT = 200, 3000  # texts, and the characters of each


class Snapshot:
    """Rows are numbered through all the segments."""

    def __init__(self, folder: Path, contents: Contents, model: Model | None) -> None:
        self.folder, self.contents = folder, contents
        with noticing_damage(folder):
            self.segments = [SegmentFile(folder / name) for name in contents.segments]
            self._firsts = np.cumsum([0, *map(len, self.segments)])
        self.model = model or load_model(folder / str(contents.model))

    @classmethod
    def now(cls, folder: Path, earlier: Snapshot | None = None) -> Snapshot:
        while True:
            contents = read_contents(folder)
            if earlier is not None and earlier.contents == contents:
                return earlier
            same_model = earlier is not None and earlier.contents.model == contents.model
            try:
                return cls(folder, contents, earlier.model if earlier is not None and same_model else None)
            except SamehandError:
                if read_contents(folder) == contents:  # or else a writer has just deleted the file
                    raise

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def records(self, rows: Rows) -> list[Record]:
        owners = np.searchsorted(self._firsts, rows, "right") - 1
        with noticing_damage(self.folder):
            places = zip(owners.tolist(), (rows - self._firsts[owners]).tolist(), strict=True)
            return [self.segments[owner].record(row) for owner, row in places]

    def sizes(self, rows: Rows) -> Rows:
        """In bytes."""
        return self._sizes[rows]

    @cached_property
    def _sizes(self) -> Rows:
        return np.concatenate([np.diff(bounds) for bounds in self._arrays("bounds")])

    def hashes(self, column: str) -> Hashes:
        """Of every row's name ("documents") or author ("authors")."""
        return np.concatenate([np.zeros(0, np.uint64), *self._arrays(column)])

    @cached_property
    def cohort(self) -> Cohort:
        """The texts whose names have the lowest hashes, so that the order of adding them does not matter."""
        hashes = self.hashes("documents")
        rows = np.argpartition(hashes, min(_COHORT, len(self)) - 1)[:_COHORT]
        records = self.records(rows[np.argsort(hashes[rows])])
        return Cohort([record.text[:_COHORT_TEXT] for record in records], self.model.extractor)

    @cached_property
    def nearest_texts(self) -> Nearest:
        return Nearest(self._arrays("keys"), len(self))

    @cached_property
    def sketches(self) -> Sketches:
        return Sketches(*(np.concatenate(list(self._arrays(name))) for name in Sketches.__annotations__))

    @cached_property
    def authors(self) -> list[Rows]:
        """Each author's rows."""
        hashes = self.hashes("authors")
        order = np.flatnonzero(hashes)
        order = order[np.argsort(hashes[order], kind="stable")]
        return np.split(order, np.flatnonzero(np.diff(hashes[order])) + 1) if len(order) else []

    @cached_property
    def nearest_authors(self) -> Nearest:
        """By the mean of each author's keys."""
        sizes = np.array(list(map(len, self.authors)))
        author_of, means = np.full(len(self), len(sizes)), None
        author_of[np.concatenate(self.authors)] = np.repeat(np.arange(len(sizes)), sizes)
        for first, keys in zip(self._firsts, self._arrays("keys"), strict=False):
            means = np.zeros((len(sizes) + 1, keys.shape[1]), np.float32) if means is None else means
            authors, which = np.unique(author_of[first : first + len(keys)], return_inverse=True)
            means[authors] += (
                csr_array((np.ones(len(keys), np.float32), (which, np.arange(len(keys))))) @ keys
            )
        assert means is not None
        return Nearest([np.rint(means[:-1] / sizes[:, None]).astype(np.int8)], len(sizes))

    def _arrays(self, name: str) -> Iterable[NDArray[Any]]:
        for segment in self.segments:
            with noticing_damage(self.folder):
                array = segment.array(name)
            yield array
