"""The style encoder: a small convolutional network over style symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from samehand.array_types import Floats
from samehand.features.networks.graph import HoldsSession
from samehand.features.networks.layers import BLOCK, EncoderWeights, Layers, Ranges
from samehand.features.passages import Passages
from samehand.features.sparse import run_starts
from samehand.features.vectors import unit

# Symbols at a time in integers and in floats, so that the work stays in the processor's cache.
_STRETCHES = 32 * BLOCK, 4 * BLOCK
# Of a sample's largest hidden values. On calibration texts, clipping costs less than coarser steps do.
_KEPT = np.float32(0.6)
LONGEST = 4096  # symbols; the head trusts a longer text no more than this


@dataclass(frozen=True)
class Encoder(EncoderWeights, HoldsSession):
    """Symbols to a mean of features. Layer `i` sees the neighbours `2**i` places to each side."""

    @cached_property
    def _layers(self) -> Layers:
        return Layers(self)

    def encode(self, passages: Passages) -> Floats:
        """One vector a passage. It is linear in the mean over symbols, so the vectors of parts average."""
        sums = np.zeros((len(passages), len(self.projection)), np.float32)
        for places, symbols, counted in self._stretches(passages.symbols):
            owners = passages.owners.take(places, mode="clip")
            starts = run_starts(owners)
            starts[::BLOCK] = True
            group_owners = owners[starts]
            found, sums_of_groups = (
                np.flatnonzero(run_starts(group_owners)),
                self._layers.sums(symbols, np.cumsum(starts) - 1, counted),
            )
            members = csr_array(
                (
                    np.ones(len(group_owners), np.float32),
                    np.arange(len(group_owners)),
                    np.append(found, len(group_owners)),
                )
            )
            sums[group_owners[found]] += members @ sums_of_groups
        weights, constant = self._layers.dequantized(self.projection)
        sizes = passages.sizes.astype(np.float32)[:, None]
        return sums @ weights / np.maximum(sizes, 1) + constant * (sizes > 0) + self.offset

    def shares(self, symbols: NDArray[np.int32], direction: Floats) -> tuple[Floats, Floats]:
        """Along one direction of the encoding, what each symbol gives: by its context, and by itself."""
        by_context, by_itself = np.split(self.projection @ direction, [len(self.detector_biases)])
        context = np.zeros(len(symbols), np.float32)
        for places, window, counted in self._stretches(symbols):
            context[places[counted]] = (self._layers.features(window) @ by_context)[counted]
        return context, (self.embeddings @ by_itself)[symbols]

    def quantize(self, sample: NDArray[np.int32]) -> Encoder:
        """The same encoder in 8 bits, with ranges that hold this sample of ordinary text."""
        layers = Layers(replace(self, ranges=None))
        found = [vars(layers.ranges(window)).values() for _, window, _ in self._stretches(sample)]
        added, hidden, features = (np.max(largest, 0).clip(1e-2) for largest in zip(*found, strict=True))
        return replace(self, ranges=Ranges(_KEPT * added, _KEPT * hidden, features))

    def _stretches(
        self, symbols: NDArray[np.int32]
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.bool_]]]:
        """Some places with their symbols, and which of them count: not gaps, nor the context at each end."""
        reach, stretch = 2 ** len(self.convolutions) - 1, _STRETCHES[self.ranges is None]
        padded = np.concatenate([np.zeros(reach, np.int32), symbols, np.zeros(reach + BLOCK, np.int32)])
        for start in range(0, len(symbols), stretch - 2 * reach):
            size = min((len(padded) - start - 1) // BLOCK * BLOCK, stretch)
            window = padded[start : start + size]
            counted = window > 0
            counted[:reach] = counted[-reach:] = False
            if counted.any():
                yield np.arange(start - reach, start - reach + size), window, counted


@dataclass(frozen=True)
class Head:
    """Turns an encoding and its length into what is compared: a style vector and a bias.

    Two texts score the dot product of their vectors plus both biases. A text that many could have written
    gets a short vector and a low bias.
    """

    hidden: Floats
    hidden_biases: Floats
    output: Floats  # to a correction of each coordinate, a log scale for each, and the bias
    output_biases: Floats

    def apply(self, encodings: Floats, sizes: NDArray[np.int64]) -> tuple[Floats, Floats]:
        inputs, size = head_inputs(encodings, sizes), encodings.shape[1]
        out = np.maximum(inputs @ self.hidden + self.hidden_biases, 0) @ self.output + self.output_biases
        return (inputs[:, :size] + out[:, :size]) * np.exp(out[:, size:-1]), out[:, -1]


def head_inputs(encodings: Floats, sizes: NDArray[np.int64]) -> Floats:
    """The encoding's direction, and the text's length on a scale of about -1 to 1."""
    length = (np.log(np.clip(sizes, 16, LONGEST)) - 5.5) / 2.5
    return np.column_stack([unit(encodings), length]).astype(np.float32)
