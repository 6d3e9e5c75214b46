"""The thorough model's second encoder: a transformer over the same symbols, with integer weights."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.networks.graph import MICROSOFT, Graph, HoldsSession, quantize_weights
from samehand.features.passages import Passages

WINDOW = 128  # symbols at most that see one another
_MOVED = 0.6  # gave the least error in encodings of training texts
_RECENT = 50_000  # windows: about 50 MB


@dataclass(frozen=True)
class Linear:
    """One for each layer."""

    weights: NDArray[np.int8]  # (layers, inputs, outputs)
    units: Floats
    biases: Floats
    shrinking: Floats  # of each input, before it is rounded

    @classmethod
    def of(cls, weights: Floats, biases: Floats, largest: Floats) -> Linear:
        """A few inputs are many times the `largest` of the others, and would take all 8 bits for themselves.

        Part of their size moves into the weights (SmoothQuant: Xiao et al. 2023).
        """
        sizes = np.maximum(largest / np.median(largest, 1, keepdims=True), 1) ** _MOVED
        return cls(*quantize_weights(weights * sizes[..., None], 1), biases, 1 / sizes)


@dataclass(frozen=True)
class TransformerEncoder(HoldsSession):
    """RoBERTa's layers (Liu et al. 2019). An encoding is a mean over symbols, as the `Encoder`'s is."""

    embeddings: NDArray[np.int8]  # for each symbol, and then for a window's start and its end
    embedding_units: Floats
    positions: Floats
    attention: Linear  # to queries, keys and values
    mixing: Linear
    widening: Linear
    narrowing: Linear
    norms: Floats  # (1 + 2 * layers, 2, width): scales and biases, in the order of their use
    heads: NDArray[np.int64]  # (1,)
    pooled: NDArray[np.int64]  # which hidden states are the features; 0 is the embeddings'
    projection: Floats
    offset: Floats

    def encode(self, passages: Passages) -> Floats:
        sums = np.zeros((len(passages), len(self.offset)), np.float32)
        for places in _windows(passages.symbols):
            owners, firsts = np.unique(passages.owners[places], return_index=True)
            sums[owners] += self._sums(passages.symbols[places], firsts)
        return sums / np.maximum(passages.sizes, 1).astype(np.float32)[:, None] + self.offset

    def shares(self, symbols: NDArray[np.int32], direction: Floats) -> tuple[Floats, Floats]:
        """Along one direction of the encoding, what each symbol gives: by its context, and by itself."""
        along, (context, itself) = self.projection @ direction, np.zeros((2, len(symbols)), np.float32)
        width = self.embeddings.shape[1]
        for places in _windows(symbols):
            features = self._features(symbols[places])
            itself[places] = features[:, :width] @ along[:width]
            context[places] = features[:, width:] @ along[width:]
        return context, itself

    def _sums(self, symbols: NDArray[np.int32], firsts: NDArray[np.intp]) -> Floats:
        """Of one window's parts. Recent ones are kept, since tasks compare one text many times."""
        key = hashlib.sha256(firsts.tobytes() + b"|" + symbols.tobytes()).digest()
        if (sums := self._recent.get(key)) is None:
            if len(self._recent) >= _RECENT:
                self._recent.clear()
            parts = np.split(self._features(symbols), firsts[1:])
            sums = self._recent[key] = np.array([part.sum(0) for part in parts]) @ self.projection
        return sums

    @cached_property
    def _recent(self) -> dict[bytes, Floats]:
        return {}

    def states(self, rows: NDArray[np.intp], added: Floats | float = 0.0) -> Floats:
        """The `pooled` hidden states, side by side, for these rows of the embeddings."""
        embedded = self.embeddings[rows] * self.embedding_units[rows, None] + self.positions[: len(rows)]
        return self._session.run(None, {"embedded": (embedded + added)[None]})[0][0]

    def _features(self, symbols: NDArray[np.int32]) -> Floats:
        return self.states(np.concatenate([[-2], symbols, [-1]]))[1:-1]

    @cached_property
    def _session(self) -> Any:
        graph, norms = Graph(), iter(self.norms)

        def linear(value: str, part: Linear, layer: int) -> str:
            operands = part.weights[layer], part.units[layer], "", part.biases[layer]
            shrunk = graph.node("Mul", value, part.shrinking[layer])
            return graph.node("DynamicQuantizeMatMul", shrunk, *operands, domain=MICROSOFT)

        def normalised(*parts: str) -> str:
            return graph.node("LayerNormalization", graph.node("Sum", *parts), *next(norms))

        states, width = [normalised("embedded")], self.embeddings.shape[1]
        for layer in range(len(self.attention.weights)):
            three = linear(states[-1], self.attention, layer)
            parts = (
                graph.node("Slice", three, *np.array([[at], [at + width], [2]]))
                for at in range(0, 3 * width, width)
            )
            seen = graph.node("MultiHeadAttention", *parts, domain=MICROSOFT, num_heads=int(self.heads[0]))
            hidden = normalised(states[-1], linear(seen, self.mixing, layer))
            wide = graph.node("Gelu", linear(hidden, self.widening, layer), domain=MICROSOFT)
            states.append(normalised(hidden, linear(wide, self.narrowing, layer)))
        return graph.session(
            {"embedded": np.float32}, [graph.node("Concat", *(states[at] for at in self.pooled), axis=2)]
        )


def _windows(symbols: NDArray[np.int32]) -> Iterator[slice]:
    """Each run between gaps, cut evenly. A window is rounded by itself, so no other can change it."""
    for start, stop in np.flatnonzero(np.diff(symbols > 0, prepend=False, append=False)).reshape(-1, 2):
        count = -((start - stop) // WINDOW)
        yield from starmap(slice, pairwise(start + (stop - start) * np.arange(count + 1) // count))
