"""Make and change the segments of an index. The caller holds its lock."""

import json
import pickle
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from samehand.batches import parallel_map
from samehand.errors import SamehandError
from samehand.features.batch import TokenizedBatch
from samehand.files import Collection, replacing_file
from samehand.files.escaping import quoted
from samehand.files.inputs import display_name
from samehand.files.notes import LeftOutTotal
from samehand.files.outputs import WriteFailed
from samehand.files.parts import PART, in_parts
from samehand.files.streams import Accounts, on_cleaned
from samehand.files.validation import combined_error
from samehand.progress import Progress
from samehand.tasks.search.folder import FEATURES, Contents, noticing_damage, segment_file, store_model
from samehand.tasks.search.migration import fingerprint
from samehand.tasks.search.segments import COLUMNS, Columns, Hashes, Record, SegmentFile, name_hashes, pack
from samehand.tasks.search.sketches import Sketches
from samehand.tasks.search.snapshot import Snapshot
from samehand.threads import in_batches
from samehand.verifier.model import Model
from samehand.version import __version__

_SMALL_SEGMENTS = 8  # so many are joined into one
_LISTED = 20


def with_texts(
    index: Snapshot,
    parts: Iterable[Collection],
    scheduler: str | None,
    progress: Progress,
    on_note: Callable[[str], None],
) -> Contents:
    """A segment is named after its input, so a build that was stopped finds the ones that it had made."""
    files, unwritten = list(index.contents.segments), deque[str]()
    counts, left_out, notes = Counter[str](), LeftOutTotal(), list[str]()

    def finished(part: Collection, accounts: Accounts) -> None:
        left_out.add(accounts)
        notes[:] = left_out.notes(part.name, "text")
        counts.update(done=len(part), bad=len(part.bad_rows))
        progress("Indexing texts", counts["done"], round(counts["done"] / part.share))

    def unmade() -> Iterator[Collection]:
        for part in _new(index, parts):
            if len(part) > len(part.bad_rows):
                files.append(_file_for(index, part))
                if not _is_sound(index.folder / files[-1]):
                    unwritten.append(files[-1])
                    yield part
                    continue
            finished(part, on_cleaned(len, part)[1])

    for part, (packed, accounts) in parallel_map(
        partial(on_cleaned, partial(_segment, index.model)), unmade(), scheduler
    ):
        _write(index.folder / unwritten.popleft(), packed)
        finished(part, accounts)
    for note in notes:
        on_note(note)
    texts, numbered = len(index) + counts["done"] - counts["bad"], index.contents.numbered + counts["done"]
    return replace(index.contents, segments=_joined(index.folder, files), texts=texts, numbered=numbered)


def profiled_again(index: Snapshot, model: Model, scheduler: str | None, progress: Progress) -> Contents:
    """New segments beside the old ones, from their texts. A run that was stopped finds those that it made."""
    name, unwritten, done = store_model(index.folder, model), deque[str](), 0
    files = [segment_file(json.dumps([FEATURES, name, old]).encode()) for old in index.contents.segments]

    def unmade() -> Iterator[list[Record]]:
        nonlocal done
        for file, segment in zip(files, index.segments, strict=True):
            if _is_sound(index.folder / file):
                done += len(segment)
                continue
            with noticing_damage(index.folder):
                records = segment.records()
            unwritten.append(file)
            yield records

    for records, packed in parallel_map(partial(_packed, model), unmade(), scheduler):
        _write(index.folder / unwritten.popleft(), packed)
        done += len(records)
        progress("Migrating the index", done, len(index))
    former = index.contents.former_model if model is index.model else fingerprint(index.model)
    return replace(index.contents, model=name, segments=tuple(files), features=FEATURES, former_model=former)


def without_texts(
    index: Snapshot, documents: Sequence[str], authors: Sequence[str], progress: Progress
) -> Contents:
    """Every segment that has one of them is written again without it."""
    wanted = {"documents": documents, "authors": authors}
    hashes = {column: name_hashes(names) for column, names in wanted.items()}
    faults = [
        f"{display_name(index.folder)}: no text has the {what} {quoted(name)}."
        for what, (column, names) in zip(("name", "author"), wanted.items(), strict=True)
        for name, found in zip(names, np.isin(hashes[column], index.hashes(column)), strict=True)
        if not (name and found)
    ]
    if faults:
        raise combined_error(faults, ["Spell each as `samehand search` does. Nothing was removed."])
    files, left = [], 0
    for done, (file, segment) in enumerate(zip(index.contents.segments, index.segments, strict=True), 1):
        with noticing_damage(index.folder):
            kept = ~np.logical_or(
                *(np.isin(segment.array(column), unwanted) for column, unwanted in hashes.items())
            )
            left += int(kept.sum())
            if kept.all():
                files.append(file)
            elif kept.any():
                records = [record for record, keep in zip(segment.records(), kept, strict=True) if keep]
                files.append(_rewritten(index.folder, records, [segment.columns(kept)]))
        progress("Removing texts", done, len(index.segments))
    return replace(index.contents, segments=tuple(files), texts=left)


def author_names(index: Snapshot) -> list[str]:
    hashes, firsts = np.unique(index.hashes("authors"), return_index=True)
    return [record.author for record in index.records(firsts[hashes > 0])]


def keeping_all(
    index: Snapshot, earlier: Sequence[str], parts: Iterable[Collection], progress: Progress
) -> Iterator[Collection]:
    """The same parts, once all have been read and found to hold every text of the `earlier` segments.

    They wait in a nameless file, since an input may be a pipe or too large for memory.
    """
    dropped, added, sizes = set(earlier), [name_hashes([])], []
    try:
        with tempfile.TemporaryFile(dir=index.folder) as held:
            for part in parts:
                pickle.dump(part, held)
                if (file := _file_for(index, part)) in dropped:
                    dropped.remove(file)
                else:
                    added.append(name_hashes(part.cleaned().texts))
                sizes.append(len(part))
                progress("Reading texts", sum(sizes), round(sum(sizes) / part.share))
            if sizes:
                _check_kept(index.folder, dropped, np.concatenate(added))
            held.seek(0)
            yield from (pickle.load(held) for _ in sizes)
    except OSError as error:
        raise WriteFailed(
            f"{display_name(index.folder)}: cannot be written ({error.strerror}).\n"
            "Make room on its disk. Nothing was changed."
        ) from error


def check_nothing_lost(folder: Path, earlier: Sequence[str], later: Sequence[str]) -> None:
    """Refuse to discard `earlier` segments that are damaged, so that `keeping_all` could not read them."""
    if any(_text_hashes(folder / file) is None for file in set(earlier) - set(later)):
        raise _would_discard(folder, "it holds a damaged index, which was made from another input or model.")


def _check_kept(folder: Path, files: Iterable[str], given: Hashes) -> None:
    """A damaged segment is passed over, as the build may yet repair it."""
    stored = [hashes for file in files if (hashes := _text_hashes(folder / file)) is not None]
    if stored and (lost := int(np.isin(np.concatenate(stored), given, invert=True).sum())):
        raise _would_discard(folder, f"it holds an index, and the new input lacks {lost:,} of its texts.")


def _would_discard(folder: Path, cause: str) -> SamehandError:
    return SamehandError(
        f"{display_name(folder)}: {cause}\n"
        "Use --add to add to it, or --replace (in Python, replace=True) to discard it. Nothing was changed."
    )


def _file_for(index: Snapshot, part: Collection) -> str:
    texts = [bool(part.left_out), part.documents, part.authors, part.texts]
    return segment_file(json.dumps([__version__, index.contents.model, *texts]).encode())


def _text_hashes(path: Path) -> Hashes | None:
    """None if the segment is damaged."""
    try:
        with noticing_damage(path.parent):
            return name_hashes(record.text for record in SegmentFile(path).records())
    except SamehandError:
        return None


def _is_sound(path: Path) -> bool:
    """Whether a segment is there, and matches all its checksums."""
    try:
        with noticing_damage(path.parent):
            segment = SegmentFile(path)
            for column in (*COLUMNS, "documents", "authors"):
                segment.array(column)
            segment.records()
    except SamehandError:
        return False
    return True


def _segment(model: Model, part: Collection) -> bytes:
    texts, authors = part.texts, part.authors or [""] * len(part)
    rows = zip(part.documents, authors, texts, strict=True)
    return _packed(model, [Record(*row) for at, row in enumerate(rows) if at not in part.bad_rows])


def _packed(model: Model, records: Sequence[Record]) -> bytes:
    def columns(batch: list[Record]) -> Columns:
        reading = TokenizedBatch.of([[record.text] for record in batch], model.extractor.lexicon)
        keys, sketches = Sketches.of(model.extractor.extract(reading, topic=False), model)
        return {"keys": keys, **vars(sketches)}

    return pack(
        records, list(in_batches(columns, records, lambda record: model.extractor.effort * len(record.text)))
    )


def _new(index: Snapshot, parts: Iterable[Collection]) -> Iterator[Collection]:
    """Refuses names that the index has."""
    held = np.append(np.sort(index.hashes("documents")), np.uint64(0))
    for part in parts:
        if len(index):
            hashes = name_hashes(part.documents)
            again = [
                at
                for at in np.flatnonzero(held[np.searchsorted(held[:-1], hashes)] == hashes)
                if at not in part.bad_rows
            ]
            if again:
                name = display_name(index.folder)
                faults = [
                    f"{name}: it already has a text named {quoted(part.documents[at])}." for at in again
                ]
                raise combined_error(
                    faults[:_LISTED], ["Remove that one first, or rename this one. Nothing was added."]
                )
        yield part


def _joined(folder: Path, files: list[str]) -> tuple[str, ...]:
    """So that adding texts one at a time does not leave a file for each."""
    with noticing_damage(folder):
        sizes = {file: (folder / file).stat().st_size for file in files}
        small = {file: size for file, size in sizes.items() if size < PART / _SMALL_SEGMENTS}
        if len(small) < _SMALL_SEGMENTS:
            return tuple(files)
        joined = []
        for part in in_parts(small, small.__getitem__):
            segments = [SegmentFile(folder / file) for file in part]
            records = [record for segment in segments for record in segment.records()]
            joined.append(_rewritten(folder, records, [segment.columns(slice(None)) for segment in segments]))
    return (*(file for file in files if file not in small), *joined)


def _rewritten(folder: Path, records: Sequence[Record], columns: Sequence[Columns]) -> str:
    packed = pack(records, columns)
    file = segment_file(packed)
    _write(folder / file, packed)
    return file


def _write(path: Path, packed: bytes) -> None:
    with replacing_file(path) as stream:
        stream.write(packed)
