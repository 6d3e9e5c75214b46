"""The encoder's layers as a graph, in floats or in 8-bit integers.

Integers are three times as quick. Their steps are fixed when the model is built, so a text's numbers cannot
depend on its batch (Jacob et al. 2018).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samehand.array_types import Floats
from samehand.features.networks.graph import MICROSOFT, Graph, quantize_weights

BLOCK = 128  # places whose sums are taken in one product


@dataclass(frozen=True)
class Ranges:
    """The largest values that ordinary text gives. Anything larger is clipped."""

    added: Floats  # by each convolution
    hidden: Floats  # after each convolution
    features: Floats


@dataclass(frozen=True)
class EncoderWeights:
    embeddings: Floats  # (symbols, width)
    convolutions: Floats  # (layers, 3 * width, width)
    convolution_biases: Floats
    detectors: Floats  # (width, features)
    detector_biases: Floats
    projection: Floats  # (features + width, size): from the means of the features and of the embeddings
    offset: Floats
    ranges: Ranges | None = None  # with them, it runs in 8-bit integers


class _Value(NamedTuple):
    """One row a place. A stored number `n` means `(n - zero) * step`."""

    name: str
    step: np.float32 = np.float32(1)
    zero: np.uint8 = np.uint8(0)


class Layers:
    def __init__(self, encoder: EncoderWeights) -> None:
        self._graph, self._ranges = Graph(), encoder.ranges
        self._table: NDArray[Any] = encoder.embeddings
        self._steps: Floats = np.ones(len(encoder.detector_biases), np.float32)
        hidden = _Value("embedded")
        if self._ranges is not None:
            self._lowest = min(self._table.min(), np.float32(0))  # layers only ever add to it
            hidden = self._unsigned("embedded", self._table.max())
            self._table = (self._table / hidden.step + np.float32(hidden.zero + 0.5)).astype(np.uint8)
            self._steps = self._ranges.features / np.float32(255)
        self._embedded, self._added, self._hidden = hidden, list[str](), list[str]()

        for layer, (weights, biases) in enumerate(
            zip(encoder.convolutions, encoder.convolution_biases, strict=True)
        ):
            step = np.float32(1 if self._ranges is None else self._ranges.added[layer] / 255)
            added = self._rectified(hidden, weights.reshape(3, len(biases), -1), biases, step, 2**layer)
            if layer + 1 < len(encoder.convolutions):  # a gap stays zero, so that no text sees its neighbour
                added = self._graph.node("Mul", added, "present")
            hidden = self._sum(hidden, _Value(added, step), layer)
            self._added.append(added)
            self._hidden.append(hidden.name)
        self._features = self._rectified(
            hidden, encoder.detectors[None], encoder.detector_biases, self._steps
        )
        self._sums = [
            self._block_sums(self._features, len(self._steps)),
            self._block_sums("embedded", self._table.shape[1]),
        ]
        kinds = dict.fromkeys(["embedded", "present", "members"], self._table.dtype.type)
        inner = [*self._added, *self._hidden] if self._ranges is None else []
        self._session = self._graph.session(kinds, [*self._sums, self._features, *inner])

    def sums(
        self, symbols: NDArray[np.int32], groups: NDArray[np.intp], counted: NDArray[np.bool_]
    ) -> Floats:
        """For each group of places, the sums of its `counted` features and embeddings, as stored.

        Groups are numbered in order from 0, and none crosses the edge of a `BLOCK`.
        """
        firsts = groups[::BLOCK]
        slots = groups - np.repeat(firsts, BLOCK)
        members = np.zeros((len(firsts), slots.max() + 1, BLOCK), self._table.dtype)
        np.put_along_axis(members, slots.reshape(-1, 1, BLOCK), counted.reshape(-1, 1, BLOCK), 1)
        used = np.arange(members.shape[1]) <= slots[BLOCK - 1 :: BLOCK, None]
        return np.hstack([sums[used] for sums in self._run(self._sums, symbols, members)], dtype=np.float32)

    def dequantized(self, projection: Floats) -> tuple[Floats, Floats]:
        """Weights and a constant that project means of such sums, as `projection` does the true means."""
        by_features, by_embeddings = np.split(projection, [len(self._steps)])
        by_embeddings = by_embeddings * self._embedded.step
        weights = np.vstack([by_features * self._steps[:, None], by_embeddings])
        return weights, -by_embeddings.sum(0) * self._embedded.zero

    def features(self, symbols: NDArray[np.int32]) -> Floats:
        """One row a place."""
        return self._run([self._features], symbols)[0][0] * self._steps

    def ranges(self, symbols: NDArray[np.int32]) -> Ranges:
        """Those of this sample, in floats."""
        *inner, features = self._run([*self._added, *self._hidden, self._features], symbols)
        added, hidden = np.reshape([values.max() for values in inner], (2, -1))
        return Ranges(added, hidden, features[0].max(0))

    def _run(self, wanted: list[str], symbols: NDArray[np.int32], members: Any = None) -> list[NDArray[Any]]:
        kind = self._table.dtype
        inputs = {
            "embedded": self._table.take(symbols[None], axis=0),
            "present": (symbols > 0).astype(kind)[None, :, None],
            "members": np.zeros((len(symbols) // BLOCK, 1, BLOCK), kind) if members is None else members,
        }
        return self._session.run(wanted, inputs)

    def _rectified(self, value: _Value, weights: Floats, biases: Floats, steps: Any, apart: int = 1) -> str:
        """A convolution with negative results set to 0. `weights` is (taps, inputs, outputs)."""
        node, reach = self._graph.node, apart * (len(weights) // 2)
        if self._ranges is None:
            context = value.name
            if reach:
                moves = (np.array([0, move, 0, 0, -move, 0], np.int64) for move in (reach, 0, -reach))
                context = node("Concat", *(node("Pad", context, move) for move in moves), axis=2)
            return node("Relu", node("Add", node("MatMul", context, np.vstack(list(weights))), biases))
        shape = {"dilations": [apart], "pads": [reach, reach]}
        rounded, units = quantize_weights(weights, (0, 1))
        whole = rounded.T, units / steps, np.zeros(len(units), np.int8)
        offsets = np.rint(biases / (units * value.step)).astype(np.int32)
        # An unsigned result with 0 for its zero is rectified by being rounded.
        return node(
            "QLinearConv",
            *value,
            *whole,
            *_Value("")[1:],
            offsets,
            domain=MICROSOFT,
            channels_last=1,
            **shape,
        )

    def _sum(self, first: _Value, second: _Value, layer: int) -> _Value:
        if self._ranges is None:
            return _Value(self._graph.node("Add", first.name, second.name))
        total = self._unsigned("", self._ranges.hidden[layer])
        return total._replace(
            name=self._graph.node("QLinearAdd", *first, *second, *total[1:], domain=MICROSOFT)
        )

    def _block_sums(self, name: str, width: int) -> str:
        blocks = self._graph.node("Reshape", name, np.array([-1, BLOCK, width], np.int64))
        return self._graph.node("MatMul" if self._ranges is None else "MatMulInteger", "members", blocks)

    def _unsigned(self, name: str, highest: np.float32) -> _Value:
        step = (highest - self._lowest) / np.float32(254)
        return _Value(name, step, np.uint8(np.ceil(-self._lowest / step)))
