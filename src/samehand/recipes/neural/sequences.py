"""Siamese networks that read each passage as a sequence: of tokens, or of sentence vectors."""

from typing import Any, Literal, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from samehand.array_types import Doubles, Integers
from samehand.progress import tracked
from samehand.recipes.classifiers import is_best_epoch, training_and_validation
from samehand.recipes.neural.devices import choose_device

Sequences = list[NDArray[Any]]  # in the order of `passages`
Weights = dict[str, NDArray[Any]]

_WIDTH, _BATCH = 32, 32


class NetworkSettings(Protocol):
    kind: Literal["recurrent", "transformer"]
    hidden: tuple[int, ...]
    epochs: int
    rate: float
    validation: float
    steps: int
    device: str
    seed: int
    inputs_: int
    weights_: Weights


class _SiameseNetwork(nn.Module):
    def __init__(self, settings: NetworkSettings, features: int) -> None:
        super().__init__()
        self.recurrent = settings.kind == "recurrent"
        self.entry = (nn.Embedding if self.recurrent else nn.Linear)(settings.inputs_, _WIDTH)
        self.places = nn.Parameter(torch.zeros(settings.steps, _WIDTH))
        self.body: nn.Module = (
            nn.GRU(_WIDTH, _WIDTH, batch_first=True)
            if self.recurrent
            else nn.TransformerEncoderLayer(_WIDTH, 2, 2 * _WIDTH, batch_first=True)
        )
        layers: list[nn.Module] = [nn.Dropout(0.1)]
        width = 2 * _WIDTH + features
        for size in settings.hidden:
            layers, width = [*layers, nn.Linear(width, size), nn.ReLU()], size
        self.head = nn.Sequential(*layers, nn.Linear(width, 1))

    def forward(self, sequences: Sequences, features: Doubles, rows: Integers) -> Tensor:
        device = self.places.device
        chosen = [torch.tensor(sequences[2 * at + side], device=device) for at in rows for side in (0, 1)]
        states = self.entry(pad_sequence(chosen, batch_first=True))
        lengths = torch.tensor([[len(one)] for one in chosen], device=device)
        padding = torch.arange(states.shape[1], device=device) >= lengths
        if self.recurrent:
            states = self.body(states)[0]
        else:
            states = self.body(states + self.places[: states.shape[1]], src_key_padding_mask=padding)
        means = states.masked_fill(padding[..., None], 0).sum(1) / lengths
        first, second = means[::2], means[1::2]
        extra = torch.tensor(features[rows], dtype=torch.float32, device=device)
        return self.head(torch.cat([(first - second).abs(), first * second, extra], 1))[:, 0]

    def answers(self, sequences: Sequences, features: Doubles) -> Tensor:
        self.eval()
        with torch.no_grad():
            return torch.cat([self(sequences, features, rows) for rows in _batches(np.arange(len(features)))])


def train_siamese(
    settings: NetworkSettings, sequences: Sequences, features: Doubles, labels: Integers
) -> tuple[Weights, dict[str, list[float]]]:
    """The weights of the best epoch, and the loss curves."""
    torch.manual_seed(settings.seed)
    device, rng = choose_device(settings.device), np.random.default_rng(settings.seed)
    network = _SiameseNetwork(settings, features.shape[1]).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), settings.rate)
    truth = torch.tensor(labels, dtype=torch.float32, device=device)
    balance = 0.5 / torch.where(truth > 0, truth.mean(), 1 - truth.mean())
    parts = training_and_validation(labels, settings.validation, settings.seed)

    def loss(logits: Tensor, rows: Integers) -> Tensor:
        return nn.functional.binary_cross_entropy_with_logits(logits, truth[rows], balance[rows])

    losses: dict[str, list[float]] = {name: [] for name in parts}
    for _ in tracked("Training the network", range(settings.epochs)):
        network.train()
        for rows in _batches(rng.permutation(parts["training"])):
            optimiser.zero_grad()
            torch.autograd.backward(loss(network(sequences, features, rows), rows))
            optimiser.step()
        logits = network.answers(sequences, features)
        for name, rows in parts.items():
            losses[name].append(loss(logits[rows], rows).item())
        if is_best_epoch(losses):
            best = {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}
    return best, losses


def run_siamese(settings: NetworkSettings, sequences: Sequences, features: Doubles) -> Doubles:
    network = _SiameseNetwork(settings, features.shape[1])
    network.load_state_dict({name: torch.from_numpy(value) for name, value in settings.weights_.items()})
    return network.to(choose_device(settings.device)).answers(sequences, features).cpu().numpy().astype(float)


def _batches(rows: Integers) -> list[Integers]:
    return [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
