"""Train the encoder to tell each writer from the others of the same genre."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from samehand.array_types import Indices
from samehand.features.lexicon import Lexicon
from samehand.features.networks.encoder import Encoder
from samehand.progress import Progress
from samehand.training.networks.augmentation import Crops
from samehand.training.networks.learner import Learner, fit
from samehand.training.networks.modules import EncoderNetwork
from samehand.training.settings import Settings
from samehand.training.works import Works

_LEAST_STEPS = 100


def train_encoder(
    works: Works,
    crops: Crops,
    shares: NDArray[np.float64],
    lexicon: Lexicon,
    settings: Settings,
    checkpoint: Path,
    device: torch.device,
    progress: Progress,
) -> tuple[Encoder, Tensor]:
    """The encoder, in floats, and where it places each writer."""
    torch.manual_seed(settings.seed)
    network = EncoderNetwork(lexicon, settings)
    proxies = 0.1 * torch.randn(len(shares), settings.size)
    learner = Learner(network, proxies, works, shares, settings.sharpness).to(device)
    dense = [value for name, value in network.named_parameters() if not name.endswith("_vectors")]
    groups = [
        {"params": [network.word_vectors], "lr": 8e-3, "weight_decay": settings.word_decay},
        {"params": [network.outline_vectors], "lr": 1e-2, "weight_decay": 0.02},
        {"params": dense, "lr": 3e-3, "weight_decay": 0.05},
        {"params": [learner.proxies], "lr": 1e-2, "weight_decay": 0.02},
    ]

    def batch(rng: np.random.Generator) -> tuple[NDArray[np.int32], Indices]:
        length = int(rng.choice(settings.crops))
        writers = rng.choice(len(shares), max(settings.batch // length, 2), p=shares)
        return crops.draw(writers, length, rng), writers

    steps = max(int(settings.passes * len(works.symbols) / settings.batch), _LEAST_STEPS)
    fit(learner, groups, batch, steps, settings.seed, checkpoint, "Training the encoder", progress)
    return network.export(), learner.proxies.detach().cpu()
