"""Libraries that only some recipes need."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from samehand.errors import SamehandError

EXTRAS = {
    "neural": ("torch", "transformers", "huggingface_hub", "tokenizers"),
    "recipes": ("imblearn", "lambdag", "lightgbm", "nltk", "pyppmd", "spacy", "xgboost"),
    "llm": ("openai",),
}


def install_command(*extras: str) -> str:
    return f'pip install ".[{",".join(extras)}]"'


def is_installed(extra: str) -> bool:
    return all(find_spec(library) for library in EXTRAS[extra])


def require(module: str) -> Any:
    """Import a module, or say how to install it."""
    library = module.partition(".")[0]
    try:
        return import_module(module)
    except (ImportError, OSError) as error:
        extra = next(name for name, libraries in EXTRAS.items() if library in libraries)
        missing = isinstance(error, ModuleNotFoundError)
        raise SamehandError(
            f"This needs {library}, which {'is not installed' if missing else f'failed to load ({error})'}.\n"
            f"In a copy of samehand's source, run: {install_command(extra)}"
        ) from error


def require_transformers() -> Any:
    require("torch")
    return require("transformers")
