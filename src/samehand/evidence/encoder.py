"""The style encoder: a small convolutional network over style symbols, run with NumPy."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.evidence.passages import Passages

Floats = NDArray[np.float32]

_STRETCH = 2048  # symbols at a time, so that the work stays in the processor's cache
LONGEST = 4096  # symbols; the head trusts a longer text no more than this


@dataclass(frozen=True)
class Encoder:
    """Symbols to a mean of features. Layer `i` sees the neighbours `2**i` places to each side."""

    embeddings: Floats  # (symbols, width)
    convolutions: Floats  # (layers, 3 * width, width)
    convolution_biases: Floats
    detectors: Floats  # (width, features)
    detector_biases: Floats
    projection: Floats  # (features + width, size): from the means of the features and of the embeddings
    offset: Floats

    def encode(self, passages: Passages) -> Floats:
        """One vector a passage. It is linear in the mean over symbols, so the vectors of parts average."""
        symbols, owners = passages.symbols, passages.owners
        reach, features = 2 ** len(self.convolutions) - 1, len(self.detector_biases)
        padded = np.pad(symbols, reach)
        sums = np.zeros((len(passages), len(self.projection)), np.float32)
        for start in range(0, len(symbols), _STRETCH):
            stop = min(start + _STRETCH, len(symbols))
            embedded, detected = self._features(padded[start : stop + 2 * reach])
            rows = slice(owners[start], owners[stop - 1] + 1)
            members = np.zeros((rows.stop - rows.start, stop - start), np.float32)
            members[owners[start:stop] - rows.start, np.arange(stop - start)] = symbols[start:stop] > 0
            sums[rows, :features] += members @ detected
            sums[rows, features:] += members @ embedded[reach : len(embedded) - reach]
        means = sums / np.maximum(passages.sizes, 1).astype(np.float32)[:, None]
        return means @ self.projection + self.offset

    def shares(self, symbols: NDArray[np.int32], direction: Floats) -> tuple[Floats, Floats]:
        """Along one direction of the encoding, what each symbol gives: by its context, and by itself."""
        reach, features = 2 ** len(self.convolutions) - 1, len(self.detector_biases)
        padded, weights = np.pad(symbols, reach), self.projection @ direction
        context = [
            self._features(padded[start : start + _STRETCH + 2 * reach])[1] @ weights[:features]
            for start in range(0, len(symbols), _STRETCH)
        ]
        return np.concatenate(context), (self.embeddings @ weights[features:])[symbols]

    def _features(self, symbols: NDArray[np.int32]) -> tuple[Floats, Floats]:
        """Each symbol's embedding, and the features of those that have their whole context."""
        hidden = embedded = self.embeddings[symbols]
        for layer, (weights, bias) in enumerate(zip(self.convolutions, self.convolution_biases, strict=True)):
            step = 2**layer
            symbols, middle = symbols[step:-step], hidden[step:-step]
            hidden = np.concatenate([hidden[: -2 * step], middle, hidden[2 * step :]], axis=1) @ weights
            hidden += bias
            np.maximum(hidden, 0, out=hidden)
            hidden += middle
            hidden[symbols == 0] = 0
        detected = hidden @ self.detectors
        detected += self.detector_biases
        return embedded, np.maximum(detected, 0, out=detected)


@dataclass(frozen=True)
class Head:
    """Turns an encoding and its length into what is compared: a style vector and a leaning.

    Two texts score the dot product of their vectors plus both leanings. A text that many could have written
    gets a short vector and a low leaning.
    """

    hidden: Floats
    hidden_biases: Floats
    output: Floats  # to a correction of each coordinate, a log scale for each, and the leaning
    output_biases: Floats

    def apply(self, encodings: Floats, sizes: NDArray[np.int64]) -> tuple[Floats, Floats]:
        inputs, size = head_inputs(encodings, sizes), encodings.shape[1]
        out = np.maximum(inputs @ self.hidden + self.hidden_biases, 0) @ self.output + self.output_biases
        return (inputs[:, :size] + out[:, :size]) * np.exp(out[:, size:-1]), out[:, -1]


def head_inputs(encodings: Floats, sizes: NDArray[np.int64]) -> Floats:
    """The encoding's direction, and the text's length on a scale of about -1 to 1."""
    length = (np.log(np.clip(sizes, 16, LONGEST)) - 5.5) / 2.5
    return np.column_stack([unit(encodings), length]).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
