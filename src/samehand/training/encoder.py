"""Train the encoder to tell each writer from the others of the same genre."""

import time
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from samehand.evidence.encoder import Encoder
from samehand.evidence.lexicon import Lexicon
from samehand.files import replacing_file
from samehand.progress import Progress
from samehand.recipes.devices import quickest_precision
from samehand.training.network import EncoderNetwork
from samehand.training.settings import Settings
from samehand.training.works import Works

_CHECKPOINT_SECONDS = 60
_LEAST_STEPS = 100


class _Learner(nn.Module):
    """The encoder, with a proxy vector for every writer (Zhai and Wu 2019)."""

    genres: Tensor
    log_shares: Tensor

    def __init__(
        self, works: Works, shares: NDArray[np.float64], lexicon: Lexicon, settings: Settings
    ) -> None:
        super().__init__()
        self.network = EncoderNetwork(lexicon, settings)
        self.proxies = nn.Parameter(0.1 * torch.randn(len(shares), settings.size))
        self.sharpness = settings.sharpness
        self.register_buffer("genres", torch.tensor(works.genres))
        self.register_buffer("log_shares", torch.tensor(shares).log().float())

    def forward(self, symbols: Tensor, writers: Tensor, precision: torch.dtype) -> Tensor:
        """The loss. A longer crop says more, so it is asked for a sharper answer."""
        sharpness = self.sharpness * (symbols.shape[1] / 96) ** 0.4
        vectors = sharpness * functional.normalize(self.network(symbols, precision))
        logits = (vectors.to(precision) @ functional.normalize(self.proxies).to(precision).T).float()
        rivals = self.log_shares.masked_fill(self.genres[writers, None] != self.genres, -1e4)
        return functional.cross_entropy(logits + rivals, writers)


def train_encoder(
    works: Works,
    shares: NDArray[np.float64],
    lexicon: Lexicon,
    topicality: NDArray[np.float32],
    settings: Settings,
    checkpoint: Path,
    device: torch.device,
    progress: Progress,
) -> Encoder:
    """Goes on from the checkpoint if there is one."""
    torch.manual_seed(settings.seed)
    learner = _Learner(works, shares, lexicon, settings).to(device)
    optimiser = _optimiser(learner, settings)
    rates = [group["lr"] for group in optimiser.param_groups]
    steps, done = max(int(settings.passes * len(works.symbols) / settings.batch), _LEAST_STEPS), 0
    precision = quickest_precision(device)
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        learner.load_state_dict(state["learner"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]

    hiding = np.clip(settings.topic_masking * topicality / settings.topic_limit, 0, 1)
    saved = time.monotonic()
    for step in range(done, steps):
        # Seeded by the step, so that a resumed run is the run that was stopped.
        rng = np.random.default_rng([settings.seed, step])
        torch.manual_seed(int(rng.integers(2**63)))
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(50 * (step + 1) / steps, 1, 1.4 * (1 - step / steps))
        length = int(rng.choice(settings.crops))
        writers = rng.choice(len(shares), max(settings.batch // length, 2), p=shares)
        symbols = works.crops(writers, length, rng)
        kept = (1 - hiding[symbols]) * (1 - 2 * settings.masking * rng.random((len(writers), 1)))
        masked = np.where(
            rng.random(symbols.shape) < kept, lexicon.styles[symbols], lexicon.outlines[symbols]
        )

        answers = torch.tensor(writers, device=device)
        loss = learner(torch.tensor(masked, device=device).long(), answers, precision)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        if step + 1 == steps or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            with replacing_file(checkpoint) as stream:
                state = {
                    "learner": learner.state_dict(),
                    "optimiser": optimiser.state_dict(),
                    "step": step + 1,
                }
                torch.save(state, stream)
            saved = time.monotonic()
        progress("Training the encoder", step + 1, steps)

    return learner.network.export()


def _optimiser(learner: _Learner, settings: Settings) -> torch.optim.Optimizer:
    network = learner.network
    dense = [value for name, value in network.named_parameters() if not name.endswith("_vectors")]
    groups = [
        {"params": [network.word_vectors], "lr": 8e-3, "weight_decay": settings.word_decay},
        {"params": [network.outline_vectors], "lr": 1e-2, "weight_decay": 0.02},
        {"params": dense, "lr": 3e-3, "weight_decay": 0.05},
        {"params": [learner.proxies], "lr": 1e-2, "weight_decay": 0.02},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
