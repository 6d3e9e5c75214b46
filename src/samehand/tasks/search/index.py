"""What a program calls: `index`, `Index` and `search`."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from samehand.batches import parallel_map
from samehand.errors import SamehandError
from samehand.files.collection.spellings import author_key
from samehand.files.inputs import PathLike, display_name
from samehand.files.outputs import WriteFailed
from samehand.files.streams import DEFAULT_OPTIONS, ReadOptions, as_stream
from samehand.progress import Progress, silent
from samehand.tasks.search.folder import (
    FEATURES,
    Contents,
    commit,
    read_contents,
    store_model,
    stored_segments,
    writing,
)
from samehand.tasks.search.hits import Hits
from samehand.tasks.search.migration import fingerprint, successor
from samehand.tasks.search.searching import search_index
from samehand.tasks.search.snapshot import Snapshot
from samehand.tasks.search.writing import (
    author_names,
    check_nothing_lost,
    keeping_all,
    profiled_again,
    with_texts,
    without_texts,
)
from samehand.threads import one_blas_thread
from samehand.verifier.model import Model
from samehand.verifier.storage import ModelSource, load_model


class Index:
    """An index on disk. It keeps what it has loaded, and each call sees the latest finished write.

    It uses the model that made it. If `model` is given and is another, that is an error. An index of an
    earlier release is migrated from its stored texts when it is first searched or added to.
    """

    def __init__(self, folder: PathLike, *, model: ModelSource = None) -> None:
        self.folder = Path(folder)
        self._expected = None if model is None else fingerprint(load_model(model))
        self._checked: Model | None = None
        self._snapshot: Snapshot | None = None
        self.notes: list[str] = []  # how the texts that this object last added were read
        read_contents(self.folder)
        if model is not None:
            self._now()

    def __len__(self) -> int:
        return read_contents(self.folder).texts

    def __repr__(self) -> str:
        return f"Index({str(self.folder)!r})"

    def search(
        self,
        queries: Any,
        *,
        top: int = 10,
        by_author: bool = False,
        reading: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = silent,
    ) -> Hits:
        """The `top` texts, or authors, for each query. `queries` is given as the texts of `index` are."""
        try:
            self._migrate(None, reading, progress)
        except WriteFailed as error:
            # The model that is stored with the old vectors still fits them, and it has gained the limits.
            cause = str(error).splitlines()[0]
            _tell(reading, f"{cause} So it was not migrated, and is searched with the model that made it.")
        snapshot, notes = self._now(), list[str]()
        parts = as_stream(
            queries, parallel_map, dataclasses.replace(reading, clean=True, on_note=notes.append)
        ).parts
        with one_blas_thread():
            hits = search_index(snapshot, parts, top, by_author, progress)
        return dataclasses.replace(hits, reading_notes=tuple(notes))

    def add(
        self,
        texts: Any,
        *,
        scheduler: str | None = None,
        reading: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = silent,
    ) -> int:
        """Add texts with names that the index does not have yet. Returns how many."""
        self._migrate(scheduler, reading, progress)
        self.notes = []
        return self._change(lambda now: _with(now, texts, scheduler, reading, progress, self.notes))

    def remove(
        self,
        documents: str | Iterable[str] = (),
        *,
        authors: str | Iterable[str] = (),
        progress: Progress = silent,
    ) -> int:
        """Remove texts by name, and all those of some authors, from every file. Returns how many."""
        documents, authors = (
            [names] if isinstance(names, str) else list(map(str, names)) for names in (documents, authors)
        )
        return -self._change(lambda now: without_texts(now, documents, _as_spelt(now, authors), progress))

    def _migrate(self, scheduler: str | None, reading: ReadOptions, progress: Progress) -> None:
        def migrated(now: Snapshot) -> Contents:
            if now.contents.features == FEATURES:  # another program has just done it
                return now.contents
            model = now.model if self._expected == fingerprint(now.model) else successor(now)
            return profiled_again(now, model, scheduler, progress)

        if read_contents(self.folder).features < FEATURES:
            self._change(migrated)
            _tell(
                reading,
                f"{display_name(self.folder)}: an earlier release made this index, so its texts were "
                f"profiled again, with the model {self._now().model.name}.",
            )

    def _change(self, change: Callable[[Snapshot], Contents]) -> int:
        with writing(self.folder, anew=False):
            before = len(self)
            commit(self.folder, change(self._now()))
            self._snapshot = None  # Windows deletes no file that is mapped
            return len(self) - before

    def _now(self) -> Snapshot:
        self._snapshot = snapshot = Snapshot.now(self.folder, self._snapshot)
        if self._expected is not None and snapshot.model is not self._checked:
            self._check_model(snapshot)
            self._checked = snapshot.model
        return snapshot

    def _check_model(self, snapshot: Snapshot) -> None:
        accepted = snapshot.contents.former_model, *map(fingerprint, {snapshot.model, successor(snapshot)})
        if self._expected not in accepted:
            raise SamehandError(
                f"{display_name(self.folder)}: this index was made with another model, and cannot mix two.\n"
                "Leave the model out to use the index's own, or build the index again with this one."
            )


def index(
    texts: Any,
    folder: PathLike,
    *,
    model: ModelSource = None,
    replace: bool = False,
    scheduler: str | None = None,
    reading: ReadOptions = DEFAULT_OPTIONS,
    progress: Progress = silent,
) -> Index:
    """Profile texts into a folder. Called again, it resumes a stopped build and repairs a damaged index.

    An index that is there is built anew only if `texts` has all of its texts, or with `replace`.

    `texts` is the `Path` of a table, a folder or a file; a DataFrame; any iterable of texts; or a mapping
    from names to texts, or from authors to lists of texts.
    """
    folder, chosen, notes = Path(folder), load_model(model), list[str]()
    with writing(folder, anew=True):
        earlier = () if replace else stored_segments(folder)
        empty = Snapshot(folder, Contents(store_model(folder, chosen)), chosen)
        contents = _with(empty, texts, scheduler, reading, progress, notes, earlier)
        if not contents.texts:
            raise SamehandError("There is no text to index.\nGive at least one. Nothing was written.")
        check_nothing_lost(folder, earlier, contents.segments)
        commit(folder, contents)
    made = Index(folder)
    made.notes = notes
    return made


def search(folder: PathLike, queries: Any, *, model: ModelSource = None, **options: Any) -> Hits:
    """`Index(folder).search(queries)`. For many calls, keep the `Index`."""
    return Index(folder, model=model).search(queries, **options)


def _tell(reading: ReadOptions, note: str) -> None:
    if reading.on_note:
        reading.on_note(note)


def _as_spelt(snapshot: Snapshot, authors: Sequence[str]) -> list[str]:
    """Every spelling that the index has of these authors. One that it lacks stays as it is."""
    spellings: dict[str, list[str]] = {}
    for name in author_names(snapshot) if authors else ():
        spellings.setdefault(author_key(name), []).append(name)
    return [name for author in authors for name in spellings.get(author_key(author), [author])]


def _with(
    snapshot: Snapshot,
    texts: Any,
    scheduler: str | None,
    reading: ReadOptions,
    progress: Progress,
    notes: list[str],
    earlier: Sequence[str] = (),
) -> Contents:
    """Adds to `notes`. The texts must include all those of the `earlier` segments."""
    reading = dataclasses.replace(
        reading,
        on_note=notes.append,
        numbered=snapshot.contents.numbered,
        passed_over=snapshot.folder,
        authors=author_names(snapshot),
    )
    parts = as_stream(texts, parallel_map, reading).parts
    parts = keeping_all(snapshot, earlier, parts, progress) if earlier else parts
    return with_texts(snapshot, parts, scheduler, progress, notes.append)
