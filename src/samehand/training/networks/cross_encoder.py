"""Fine-tune a pretrained BERT to tell one author's pairs of passages from strangers' of the same genre."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from samehand.array_types import Indices
from samehand.features.networks.cross_encoder import PIECES, CrossEncoder, word_piece_tokenizer
from samehand.progress import Progress
from samehand.text import tokenise
from samehand.training.networks.learner import fit
from samehand.training.networks.modules import array
from samehand.training.networks.pretrained import export_layers, load_pretrained
from samehand.training.settings import Settings, emphasis_on
from samehand.training.works import Works
from samehand.verifier.authors import Text

_SENTENCES = 3, 10  # in a passage
_SAME_WORK, _OTHER_WORK = 0.27, 0.13  # of the pairs; the rest are strangers'
_BUCKETS = 4  # batches are drawn together and sorted by length, so that little of each is padding
_SENTENCE_BREAK = re.compile(r'(?<=[.!?]) |(?<=[.!?]") ')
_GAP = "[PAD]"  # number 0, as a gap is


class CrossEncoderNetwork(nn.Module):
    def __init__(self, pretrained: Any, tokeniser: Any) -> None:
        super().__init__()
        self.pretrained, self.ends = pretrained, [tokeniser.cls_token_id, tokeniser.sep_token_id]
        self.vocabulary: list[str] = tokeniser.convert_ids_to_tokens(list(range(tokeniser.vocab_size)))
        # A word's own vector would learn which works it is in.
        pretrained.bert.embeddings.word_embeddings.requires_grad_(False)

    def logits(self, pieces: Tensor, segments: Tensor, precision: torch.dtype = torch.float32) -> Tensor:
        with torch.autocast(pieces.device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
            both = self.pretrained(pieces, attention_mask=pieces > 0, token_type_ids=segments).logits.float()
        return both[:, 0] - both[:, 1]  # the head's first class is "the next sentence"

    def forward(self, pieces: Tensor, segments: Tensor, labels: Tensor, precision: torch.dtype) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            self.logits(pieces, segments, precision), labels.float()
        )

    def joined(self, pairs: Sequence[Sequence[NDArray[np.int32]]]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each pair's pieces in one padded row, and which passage each belongs to."""
        (start, end), longest = self.ends, max(len(first) + len(second) + 3 for first, second in pairs)
        pieces, segments = np.zeros((2, len(pairs), -(-longest // 32) * 32), np.int32)
        for row, (first, second) in enumerate(pairs):
            pieces[row, : len(first) + len(second) + 3] = np.concatenate(
                [[start], first, [end], second, [end]]
            )
            segments[row, len(first) + 2 :] = 1
        return pieces, segments

    def export(self, pieces: Tensor, segments: Tensor) -> CrossEncoder:
        """From some pairs of ordinary text."""
        bert, head = self.pretrained.bert, self.pretrained.cls.seq_relationship.weight
        start, pooler = bert.embeddings, bert.pooler.dense
        words = start.word_embeddings.weight
        layers = export_layers(
            bert,
            lambda: self.eval().logits(pieces, segments),
            torch.cat([words, words[self.ends]]),
            start.position_embeddings.weight[: 2 * PIECES + 3],
            [bert.config.num_hidden_layers],
            (array(pooler.weight.T), array(pooler.bias)),
        )
        vocabulary = np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8)
        return CrossEncoder(
            vocabulary, layers, array(start.token_type_embeddings.weight), array(head[0] - head[1])
        )


class PassagePairs:
    """Draws pairs of whole sentences. In `works`, a gap ends each sentence."""

    def __init__(self, works: Works, shares: NDArray[np.float64]) -> None:
        ends = np.flatnonzero(works.symbols == 0)
        self._works, self._shares = works.without_gaps(), np.cumsum([0, *shares])
        self._starts = np.unique(np.append(ends - np.arange(len(ends)), 0))
        self._sentences = np.searchsorted(self._starts, self._works.bounds)

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Indices, Indices, NDArray[np.bool_]]:
        """Where each pair's two passages start and stop, and whether they have one author."""
        works, kinds = self._works, rng.random(count)
        writers = self._writers(np.zeros(count, int), np.full(count, len(works.genres)), rng)
        genres = works.genres[writers]
        start, stop = (np.searchsorted(works.genres, genres + step) for step in (0, 1))
        strangers = self._writers(start, stop, rng)
        others = np.where(kinds < _SAME_WORK + _OTHER_WORK, writers, strangers)
        first, second = (
            rng.integers(works.firsts[side], works.firsts[side + 1]) for side in (writers, others)
        )
        chosen = np.column_stack([first, np.where(kinds < _SAME_WORK, first, second)])
        low, high = self._sentences[chosen], self._sentences[chosen + 1]
        sizes = np.minimum(rng.integers(*_SENTENCES, chosen.shape, endpoint=True), high - low)
        opening = rng.integers(low, high - sizes, endpoint=True)
        starts = self._starts[opening]
        stops = np.minimum(self._starts[opening + sizes], starts + PIECES)
        # Copied runs are left out before the cross-encoder reads a pair.
        apart = (starts.max(1) >= stops.min(1)) & (sizes.min(1) > 0)
        return starts[apart], stops[apart], (writers == others)[apart]

    def pieces(self, starts: Indices, stops: Indices) -> list[NDArray[np.int32]]:
        return [self._works.symbols[start:stop] for start, stop in zip(starts, stops, strict=True)]

    def _writers(self, firsts: Indices, stops: Indices, rng: np.random.Generator) -> Indices:
        drawn = rng.uniform(self._shares[firsts], self._shares[stops])
        return np.minimum(np.searchsorted(self._shares, drawn, "right"), stops) - 1


def read_pieces(texts: Sequence[Text], vocabulary: list[str], progress: Progress) -> Works:
    tokenizer = word_piece_tokenizer(vocabulary)
    tokenizer.add_special_tokens([_GAP])

    def read(batch: list[str]) -> tuple[NDArray[np.int32], Indices]:
        tokens = tokenise(batch)
        edges = np.append(tokens.starts, len(tokens.text))[tokens.bounds]
        marked = [
            _SENTENCE_BREAK.sub(_GAP, tokens.folded_text[start:stop]) for start, stop in pairwise(edges)
        ]
        pieces = [encoded.ids for encoded in tokenizer.encode_batch_fast(marked)]
        return np.fromiter(chain(*pieces), np.int32), np.cumsum([0, *map(len, pieces)])

    return Works.of(texts, read, progress)


def train_cross_encoder(
    texts: Sequence[Text], settings: Settings, checkpoint: Path, device: torch.device, progress: Progress
) -> CrossEncoder:
    torch.manual_seed(settings.seed)
    pretrained = load_pretrained(settings.cross_encoder, "bert", "BertForNextSentencePrediction", None)
    network = CrossEncoderNetwork(*pretrained).to(device)
    works, genres = read_pieces(texts, network.vocabulary, progress), sorted({text.genre for text in texts})
    pairs = PassagePairs(
        works, works.shares([emphasis_on(g, settings.cross_encoder_emphasis) for g in genres])
    )

    def batch(rng: np.random.Generator) -> tuple[NDArray[Any], ...]:
        starts, stops, labels = pairs.draw(_BUCKETS * settings.cross_encoder_batch, rng)
        order = np.argsort((stops - starts).sum(1))
        rows = np.array_split(order, min(_BUCKETS, len(order)))[rng.integers(min(_BUCKETS, len(order)))]
        return *network.joined([pairs.pieces(starts[row], stops[row]) for row in rows]), labels[rows]

    weights = [value for value in network.parameters() if value.requires_grad]
    group = {
        "lr": settings.cross_encoder_rate,
        "weight_decay": 0.05,
        "warm_up": 0.05,
        "longest_gradient": 1.0,
    }
    steps, task = (
        -(-settings.cross_encoder_pairs // settings.cross_encoder_batch),
        "Training the cross-encoder",
    )
    fit(network, [{"params": weights, **group}], batch, steps, settings.seed, checkpoint, task, progress)
    sample = batch(np.random.default_rng(settings.seed))[:2]
    return network.cpu().export(*(torch.tensor(part[:32]).long() for part in sample))
