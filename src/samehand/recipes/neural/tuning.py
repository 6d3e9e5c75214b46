"""The fine-tuning loop: AdamW, a short warm-up and a linear decay (Devlin et al. 2019)."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
import transformers
from torch.nn import functional

from samehand.array_types import Integers
from samehand.errors import SamehandError
from samehand.progress import tracked
from samehand.recipes.neural.devices import choose_device, quickest_precision
from samehand.recipes.neural.pretrained import model_folder, reading_model
from samehand.recipes.neural.transformer import Sample, Transformer, load_pretrained, weights_of

# With dropout inside attention, a processor cannot use the fused kernel.
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout", "attn_pdrop")


class TuningSettings(Protocol):
    tokens: int
    epochs: int
    batch: int
    rate: float
    device: str


def tune(
    name: str, samples: Sequence[Sample], labels: Integers, settings: TuningSettings, seed: int
) -> tuple[Transformer, list[float]]:
    """The tuned model, and its mean loss in each epoch."""
    device, counts, rng = choose_device(settings.device), np.bincount(labels), np.random.default_rng(seed)
    precision = quickest_precision(device)
    torch.manual_seed(seed)
    with reading_model(name):
        config = transformers.AutoConfig.from_pretrained(model_folder(name), trust_remote_code=False)
    config.update({key: 0.0 for key in _ATTENTION_DROPOUTS if hasattr(config, key)} | {"use_cache": False})
    config.num_labels = len(counts)
    head = transformers.AutoModelForSequenceClassification
    network, tokenizer = load_pretrained(name, head, config=config, ignore_mismatched_sizes=True)
    transformer = Transformer.of(network, tokenizer, settings.tokens)
    network.to(device).train()

    encoded = transformer.encode(samples)
    lengths = np.array([len(one) for one in encoded])
    steps = [
        (epoch, rows)
        for epoch in range(settings.epochs)
        for rows in length_bucketed_batches(lengths, settings.batch, rng)
    ]
    optimiser = torch.optim.AdamW(network.parameters(), settings.rate, fused=device.type != "mps")
    linear: Any = transformers.get_linear_schedule_with_warmup
    schedule = linear(optimiser, len(steps) // 10, len(steps))
    weights = torch.tensor(counts.mean() / counts, dtype=torch.float32, device=device)
    losses = [0.0] * settings.epochs
    for epoch, rows in tracked(f"Fine-tuning {name}", steps):
        with torch.autocast(device.type, torch.bfloat16, enabled=precision != torch.float32):
            logits = network(**transformer.inputs([encoded[at] for at in rows], network)).logits
        truth = torch.tensor(labels[rows], device=device)
        loss = functional.cross_entropy(logits.float(), truth, weights, reduction="sum")
        if not loss.isfinite():
            raise SamehandError(f"Fine-tuning {name} diverged.\nLower the rate from {settings.rate}.")
        optimiser.zero_grad()
        torch.autograd.backward(loss / settings.batch)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses[epoch] += loss.item() / len(labels)
    transformer.weights = weights_of(network)
    return transformer, losses


def length_bucketed_batches(lengths: Integers, size: int, rng: np.random.Generator) -> list[Integers]:
    """One epoch's batches in random order, bucketed by length to save padding."""
    order = np.lexsort((rng.random(len(lengths)), lengths // 16))
    return [order[start : start + size] for start in rng.permutation(range(0, len(order), size))]
