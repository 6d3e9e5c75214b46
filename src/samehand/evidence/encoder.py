"""The style encoder: a small convolutional network over style symbols, run with NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samehand.evidence.passages import Passages

Floats = NDArray[np.float32]

_STRETCH = 512  # symbols at a time, so that the work stays in the processor's cache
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
        symbols, owners, features = passages.symbols, passages.owners, len(self.detector_biases)
        sums = np.zeros((len(passages), len(self.projection)), np.float32)
        for places, embedded, detected in self._stretches(symbols):
            own = owners[places]
            members = np.zeros((own[-1] + 1 - own[0], len(own)), np.float32)
            members[own - own[0], np.arange(len(own))] = symbols[places] > 0
            sums[own[0] : own[-1] + 1, :features] += members @ detected
            sums[own[0] : own[-1] + 1, features:] += members @ embedded
        means = sums / np.maximum(passages.sizes, 1).astype(np.float32)[:, None]
        means[passages.sizes > 0, :features] += self.detector_biases
        return means @ self.projection + self.offset

    def shares(self, symbols: NDArray[np.int32], direction: Floats) -> tuple[Floats, Floats]:
        """Along one direction of the encoding, what each symbol gives: by its context, and by itself."""
        by_context, by_itself = np.split(self.projection @ direction, [len(self.detector_biases)])
        context = np.zeros(len(symbols), np.float32)
        for places, _, detected in self._stretches(symbols):
            context[places] = detected @ by_context + self.detector_biases @ by_context
        return context, (self.embeddings @ by_itself)[symbols]

    def _stretches(self, symbols: NDArray[np.int32]) -> Iterator[tuple[slice, Floats, Floats]]:
        """Some places at a time, with their embeddings and their features less the detectors' biases."""
        reach, width = 2 ** len(self.convolutions) - 1, self.embeddings.shape[1]
        padded = np.pad(symbols, reach)
        # The first layer sees bare embeddings, so its products are needed once a word, not once a place.
        used = np.bincount(padded) > 0
        vectors, rows = self.embeddings[: len(used)][used], (np.cumsum(used) - 1)[padded]
        before, here, after = vectors @ self.convolutions[0].reshape(3, width, width)
        here += self.convolution_biases[0]
        floors = -self.detector_biases
        for start in range(0, len(symbols), _STRETCH):
            window = slice(start, start + _STRETCH + 2 * reach)
            near, gaps = rows[window], padded[window] == 0
            if gaps.all():
                continue
            hidden = embedded = vectors.take(near, axis=0)
            for layer in range(len(self.convolutions)):
                step = 2**layer
                gaps, middle = gaps[step:-step], hidden[step:-step]
                if layer == 0:
                    hidden = before.take(near[:-2], axis=0)
                    hidden += here.take(near[1:-1], axis=0)
                    hidden += after.take(near[2:], axis=0)
                else:
                    context = np.concatenate([hidden[: -2 * step], middle, hidden[2 * step :]], axis=1)
                    hidden = context @ self.convolutions[layer]
                    hidden += self.convolution_biases[layer]
                np.maximum(hidden, np.zeros(width, np.float32), out=hidden)
                hidden += middle
                hidden[gaps] = 0
            detected = hidden @ self.detectors
            np.maximum(detected, floors, out=detected)
            yield slice(start, start + _STRETCH), embedded[reach:-reach], detected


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
