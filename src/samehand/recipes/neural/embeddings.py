"""Sentence vectors from a frozen transformer, cached on disk."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from samehand.errors import SamehandError
from samehand.recipes.base import Estimator
from samehand.recipes.cache import opened_cache
from samehand.recipes.extras import require_transformers
from samehand.recipes.neural.pretrained import MPNET, fingerprint, model_folder, reading_model

_DEFAULT_TOKENS = 512
_POOLINGS = {"mean": "mean", "mean_tokens": "mean", "cls": "cls", "cls_token": "cls"}


class Embedder(Estimator):
    """Vectors as sentence-transformers pools them, before they are scaled to length 1.

    The network is loaded only for texts that the cache lacks, or to be saved with a recipe.
    """

    model: str = MPNET
    device: str = ""

    def fit(self, texts: object = None, y: object = None) -> Self:
        folder = model_folder(self.model)
        with reading_model(self.model):
            self.tokens_, self.pooling_ = _pooling_settings(folder)
            self.fingerprint_ = fingerprint(folder)
        self.transformer_: Any = None
        return self

    def transform(self, texts: Sequence[str]) -> NDArray[np.float32]:
        key = self.fingerprint_, self.pooling_
        with opened_cache("embeddings") as cache:
            found = {text: cache.get(key, text) for text in dict.fromkeys(texts)}
            if missing := [text for text, vector in found.items() if vector is None]:
                transformer, head = self._transformer(), require_transformers().AutoModel
                from samehand.recipes.neural.devices import choose_device

                for at, states in transformer.read(missing, head, choose_device(self.device), "Embedding"):
                    vector = (states[0] if self.pooling_ == "cls" else states.mean(0)).numpy().tobytes()
                    cache.put(vector, key, missing[at])
                    found[missing[at]] = vector
        return np.stack([np.frombuffer(found[text] or b"", np.float32) for text in texts])

    def _transformer(self) -> Any:
        if self.transformer_ is None:
            self.transformer_ = _loaded(self.model, self.tokens_, self.fingerprint_)
        return self.transformer_

    def __getstate__(self) -> Any:
        if hasattr(self, "transformer_"):
            self._transformer()
        return super().__getstate__()


@lru_cache(1)
def _loaded(model: str, tokens: int, fingerprint: str) -> Any:
    """One copy for all the blocks and folds that use it."""
    head = require_transformers().AutoModel
    from samehand.recipes.neural.transformer import Transformer, load_pretrained

    return Transformer.of(*load_pretrained(model, head), tokens)


def _pooling_settings(folder: Path) -> tuple[int, str]:
    """How many tokens the model reads and how it pools them, from sentence-transformers' files if any."""

    def read(name: str) -> Any:
        return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}

    pooling = read("1_Pooling/config.json")
    modes = [
        name.removeprefix("pooling_mode_") for name, on in pooling.items() if on is True and "mode" in name
    ]
    mode = _POOLINGS.get(str(pooling.get("pooling_mode") or "+".join(modes) or "mean"))
    layers = {module["type"].rpartition(".")[2] for module in read("modules.json")}
    if mode is None or layers - {"Transformer", "Pooling", "Normalize"}:
        raise SamehandError(
            f"{folder}: this model does more than take the mean or the first of its token vectors.\n"
            f"Choose one that doesn't, such as {MPNET}."
        )
    return read("sentence_bert_config.json").get("max_seq_length") or _DEFAULT_TOKENS, mode
