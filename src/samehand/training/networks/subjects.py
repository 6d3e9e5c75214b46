"""Train word vectors whose sum tells which work a passage comes from. They measure topic, not style."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from samehand.array_types import Floats
from samehand.features.lexicon import Lexicon
from samehand.progress import Progress
from samehand.training.networks.modules import array
from samehand.training.settings import Settings
from samehand.training.works import Works

_MOST_WORKS = 6000
_CROPS, _LENGTH = 512, 80


def train_subjects(
    works: Works, shares: NDArray[np.float64], lexicon: Lexicon, settings: Settings, progress: Progress
) -> Floats:
    torch.manual_seed(settings.seed)
    rng = np.random.default_rng(settings.seed)
    longest = np.argsort(-works.lengths, kind="stable")[:_MOST_WORKS]
    writers, lengths = works.writers[longest], works.lengths[longest]
    chances = shares[writers] * lengths / np.bincount(works.writers, works.lengths)[writers]
    chances /= chances.sum()
    log_chances = torch.tensor(chances).log().float()

    vectors = (0.02 * torch.randn(len(lexicon), settings.subject_size)).requires_grad_()
    proxies = (0.1 * torch.randn(len(longest), settings.subject_size)).requires_grad_()
    groups = [{"params": [vectors], "weight_decay": 0.2}, {"params": [proxies], "weight_decay": 0.02}]
    optimiser = torch.optim.AdamW(groups, lr=1e-2, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, settings.subject_steps)
    for step in range(settings.subject_steps):
        chosen = rng.choice(len(longest), _CROPS, p=chances)
        starts = works.bounds[longest[chosen]] + rng.integers(np.maximum(lengths[chosen] - _LENGTH, 1))
        places = np.minimum(starts[:, None] + np.arange(_LENGTH), works.bounds[longest[chosen] + 1, None] - 1)
        bags = functional.embedding_bag(
            torch.tensor(works.symbols[places]), vectors, mode="sum", padding_idx=0
        )
        logits = torch.addmm(log_chances, 7 * functional.normalize(bags), functional.normalize(proxies).T)
        optimiser.zero_grad()
        torch.autograd.backward(functional.cross_entropy(logits, torch.tensor(chosen)))
        optimiser.step()
        schedule.step()
        progress("Training subject vectors", step + 1, settings.subject_steps)
    return array(vectors) * (np.arange(len(lexicon)) > 0)[:, None]
