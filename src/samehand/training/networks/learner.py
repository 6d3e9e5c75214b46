"""Teach a network to tell each writer from the others of the same genre."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from samehand.files import replacing_file
from samehand.progress import Progress
from samehand.recipes.neural.devices import quickest_precision
from samehand.training.works import Works

_CHECKPOINT_SECONDS = 60


class Learner(nn.Module):
    """A network, with a proxy vector for every writer (Zhai and Wu 2019)."""

    genres: Tensor
    log_shares: Tensor

    def __init__(
        self, network: nn.Module, proxies: Tensor, works: Works, shares: NDArray[np.float64], sharpness: float
    ) -> None:
        super().__init__()
        self.network, self.proxies, self.sharpness = network, nn.Parameter(proxies), sharpness
        self.register_buffer("genres", torch.tensor(works.genres))
        self.register_buffer("log_shares", torch.tensor(shares).log().float())

    def forward(self, symbols: Tensor, writers: Tensor, precision: torch.dtype) -> Tensor:
        """The loss. A longer crop says more, so it is asked for a sharper answer."""
        sharpness = self.sharpness * (symbols.shape[1] / 96) ** 0.4
        vectors = sharpness * functional.normalize(self.network(symbols, precision))
        logits = (vectors.to(precision) @ functional.normalize(self.proxies).to(precision).T).float()
        rivals = self.log_shares.masked_fill(self.genres[writers, None] != self.genres, -1e4)
        return functional.cross_entropy(logits + rivals, writers)


def fit(
    learner: nn.Module,
    groups: list[dict[str, Any]],
    batch: Callable[[np.random.Generator], tuple[NDArray[Any], ...]],
    steps: int,
    seed: int,
    checkpoint: Path,
    task: str,
    progress: Progress,
) -> None:
    """Goes on from the checkpoint if there is one. `batch` draws what `learner` takes to give its loss.

    A group may also have a `warm_up`, as a share of the steps, and a `longest_gradient`.
    """
    device, rates, done = next(learner.parameters()).device, [group["lr"] for group in groups], 0
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    precision = quickest_precision(device)
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        learner.load_state_dict(state["learner"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]

    learner.train()
    saved = time.monotonic()
    for step in range(done, steps):
        # Seeded by the step, so that a resumed run is the run that was stopped.
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(int(rng.integers(2**63)))
        loss = learner(*(torch.tensor(part, device=device).long() for part in batch(rng)), precision)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(
                (step + 1) / steps / group.get("warm_up", 0.02), 1, 1.4 * (1 - step / steps)
            )
            if "longest_gradient" in group:
                nn.utils.clip_grad_norm_(group["params"], group["longest_gradient"])
        optimiser.step()
        if step + 1 == steps or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            state = {"learner": learner.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}
            with replacing_file(checkpoint) as stream:
                torch.save(state, stream)
            saved = time.monotonic()
        progress(task, step + 1, steps)
