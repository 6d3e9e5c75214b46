"""Train the head on pairs: one writer across works, against strangers of the same genre or thread."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from samehand.array_types import Floats, Indices
from samehand.features.lexicon import Lexicon
from samehand.features.networks.encoder import LONGEST, Encoder, Head, head_inputs
from samehand.features.networks.transformer import TransformerEncoder
from samehand.features.passages import Passages
from samehand.progress import Progress
from samehand.threads import in_batches
from samehand.training.networks.modules import HeadNetwork
from samehand.training.settings import Settings
from samehand.training.works import Works

_BLOCK = 32  # symbols
_WRITERS = 192  # in a step


@dataclass(frozen=True)
class Blocks:
    """Running sums of the encodings of short blocks: any stretch's encoding is then one subtraction."""

    sums: NDArray[np.float64]
    sizes: NDArray[np.int64]
    bounds: Indices  # work `i` has the blocks from `bounds[i]` to `bounds[i + 1]`

    @classmethod
    def of(
        cls, works: Works, lexicon: Lexicon, encoder: Encoder | TransformerEncoder, progress: Progress
    ) -> Blocks:
        lengths = np.minimum(works.lengths, 2 * LONGEST)
        bounds = np.cumsum([0, *np.maximum(lengths // _BLOCK, 1)])

        def encoded(batch: list[int]) -> tuple[Floats, NDArray[np.int64]]:
            whole = Passages.each([lexicon.styles[works[work][: lengths[work]]] for work in batch])
            counts = np.diff(bounds[batch[0] : batch[-1] + 2])
            starts = [
                start + _BLOCK * np.arange(n) for start, n in zip(whole.bounds[:-1], counts, strict=True)
            ]
            blocks = Passages(whole.symbols, np.concatenate([*starts, whole.bounds[-1:]]))
            return encoder.encode(blocks), blocks.sizes

        sums = np.zeros((bounds[-1] + 1, len(encoder.offset)))
        sizes, done = np.zeros(bounds[-1] + 1, np.int64), 0
        for encodings, counts in in_batches(encoded, range(len(works)), lambda work: 5 * int(lengths[work])):
            rows = slice(done + 1, (done := done + len(counts)) + 1)
            sums[rows], sizes[rows] = encodings * counts[:, None], counts
            progress("Encoding the texts", done, int(bounds[-1]))
        return cls(np.cumsum(sums, axis=0, out=sums), np.cumsum(sizes), bounds)

    def stretch(
        self, firsts: Indices, stops: Indices, length: float, rng: np.random.Generator
    ) -> tuple[Floats, NDArray[np.int64]]:
        """The encodings and sizes of stretches of about `length` symbols, each from a range of works."""
        low, high = self.bounds[firsts], self.bounds[stops]
        blocks = np.clip(np.rint(length / _BLOCK * rng.lognormal(0, 0.3, len(low))), 1, high - low).astype(
            int
        )
        starts = rng.integers(low, high - blocks + 1)
        sizes = np.maximum(self.sizes[starts + blocks] - self.sizes[starts], 1)
        return ((self.sums[starts + blocks] - self.sums[starts]) / sizes[:, None]).astype(np.float32), sizes


def train_head(
    works: Works, shares: NDArray[np.float64], blocks: Blocks, settings: Settings, progress: Progress
) -> Head:
    """The loss is logistic with even odds, so the score comes out as a log likelihood ratio."""
    torch.manual_seed(settings.seed)
    rng = np.random.default_rng(settings.seed)
    network = HeadNetwork(settings.size)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, settings.head_steps, pct_start=0.1)
    shares = shares * (np.diff(works.firsts) > 1)
    genre_shares = np.bincount(works.genres, shares) / shares.sum()
    replies = _replies(works)

    def extract(firsts: Indices, stops: Indices, length: float) -> tuple[Tensor, Tensor]:
        return network(torch.from_numpy(head_inputs(*blocks.stretch(firsts, stops, length, rng))))

    for step in range(settings.head_steps):
        genre = rng.choice(len(genre_shares), p=genre_shares)
        pool = np.flatnonzero((works.genres == genre) & (shares > 0))
        writers = rng.choice(pool, _WRITERS, p=shares[pool] / shares[pool].sum())
        low, high = works.firsts[writers], works.firsts[writers + 1]
        middle = rng.integers(low + 1, high)
        length = np.exp(rng.uniform(np.log(_BLOCK), np.log(LONGEST / 2)))
        first, first_bias = extract(low, middle, length)
        second, second_bias = extract(middle, high, length * rng.choice([0.25, 1, 1, 1, 4]))
        scores = first @ second.T + first_bias[:, None] + second_bias
        strangers = torch.from_numpy(writers[:, None] != writers)
        wrong = (functional.softplus(scores) * strangers).sum() / strangers.sum().clamp(min=1)

        beside = replies[works.genres[works.writers[replies[:, 0]]] == genre]
        if len(beside):
            chosen = beside[rng.integers(len(beside), size=_WRITERS // 2)].T
            (one, one_bias), (other, other_bias) = (extract(side, side + 1, length) for side in chosen)
            in_thread = functional.softplus((one * other).sum(1) + one_bias + other_bias).mean()
            wrong = torch.lerp(wrong, in_thread, settings.thread_weight)
        optimiser.zero_grad()
        torch.autograd.backward(functional.softplus(-scores.diagonal()).mean() + wrong)
        optimiser.step()
        schedule.step()
        progress("Training the head", step + 1, settings.head_steps)
    return network.export()


def _replies(works: Works) -> Indices:
    """Pairs of works that are two strangers' parts of one thread."""
    order = np.argsort(works.threads, kind="stable")
    neighbours = np.column_stack([order[:-1], order[1:]])
    return neighbours[works.threads[order[:-1]] == works.threads[order[1:]]]
