"""Write files and folders whole or not at all, and never over an input or someone else's files."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from samehand.errors import SamehandError
from samehand.files.escaping import printable
from samehand.files.folders import is_ignored
from samehand.files.inputs import MEGABYTE, PathLike, display_name, is_standard_stream

STANDARD_OUTPUT = "standard output"


class WriteFailed(SamehandError):
    """The disk failed, and not the input: the same work can be tried again."""


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse now, before long work, a file that could not or must not be written.

    A folder among the `inputs` takes no output, since a later command would read that as one of its texts.
    """
    if is_standard_stream(path):
        return
    with _reporting(path):
        target, sources = _real(path), list(_existing(inputs))
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise _output_error(path, "this is a folder.", "Name a file to write.")
        if target.exists():
            if not target.is_file():
                raise _output_error(path, "this is not an ordinary file.", 'Name a file, or "-" to print.')
            if _is_standard_input(target) or any(_is_within(target, source) for source in sources):
                raise _output_error(path, "this is also an input.", "Choose another name for the output.")
            if not os.access(target, os.W_OK):
                raise _output_error(path, "this file is read-only.", "Choose another name for the output.")
        if folder := next(
            (source for source in sources if source.is_dir() and _is_within(target, source)), None
        ):
            raise _output_error(
                path,
                f"this is inside the input folder {display_name(folder)}, and would later be read as a text.",
                "Name a file outside that folder.",
            )
        _check_parent(path, target)


def check_folder(path: PathLike, *, marker: str, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse now a folder that may not be replaced: only an empty one may, or one that holds `marker`."""
    remedy = "Name a new or an empty folder."
    with _reporting(path):
        target = _real(path)
        if is_standard_stream(path) or (target.exists() and not target.is_dir()):
            raise _output_error(path, "this is not a folder.", remedy)
        if target.exists():
            if any(_is_within(source, target) for source in _existing(inputs)):
                raise _output_error(path, "this folder is an input, or holds one.", remedy)
            if not (target / marker).is_file() and not all(map(_is_clutter, target.iterdir())):
                raise _output_error(path, f"this folder is not empty, and has no {marker} of ours.", remedy)
            if _is_within(Path.cwd(), target):
                raise _output_error(path, "the working folder cannot be replaced.", remedy)
        _check_parent(path, target)


@contextmanager
def replacing_file(path: PathLike, *, inputs: Iterable[PathLike] = ()) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes become the file only if the block ends well."""
    check_output(path, inputs)
    target = _real(path)
    with _reporting(path), draft_beside(target) as draft:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        rename(draft, target, draft=draft)


@contextmanager
def replacing_folder(path: PathLike, *, marker: str, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `path` only if the block ends well.

    Whatever the old folder holds and the new one doesn't is carried over, since a user may have put it there.
    """
    check_folder(path, marker=marker, inputs=inputs)
    target = _real(path)
    with _reporting(path), draft_beside(target) as draft:
        draft.mkdir()
        yield draft
        _sync(draft)
        check_folder(path, marker=marker)  # the block may have run for hours
        if target.exists():
            _carry_over(target, draft)
            _swap(draft, target)
        else:
            rename(draft, target, draft=draft)


@contextmanager
def standard_output() -> Iterator[IO[bytes]]:
    """Yield a stream whose text is printed only if the block ends well."""
    with tempfile.SpooledTemporaryFile(MEGABYTE) as draft:
        with _reporting("-"):
            yield draft
        draft.seek(0)
        while text := b"".join(draft.readlines(MEGABYTE)).decode():
            write_standard_output(printable(text) if sys.stdout.isatty() else text)


def write_standard_output(text: str) -> None:
    """Write UTF-8 with LF line ends, whatever the console's encoding."""
    if not hasattr(sys.stdout, "buffer"):  # a notebook
        sys.stdout.write(text)
        return
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def _swap(draft: Path, target: Path) -> None:
    old = draft.with_suffix(".old")  # not a draft's name: if the run is killed, it may be the only copy
    try:
        rename(target, old, draft=draft)
        rename(draft, target, draft=draft)
    finally:
        if not target.exists():
            rename(old, target, draft=draft)
        elif not draft.exists():
            with suppress(OSError):
                old.rename(draft)  # to be deleted as one


def _carry_over(old: Path, new: Path) -> None:
    shutil.copymode(old, new)
    for entry in old.iterdir():
        copy = new / entry.name
        if entry.is_dir() and not entry.is_symlink():
            copy.mkdir(exist_ok=True)
            _carry_over(entry, copy)
        elif not os.path.lexists(copy):
            shutil.copy2(entry, copy, follow_symlinks=False)


def _sync(folder: Path) -> None:
    for file in folder.rglob("*"):
        if file.is_file() and os.access(file, os.W_OK):
            with file.open("r+b") as stream:  # Windows syncs only what is open for writing
                os.fsync(stream.fileno())


def _check_parent(path: PathLike, target: Path) -> None:
    if not target.parent.is_dir():
        raise _output_error(path, f"there is no folder {display_name(target.parent)}.", "Create it first.")
    if not os.access(target.parent, os.W_OK):
        raise _output_error(path, "its folder is read-only.", "Choose another folder.")


def _is_standard_input(target: Path) -> bool:
    """As in `predict - -o t.csv < t.csv`."""
    with suppress(OSError, ValueError, AttributeError):  # it may be closed, absent or no file
        return os.path.samestat(os.fstat(sys.stdin.fileno()), target.stat())
    return False


def _is_clutter(entry: Path) -> bool:
    return entry.is_file() and is_ignored(entry)


def _real(path: PathLike) -> Path:
    return Path(os.path.realpath(path))


def _existing(inputs: Iterable[PathLike]) -> Iterator[Path]:
    return (_real(path) for path in inputs if not is_standard_stream(path) and Path(path).exists())


def _is_within(inner: Path, outer: Path) -> bool:
    # samefile sees through hard links, and through file systems that ignore case.
    return any(place.exists() and place.samefile(outer) for place in (inner, *inner.parents))


def _output_error(path: PathLike, cause: str, remedy: str) -> SamehandError:
    return SamehandError(f"{_name(path)}: {cause}\n{remedy} Nothing was written.")


def _name(path: PathLike) -> str:
    return STANDARD_OUTPUT if is_standard_stream(path) else display_name(path)


@contextmanager
def _reporting(path: PathLike) -> Iterator[None]:
    try:
        yield
    except NotRenamed as error:
        raise WriteFailed(
            f"{_name(path)}: cannot be replaced ({error.strerror}).\nClose any program that has it open. "
            f"Then run this again, or rename {display_name(error.filename)}, which holds the finished work "
            "until the next output is written in that folder."
        ) from error
    except OSError as error:
        raise WriteFailed(
            f"{_name(path)}: cannot be written ({error.strerror or error}).\n"
            "Check that the disk has room and that no other program has it open. Nothing was written."
        ) from error


DRAFT = re.compile(r"\.samehand-[0-9a-f]{12}\.tmp")

_WAITS = 0.05, 0.1, 0.2, 0.4, 0.8  # seconds; a virus scanner or an indexer soon lets go of a file
_NO_LOCK = OSError, NotImplementedError  # it is held, or the file system has no locks


class NotRenamed(OSError):
    """A finished draft could not take its place, and is kept. `filename` is the draft's."""


@contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """Yield a locked temporary path, which is deleted afterwards. Drafts of killed runs are deleted too."""
    _delete_abandoned(target.parent)
    draft = target.with_name(f".samehand-{os.urandom(6).hex()}.tmp")
    lock, kept = _lock(draft), False
    try:
        with suppress(*_NO_LOCK):
            lock.acquire()
        yield draft
    except NotRenamed:
        kept = True
        raise
    finally:
        _discard(None if kept else draft, lock)


def rename(source: Path, target: Path, *, draft: Path) -> None:
    """Tries for a while, since Windows renames nothing that another program has open."""
    move = source.rename if source.is_dir() else source.replace
    for wait in _WAITS:
        with suppress(OSError):
            move(target)
            return
        time.sleep(wait)
    try:
        move(target)
    except OSError as error:
        raise NotRenamed(error.errno, error.strerror or str(error), os.fspath(draft)) from error


def _delete_abandoned(folder: Path) -> None:
    for draft in folder.glob(".samehand-*.tmp"):
        if DRAFT.fullmatch(draft.name):
            with suppress(*_NO_LOCK):
                lock = _lock(draft)
                lock.acquire()
                _discard(draft, lock)


def _lock(draft: Path) -> Any:
    from filelock import FileLock

    return FileLock(draft.with_suffix(".lock"), blocking=False)


def _discard(draft: Path | None, lock: Any) -> None:
    with suppress(OSError):
        if draft is not None:
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
