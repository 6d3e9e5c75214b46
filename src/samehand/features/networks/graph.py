"""Describe a computation to ONNX Runtime.

The few messages of onnx.proto that this takes are written here, because importing the onnx package would
double the time of a `compare`. A graph is always made by our code, and never read from a model's folder.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

MICROSOFT = "com.microsoft"  # the domain of the runtime's own operators

# Weights keep to 7 bits, or processors without VNNI would overflow and round differently.
_LARGEST_WEIGHT = np.float32(63)
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_INT, _INTS = 2, 7
_IR_VERSION, _OPERATORS = 8, 17

Operand = str | NDArray[Any] | np.generic  # a value's name, or a constant


class HoldsSession:
    """Is pickled without what it has cached under private names, since a session cannot be."""

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


def quantize_weights(
    weights: NDArray[np.float32], inputs: int | tuple[int, ...]
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integers, and each output's unit. `inputs` are the axes that are summed over."""
    units = np.maximum(np.abs(weights).max(inputs, keepdims=True), np.float32(1e-6)) / _LARGEST_WEIGHT
    return np.rint(weights / units).astype(np.int8), units.squeeze(inputs)


class Graph:
    def __init__(self) -> None:
        self._fields: list[bytes] = []

    def node(self, operator: str, *operands: Operand, domain: str = "", **attributes: int | list[int]) -> str:
        """Add a step, and return the name of its result."""
        inputs = [_field(1, self._named(operand)) for operand in operands]
        settings = [_field(5, _attribute(*attribute)) for attribute in attributes.items()]
        name = f"{operator}{len(self._fields)}"
        self._add(1, *inputs, _field(2, name), _field(4, operator), *settings, _field(7, domain))
        return name

    def session(self, inputs: Mapping[str, type], outputs: Sequence[str]) -> Any:
        """It runs on the thread that calls it, and several may at once."""
        # The runtime reports on its use to its maker unless it is told not to before it starts.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        for name, kind in inputs.items():
            self._add(11, _field(1, name), _field(2, _field(1, _field(1, _TYPES[np.dtype(kind).name]))))
        for name in outputs:
            self._add(12, _field(1, name))
        sets = _field(8, _field(2, _OPERATORS)) + _field(8, _field(1, MICROSOFT) + _field(2, 1))
        model = _field(1, _IR_VERSION) + sets + _field(7, b"".join([_field(2, "samehand"), *self._fields]))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def _named(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        name, shape = f"constant{len(self._fields)}", [_field(1, size) for size in operand.shape]
        self._add(
            5, *shape, _field(2, _TYPES[operand.dtype.name]), _field(8, name), _field(9, operand.tobytes())
        )
        return name

    def _add(self, number: int, *fields: bytes) -> None:
        self._fields.append(_field(number, b"".join(fields)))


def _attribute(name: str, value: int | list[int]) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INT)
    return _field(1, name) + b"".join(_field(8, item) for item in value) + _field(20, _INTS)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
