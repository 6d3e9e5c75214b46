"""Load a pretrained BERT or RoBERTa, and export its layers as integers."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from samehand.array_types import Floats
from samehand.errors import SamehandError
from samehand.features.networks.graph import quantize_weights
from samehand.features.networks.transformer import Linear, TransformerEncoder
from samehand.training.networks.modules import array

_EXAMPLES = {"roberta": "distilbert/distilroberta-base", "bert": "sentence-transformers/all-MiniLM-L12-v2"}


def load_pretrained(name: str, family: str, kind: str, layers: int | None, **options: Any) -> tuple[Any, Any]:
    """The model, as the class `kind` and with its first `layers` or all, and its tokeniser."""
    try:
        import transformers
    except ImportError as error:
        raise SamehandError('A transformer needs more.\nRun: pip install ".[neural]"') from error

    logging: Any = transformers.utils.logging
    try:
        config = transformers.PretrainedConfig.get_config_dict(name)[0]
        if config.get("model_type") != family or config["num_hidden_layers"] < (layers or 1):
            wanted = {"roberta": "RoBERTa", "bert": "BERT"}[family]
            raise ValueError(f"it is not a {wanted}" + f" of {layers} layers or more" * bool(layers))
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()  # or it lists the layers that are left off
        model = getattr(transformers, kind).from_pretrained(
            name,
            num_hidden_layers=layers or config["num_hidden_layers"],
            attention_probs_dropout_prob=0.0,
            use_safetensors=True,
            dtype=torch.float32,
            **options,
        )
        logging.set_verbosity(verbosity)
        return model, transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SamehandError(
            f"Cannot start from {name} ({cause}).\n"
            f"Name a folder or a model on Hugging Face, such as {_EXAMPLES[family]}."
        ) from error


@torch.no_grad()
def export_layers(
    pretrained: Any,
    run: Callable[[], object],
    embeddings: Tensor,
    positions: Tensor,
    pooled: list[int],
    projection: tuple[Floats, Floats],
) -> TransformerEncoder:
    """`run` passes some ordinary text through the model, which shows how large each input gets."""
    largest: dict[nn.Module, Tensor] = {}
    layers = pretrained.encoder.layer

    def note(module: nn.Module, inputs: tuple[Tensor]) -> None:
        largest[module] = inputs[0].abs().amax((0, 1))

    with ExitStack() as hooks:
        for module in layers.modules():
            if isinstance(module, nn.Linear):
                hooks.enter_context(module.register_forward_pre_hook(note))
        run()

    def linear(*names: str) -> Linear:
        """Those of one name, or several side by side, in every layer."""
        weights, biases = (
            np.stack(
                [
                    np.concatenate([array(layer.get_parameter(f"{name}.{part}")) for name in names])
                    for layer in layers
                ]
            )
            for part in ("weight", "bias")
        )
        inputs = np.stack([array(largest[layer.get_submodule(names[0])]) for layer in layers])
        return Linear.of(weights.transpose(0, 2, 1), biases, inputs)

    norms = [
        pretrained.embeddings.LayerNorm,
        *(part.LayerNorm for layer in layers for part in (layer.attention.output, layer.output)),
    ]
    return TransformerEncoder(
        *quantize_weights(array(embeddings), 1),
        array(positions),
        linear("attention.self.query", "attention.self.key", "attention.self.value"),
        linear("attention.output.dense"),
        linear("intermediate.dense"),
        linear("output.dense"),
        np.array([[array(norm.weight), array(norm.bias)] for norm in norms]),
        np.array([pretrained.config.num_attention_heads], np.int64),
        np.array(pooled, np.int64),
        *projection,
    )
