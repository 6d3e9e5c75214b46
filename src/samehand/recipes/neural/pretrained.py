"""Find a Hugging Face model's files, without loading PyTorch."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from samehand.errors import SamehandError
from samehand.recipes.cache import digest, file_digest
from samehand.recipes.extras import require

MPNET = "sentence-transformers/all-mpnet-base-v2"
BERT = "google-bert/bert-base-uncased"

# Never a pickle, and never code.
_FILES = ["*.json", "*.txt", "*.model", "*.jinja", "model*.safetensors"]


@contextmanager
def reading_model(name: str) -> Iterator[None]:
    try:
        yield
    except SamehandError:
        raise
    except Exception as error:  # the hub, transformers, tokenizers and safetensors share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        raise SamehandError(
            f"The model {name!r} cannot be loaded ({cause}).\nName a model on Hugging Face, or a folder with "
            "config.json, model.safetensors and a tokenizer. The first use of a name needs the network."
        ) from error


def model_folder(name: str) -> Path:
    """The folder named, or the hub's model, downloaded once."""
    return Path(name).expanduser() if Path(name).expanduser().is_dir() else _downloaded(name)


def downloaded_folder(name: str) -> Path | None:
    """Where the hub's model already is, if anywhere. The network is not used."""
    with suppress(OSError, ValueError):
        download = require("huggingface_hub").snapshot_download
        folder = Path(download(name, allow_patterns=_FILES, local_files_only=True))
        if any(folder.glob("model*.safetensors")) and any(folder.glob("tokenizer*")):
            return folder
    return None


@cache
def _downloaded(name: str) -> Path:
    with reading_model(name):
        download = require("huggingface_hub").snapshot_download
        return downloaded_folder(name) or Path(download(name, allow_patterns=_FILES))


def fingerprint(folder: Path) -> str:
    """Changes whenever the model does, whatever its name."""
    files = sorted({file for pattern in _FILES for file in folder.glob(pattern)})
    return digest([_hash(file, file.stat().st_mtime_ns) for file in files]).hex()


@cache
def _hash(file: Path, changed: int) -> str:
    return file_digest(file)
