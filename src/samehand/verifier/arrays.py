"""Dataclasses of arrays to and from the flat names that safetensors stores."""

from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

_LARGE = 100_000  # numbers; a larger table of weights is stored at half precision


def to_arrays(part: Any, prefix: str = "") -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for field in fields(part):
        value, name = getattr(part, field.name), prefix + field.name
        if is_dataclass(value):
            arrays |= to_arrays(value, f"{name}.")
        elif value is not None:
            halve = value.dtype == np.float32 and value.size > _LARGE
            arrays[name] = np.ascontiguousarray(value, np.float16 if halve else None)
    return arrays


def from_arrays[Part](kind: type[Part], arrays: dict[str, NDArray[Any]], prefix: str = "") -> Part:
    values: dict[str, Any] = {}
    for name, hint in get_type_hints(kind).items():
        if type(None) in get_args(hint):
            saved = any(key.startswith(f"{prefix}{name}.") for key in arrays)
            values[name] = from_arrays(get_args(hint)[0], arrays, f"{prefix}{name}.") if saved else None
        elif isinstance(hint, type) and is_dataclass(hint):
            values[name] = from_arrays(hint, arrays, f"{prefix}{name}.")
        else:
            value = arrays[prefix + name]
            values[name] = value.astype(np.float32) if value.dtype == np.float16 else value
    return kind(**values)
