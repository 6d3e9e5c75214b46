"""An index's folder. Only its description changes, in one step, so a reader sees all of a write or none."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError

from samehand.batches import WorkStopped
from samehand.errors import SamehandError
from samehand.files import check_folder, replacing_file
from samehand.files.inputs import display_name
from samehand.files.outputs import DRAFT, WriteFailed
from samehand.verifier.model import Model
from samehand.verifier.storage import load_model, model_digest, save_model

FORMAT = 1
FEATURES = 3  # raised whenever one model would give a text other keys or sketches than it did
DESCRIPTION = "samehand-index.json"

_LOCK = ".samehand-index.lock"
_MODEL, _SEGMENT = re.compile(r"model-[0-9a-f]{16}"), re.compile(r"texts-[0-9a-f]{32}\.safetensors")


@dataclass(frozen=True)
class Contents:
    model: str | None  # its folder; None until the first build is finished
    segments: tuple[str, ...] = ()
    texts: int = 0
    numbered: int = 0  # texts without a name are counted on from this
    features: int = FEATURES
    former_model: str | None = None  # the fingerprint of a shipped model that a migration replaced


def model_name(model: Model) -> str:
    """Named after its numbers, so that two models never share a name."""
    return f"model-{model_digest(model)[:16]}"


def store_model(folder: Path, model: Model) -> str:
    """Save the model in an index's folder, unless a sound copy is there. Returns its name."""
    name = model_name(model)
    try:
        load_model(folder / name)
    except SamehandError:
        shutil.rmtree(folder / name, ignore_errors=True)
        save_model(model, folder / name)
    return name


def stored_segments(folder: Path) -> tuple[str, ...]:
    """Those that the index uses; or, if its description cannot be read, all that are there."""
    try:
        return read_contents(folder, finished=False).segments
    except SamehandError:
        return tuple(path.name for path in folder.iterdir() if _SEGMENT.fullmatch(path.name))


def segment_file(source: bytes) -> str:
    return f"texts-{hashlib.sha256(source).hexdigest()[:32]}.safetensors"


@contextmanager
def noticing_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except SamehandError:
        raise
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SamehandError(
            f"{display_name(folder)}: the index is damaged ({cause}).\n"
            "Copy its folder again, or build it again."
        ) from error


def read_contents(folder: Path, *, finished: bool = True) -> Contents:
    name = display_name(folder)
    with noticing_damage(folder):
        if not (folder / DESCRIPTION).is_file():
            cause = f"it has no {DESCRIPTION}" if folder.is_dir() else "there is no such folder"
            raise SamehandError(
                f"{name}: not an index, as {cause}.\nName a folder that `samehand index` wrote."
            )
        described = json.loads((folder / DESCRIPTION).read_bytes())
        if described["format"] != FORMAT:
            raise SamehandError(
                f"{name}: the index has format {described['format']!r}, and this version of samehand reads "
                f"format {FORMAT}.\nUpgrade samehand."
            )
        contents = Contents(
            described["model"],
            tuple(described["segments"]),
            int(described["texts"]),
            int(described["numbered"]),
            int(described.get("features", 1)),
            described.get("former_model"),
        )
        if contents.features > FEATURES:
            raise SamehandError(f"{name}: a later version of samehand made this index.\nUpgrade samehand.")
        if not all(map(_SEGMENT.fullmatch, contents.segments)) or not (
            contents.model is None or _MODEL.fullmatch(contents.model)
        ):
            raise ValueError("it names a file that is not its own")
    if finished and contents.model is None:
        raise SamehandError(
            f"{name}: the index is still being built, or its build was stopped.\n"
            "Wait, or run the same `samehand index` command again: it goes on where it stopped."
        )
    return contents


def commit(folder: Path, contents: Contents) -> None:
    with replacing_file(folder / DESCRIPTION) as stream:
        stream.write(json.dumps({"format": FORMAT, **asdict(contents)}, indent=2).encode() + b"\n")


@contextmanager
def writing(folder: Path, *, anew: bool) -> Iterator[None]:
    """Be the one writer. What is not committed is deleted, unless the work was cut short and may resume."""
    from filelock import FileLock, Timeout

    if anew:
        check_folder(folder, marker=DESCRIPTION)
    else:
        read_contents(folder)
    name, existed, lock = display_name(folder), folder.exists(), FileLock(folder / _LOCK, blocking=False)
    try:
        folder.mkdir(exist_ok=True)
        lock.acquire()
    except Timeout:
        raise WriteFailed(
            f"{name}: another program is writing this index.\nTry again when it has finished."
        ) from None
    except OSError as error:
        raise WriteFailed(f"{name}: cannot be written ({error.strerror}).\nCheck its permissions.") from error
    try:
        if not (folder / DESCRIPTION).exists():
            commit(folder, Contents(None))
        yield
    except SamehandError as error:
        if not isinstance(error, WorkStopped | WriteFailed):
            with suppress(SamehandError, OSError):
                if _sweep(folder).model is None:
                    (folder / DESCRIPTION).unlink()
        raise
    else:
        _sweep(folder)
    finally:
        lock.release()
        if not (existed or (folder / DESCRIPTION).exists()):
            with suppress(OSError):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


def _sweep(folder: Path) -> Contents:
    """Delete every file of ours that the index does not use, since it may hold a text that was removed."""
    contents = read_contents(folder, finished=False)
    used = {contents.model, *contents.segments}
    for path in folder.iterdir():
        if path.name not in used and any(ours.fullmatch(path.name) for ours in (_MODEL, _SEGMENT, DRAFT)):
            try:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            except OSError as error:
                raise SamehandError(
                    f"{display_name(path)}: the index has changed, but this old file cannot be deleted "
                    f"({error.strerror}).\nClose the programs that search the index, and delete it."
                ) from error
    return contents
