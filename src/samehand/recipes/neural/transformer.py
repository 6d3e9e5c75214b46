"""A transformer as plain data, which can be saved with a recipe, and how to run one."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from samehand.progress import tracked
from samehand.recipes.base import Estimator, TextPair
from samehand.recipes.neural.devices import quickest_precision
from samehand.recipes.neural.pretrained import model_folder, reading_model

Sample = str | TextPair

_GPU_BATCH = 32
# Settings with which a configuration could ask for code to be fetched.
_UNSAFE = ("auto_map", "implementation", "quantization", "kernel")


@contextmanager
def quietly() -> Iterator[None]:
    """Without the loading bars, and the notice that a new classification head is untrained."""
    log: Any = transformers.utils.logging
    level, bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(level)
        if bars:
            log.enable_progress_bar()


def load_pretrained(name: str, head: Any, **settings: Any) -> tuple[Any, Any]:
    """A network in float32 with the given `transformers.Auto…` head, and its tokenizer."""
    folder = model_folder(name)
    with reading_model(name), quietly():
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        network = head.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, **settings
        )
    return network, tokenizer


class Transformer(Estimator):
    config: str  # JSON, as is the tokenizer
    tokenizer: str
    weights: dict[str, NDArray[Any]]
    segments: bool  # whether the network is told which text of a pair each token is from
    separator: str  # for a causal model, whose tokenizer would run two texts together

    @classmethod
    def of(cls, network: Any, tokenizer: Any, tokens: int) -> Self:
        """Its inputs will be cut to so many tokens, from the longer text of a pair first."""
        unmarked = not tokenizer.num_special_tokens_to_add(pair=True)
        separator = (tokenizer.eos_token or "\n") if unmarked else ""
        if network.config.pad_token_id is None:
            network.config.pad_token_id = tokenizer.pad_token_id or tokenizer.eos_token_id or 0
        splitter = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        splitter.no_padding()
        places = getattr(network.config, "max_position_embeddings", tokens)
        splitter.enable_truncation(min(tokens, tokenizer.model_max_length, places))
        segments = getattr(network.config, "type_vocab_size", 0) > 1
        config = network.config.to_json_string(use_diff=False)
        return cls(config, splitter.to_str(), weights_of(network), segments, separator)

    def network(self, head: Any) -> Any:
        settings = {
            name: value
            for name, value in json.loads(self.config).items()
            if not name.startswith("_") and not any(word in name for word in _UNSAFE)
        }
        with quietly():
            network = head.from_config(transformers.AutoConfig.for_model(**settings), trust_remote_code=False)
        load_weights(network, self.weights)
        return network

    def encode(self, samples: Sequence[Sample]) -> list[Encoding]:
        marked = [one if isinstance(one, str) else (one[0], self.separator + one[1]) for one in samples]
        return Tokenizer.from_str(self.tokenizer).encode_batch(marked)

    def inputs(self, batch: Sequence[Encoding], network: Any) -> dict[str, torch.Tensor]:
        def padded(rows: list[list[int]], filler: int = 0) -> torch.Tensor:
            width = max(1, *map(len, rows))
            return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=network.device)

        inputs = {
            "input_ids": padded([one.ids for one in batch], network.config.pad_token_id),
            "attention_mask": padded([one.attention_mask or [1] for one in batch]),
        }
        return inputs | ({"token_type_ids": padded([one.type_ids for one in batch])} if self.segments else {})

    def read(
        self, samples: Sequence[Sample], head: Any, device: torch.device, task: str
    ) -> Iterator[tuple[int, torch.Tensor]]:
        """Each sample's place and output: its logits, or a vector for each of its tokens.

        A processor reads them singly and a GPU in float32, so that rounding can't make a score depend on
        its batch.
        """
        on_cpu = device.type == "cpu"
        precision = quickest_precision(device) if on_cpu else torch.float32
        network = self.network(head).to(device, precision).eval().requires_grad_(False)
        encoded, size = self.encode(samples), 1 if on_cpu else _GPU_BATCH
        order = sorted(range(len(encoded)), key=lambda at: len(encoded[at]))
        for start in tracked(task, range(0, len(order), size)):
            rows = order[start : start + size]
            outputs = network(**self.inputs([encoded[at] for at in rows], network))[0].float().cpu()
            for at, output in zip(rows, outputs, strict=True):
                yield at, output[: max(len(encoded[at]), 1)] if output.ndim > 1 else output


def weights_of(network: Any) -> dict[str, NDArray[Any]]:
    return {name: value.detach().cpu().numpy() for name, value in network.state_dict().items()}


def load_weights(network: Any, weights: dict[str, NDArray[Any]]) -> None:
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})
